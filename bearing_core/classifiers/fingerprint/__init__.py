"""The recommended method's classifier."""
