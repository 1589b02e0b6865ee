"""A visitor's files and their limits."""
