"""Few-shot fault diagnosis of rolling bearings.

The public names are imported when first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bearing_core.data.bearings import FaultOrders as FaultOrders
    from bearing_core.data.dataset import Dataset as Dataset
    from bearing_core.data.loading import load_dataset as load_dataset
    from bearing_core.data.readers import read_recording as read_recording
    from bearing_core.data.recording import Recording as Recording
    from bearing_core.diagnosis.knowledge_base import KnowledgeBase as KnowledgeBase
    from bearing_core.diagnosis.locate import estimate_speed as estimate_speed
    from bearing_core.diagnosis.locate import locate_fault as locate_fault
    from bearing_core.diagnosis.trend import trend as trend
    from bearing_core.errors import InputError as InputError
    from bearing_core.evaluation.benchmark import benchmark as benchmark
    from bearing_core.evaluation.comparison import compare as compare
    from bearing_core.features.indicators import indicators as indicators
    from bearing_core.models import make_model as make_model
    from bearing_core.models import register_classifier as register_classifier
    from bearing_core.models import register_features as register_features
    from bearing_core.models import register_method as register_method
    from bearing_core.plugins import load_plugin as load_plugin

_MODULES = {
    "Dataset": "data.dataset",
    "FaultOrders": "data.bearings",
    "InputError": "errors",
    "KnowledgeBase": "diagnosis.knowledge_base",
    "Recording": "data.recording",
    "benchmark": "evaluation.benchmark",
    "compare": "evaluation.comparison",
    "estimate_speed": "diagnosis.locate",
    "indicators": "features.indicators",
    "load_dataset": "data.loading",
    "load_plugin": "plugins",
    "locate_fault": "diagnosis.locate",
    "make_model": "models",
    "read_recording": "data.readers",
    "register_classifier": "models",
    "register_features": "models",
    "register_method": "models",
    "trend": "diagnosis.trend",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
