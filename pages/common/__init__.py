"""The settings, the caches and the widgets that pages share."""
