"""The public rigs, their download, and the simulated rig."""
