"""The two halves of a method: a feature set and a classifier. Both hold unfitted steps, and only hand out copies."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError
from bearing_core.memo import cached_property
from bearing_core.models.identity import parameter_key

Step = tuple[str, Any]  # as in a scikit-learn pipeline


class MethodError(InputError):
    """A method raised an error, or gave an answer that makes no sense."""


@contextmanager
def blamed_on(title: str) -> Iterator[None]:
    """Whatever a method's own code raises becomes a message that names the method."""
    try:
        yield
    except MethodError:
        raise
    except InputError as error:
        raise MethodError(f"{title}: {error}") from None
    except Exception as error:
        raise MethodError(f"{title} failed with {type(error).__name__}: {error}") from error


def supplied(step: Any, **facts: object) -> Any:
    """A copy of a step, in which those of these parameters that it left as None are filled in."""
    step = clone(step, safe=False)
    parameters = step.get_params() if facts and hasattr(step, "get_params") else {}
    missing = {path: path.rpartition("__")[2] for path, value in parameters.items() if value is None}
    filled = {path: facts[name] for path, name in missing.items() if name in facts}
    return step.set_params(**filled) if filled else step


def transformed(step: Any, rows: Floats, rpm: ArrayLike | None) -> Any:
    """A step gets the shaft speed if its `transform` takes `rpm` and the speed is known."""
    takes_speed = rpm is not None and "rpm" in inspect.signature(step.transform).parameters
    return step.transform(rows, rpm=rpm) if takes_speed else step.transform(rows)


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """`stateless` steps are computed once per window; without any, the windows go to the `fitted` steps as they are."""

    name: str
    title: str
    stateless: tuple[Any, ...]
    fitted: tuple[Step, ...] = ()
    mixed_units: bool = False  # standardised for every classifier, or the largest feature would decide alone
    needs_speed: bool = False  # and the bearing; a step that can do without them leaves this False
    own: bool = False  # a user's

    @cached_property
    def stateless_key(self) -> str:
        return parameter_key(self.stateless)

    @cached_property
    def fitted_key(self) -> str:
        return parameter_key([step for _, step in self.fitted])

    def measure(
        self, windows: Floats, *, rate: float, rpm: ArrayLike | None = None, orders: FaultOrders | None = None
    ) -> Floats:
        """A row of features per window. `rpm` is one number or one per window."""
        if self.needs_speed and (rpm is None or orders is None):
            raise InputError(f"“{self.title}” needs the shaft speed and the bearing of every shot and recording.")
        rows = windows.copy() if self.own else windows
        with blamed_on(self.title):
            for step in self.steps(rate, orders):
                rows = transformed(step, rows, rpm) if is_built_in(step) else one_by_one(step, rows, rpm)
        return rows

    def steps(self, rate: float | None, orders: FaultOrders | None) -> list[Any]:
        return [supplied(step, rate=rate, orders=orders) for step in self.stateless]

    def feature_names(self, count: int, *, window: int, rate: float, orders: FaultOrders | None) -> list[str]:
        """The names that a single stateless step gives its `count` features, or else their numbers."""
        steps = self.steps(rate, orders)
        if len(steps) == 1 and hasattr(steps[0], "get_feature_names_out"):
            with blamed_on(self.title):
                return list(steps[0].fit(np.zeros((1, window))).get_feature_names_out())
        return [f"Feature {number + 1}" for number in range(count)]


def is_built_in(step: object) -> bool:
    return type(step).__module__.startswith("bearing_core.features.")


def one_by_one(step: Any, rows: Floats, rpm: ArrayLike | None) -> Floats:
    """A step that is shown one window at a time cannot carry anything from a test window into a shot."""
    speeds = [None] * len(rows) if rpm is None else np.broadcast_to(rpm, len(rows)).tolist()
    measured = [transformed(step, row[np.newaxis], speed) for row, speed in zip(rows, speeds, strict=True)]
    features = np.concatenate(measured)
    if features.ndim != 2 or len(features) != len(rows) or features.dtype.kind not in "fiub":
        raise ValueError(f"a window must give one row of numbers, not an array of shape {np.shape(measured[0])}")
    return features


@dataclass(frozen=True, eq=False)
class Classifier:
    name: str
    title: str
    estimator: Any
    about: str = ""
    standardised: bool = False
    own_features: FeatureSet | None = None  # a whole method, whose two halves belong together
    own: bool = False  # a user's
    judges_recordings: bool = False  # as a whole, by their signatures; any other method's windows vote

    @cached_property
    def key(self) -> str:
        return parameter_key(self.estimator)
