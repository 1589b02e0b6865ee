"""Few-shot fault diagnosis of rolling bearings.

The public names are imported when first used, so that the command line starts at once.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
