"""Methods, and the registry from names to them. Pages and the command line list what it holds.

Every method has a stateless step, computed once per window, and fitted steps, which see the knowledge base alone.
"""

from bearing_core.models.method import BASELINE, FIRST_PAPER, LOUDNESS, METHODS, Method, Model, make_model, own_methods
from bearing_core.models.parts import MethodError
from bearing_core.models.registry import (
    CLASSIFIERS,
    FEATURES,
    RECOMMENDED,
    register_classifier,
    register_features,
    register_method,
)

__all__ = [
    "BASELINE",
    "CLASSIFIERS",
    "FEATURES",
    "FIRST_PAPER",
    "LOUDNESS",
    "METHODS",
    "RECOMMENDED",
    "Method",
    "MethodError",
    "Model",
    "make_model",
    "own_methods",
    "register_classifier",
    "register_features",
    "register_method",
]
