"""Least-squares support vector machines, and the swarm that tunes them."""
