"""Feature families: plain batch functions, and a thin transformer over each."""
