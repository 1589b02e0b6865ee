"""Feature families: plain batch functions, and a thin transformer over each.

The transformers are imported when first used: they need scikit-learn, which takes a second to load.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
