"""The settings, the caches and the widgets that pages share."""

from bearing_core.commands.warm_up import warming_up

warming_up().join()
