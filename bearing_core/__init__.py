"""Few-shot fault diagnosis of rolling bearings."""
