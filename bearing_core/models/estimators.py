"""Taking a user's scikit-learn estimator apart into the halves of a method."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import get_tags

from bearing_core.arrays import Floats
from bearing_core.errors import InputError
from bearing_core.features.base import WindowFeatures
from bearing_core.models.parts import Classifier, FeatureSet, Step, is_built_in, one_by_one, supplied, transformed

# Made-up windows on which a step shows whether it treats each window by itself.
PROBE_SHAPE, PROBE_RATE, PROBE_RPM = (4, 4096), 12_000.0, 1800.0


def as_classifier(name: str, title: str, estimator: Any, **facts: Any) -> Classifier:
    if isinstance(estimator, type) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
        raise InputError(f"“{title}” must be a scikit-learn classifier, with fit and predict; not {estimator!r}.")
    return Classifier(name, title, _repeatable(estimator), own=True, **facts)


def as_whole_method(name: str, title: str, estimator: Any, about: str = "") -> Classifier:
    *front, (_, last) = _steps_of(estimator) or [("", None)]
    return as_classifier(name, title, last, about=about, own_features=_feature_set(name, title, front))


def as_feature_set(name: str, title: str, transformer: Any, *, mixed_units: bool) -> FeatureSet:
    if callable(transformer) and not hasattr(transformer, "transform"):
        transformer = FunctionTransformer(transformer)
    if isinstance(transformer, type) or not hasattr(transformer, "transform"):
        raise InputError(f"“{title}” must be a function or a scikit-learn transformer, not {transformer!r}.")
    return _feature_set(name, title, _steps_of(transformer), mixed_units)


def _steps_of(estimator: Any) -> list[Step]:
    if type(estimator) is not Pipeline:
        return [("step", estimator)]
    return [(name, step) for name, step in estimator.steps if step is not None and step != "passthrough"]


def _repeatable(step: Any) -> Any:
    """An unfitted copy that later changes to the original cannot reach, and that gives the same answer each time."""
    try:
        return supplied(step, random_state=0)
    except (AttributeError, RuntimeError, TypeError) as error:
        raise InputError(f"scikit-learn cannot clone {type(step).__name__}: {error}") from error


def _feature_set(name: str, title: str, front: Sequence[Step], mixed_units: bool = False) -> FeatureSet:
    steps = [(label, _repeatable(step)) for label, step in front]
    count = _count_stateless([step for _, step in steps])
    stateless = tuple(step for _, step in steps[:count])
    return FeatureSet(name, title, stateless, tuple(steps[count:]), mixed_units=mixed_units, own=True)


def _count_stateless(steps: Sequence[Any]) -> int:
    """How many leading steps learn nothing and treat each window by itself. The others are fitted in every draw."""
    rows: Floats | None = np.random.default_rng(0).standard_normal(PROBE_SHAPE) * [[1], [2], [5], [0.3]]
    for count, step in enumerate(steps):
        ours = is_built_in(step) and isinstance(step, WindowFeatures)
        if ours and count == len(steps) - 1:
            break
        rows = None if rows is None else _probed(supplied(step, rate=PROBE_RATE, orders="6205"), rows)
        if rows is None and not ours:
            return count
    return len(steps)


def _probed(step: Any, rows: Floats) -> Floats | None:
    """The step's features, if it says that it needs no fitting, and neither fitting nor other windows change them."""
    try:
        if get_tags(step).requires_fit:
            return None
        alone = one_by_one(step, rows.copy(), PROBE_RPM)
        together = transformed(step.fit(rows[:2].copy(), [0, 1]), rows.copy(), PROBE_RPM)
        if np.shape(together) == alone.shape and np.allclose(alone, together, rtol=1e-4, atol=0, equal_nan=True):
            return alone if isinstance(together, np.ndarray) else None
    except Exception:  # it may only dislike the made-up windows, and will have its say on the real ones
        return None
    warnings.warn(
        f"What {step!r} gives for one window depends on other windows, so the shots and the test windows go through "
        "it apart, in every draw. Use a step with `fit` for whatever is taken over several windows.",
        stacklevel=2,
    )
    return None
