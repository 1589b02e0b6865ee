"""A method, which alone knows how to measure and fit, and the fitted model, which predicts, grades and declines."""

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from bearing_core.arrays import Bools, Floats, Ints
from bearing_core.data.bearings import FaultOrders
from bearing_core.errors import InputError
from bearing_core.features.scaling import Standardiser
from bearing_core.memo import cached_property, digest
from bearing_core.models.estimators import as_whole_method
from bearing_core.models.parts import Classifier, FeatureSet, MethodError, Step, blamed_on, supplied
from bearing_core.models.registry import CLASSIFIERS, FEATURES, RECOMMENDED, look_up
from bearing_core.plugins import load_installed

MOST_READY_BYTES = 32e6  # of features: more are made ready a few at a time, to bound memory


@dataclass(frozen=True, eq=False, repr=False)
class Method:
    """A feature set with a classifier. Two methods are equal if their names and all their parameters are."""

    feature_set: FeatureSet
    classifier: Classifier
    label: str = ""  # a name of the user's choosing, in place of its own name and title

    @classmethod
    def of(cls, features: str, classifier: str) -> "Method":
        """`classifier` on `features`; a whole method brings its own features instead."""
        row = look_up(CLASSIFIERS, classifier, "classifier")
        return cls(row.own_features or look_up(FEATURES, features, "feature set"), row)

    @classmethod
    def parse(cls, name: str) -> "Method":
        """From `features:classifier`, as in box:agra, or from the name of a whole method."""
        if not isinstance(name, str):
            raise InputError(f"This needs a method's name, so give the {type(name).__name__} one with register_method.")
        features, _, classifier = name.strip().lower().rpartition(":")
        if not features and classifier not in _whole_methods():
            load_installed()
            if classifier not in (whole := _whole_methods()):
                raise InputError(
                    f"A method is {', '.join(whole)} or features:classifier, such as box:agra; not {name!r}."
                )
        method = cls.of(features, classifier)
        if features not in ("", method.feature_set.name):
            raise InputError(f"The method {classifier!r} brings its own features, so it cannot take {features!r}.")
        return method

    @classmethod
    def given(cls, method: Any, label: str = "") -> "Method":
        """From a name, a method, or a scikit-learn classifier over windows."""
        if isinstance(method, str | Method):
            found = cls.parse(method) if isinstance(method, str) else method
            return cls(found.feature_set, found.classifier, label) if label else found
        name = label or type(method[-1] if isinstance(method, Pipeline) else method).__name__
        row = as_whole_method(name, name, method)
        assert row.own_features
        return cls(row.own_features, row)

    def __repr__(self) -> str:
        return f"<Method {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Method) and (self.name, self.key) == (other.name, other.key)

    def __hash__(self) -> int:
        return hash(self.name)

    @cached_property
    def key(self) -> str:
        """What its results are remembered by: every step's parameters, and no name."""
        return digest((self.feature_set.stateless_key, self.feature_set.fitted_key, self.classifier.key, self._scaled))

    @property
    def whole(self) -> bool:
        return self.classifier.own_features is not None

    @property
    def judges_recordings(self) -> bool:
        return self.classifier.judges_recordings

    @property
    def own(self) -> bool:
        """Whether either half is a user's."""
        return self.feature_set.own or self.classifier.own

    @property
    def name(self) -> str:
        return self.label or (self.classifier.name if self.whole else f"{self.feature_set.name}:{self.classifier.name}")

    @property
    def title(self) -> str:
        title = self.classifier.title
        return self.label or (title if self.whole else f"{self.feature_set.title} + {title}")

    @property
    def _scaled(self) -> tuple[bool, bool]:
        """Whether features are standardised before the feature set's fitted steps, and whether after them."""
        features = self.feature_set
        before = features.mixed_units and not features.own
        return before, not before and (features.mixed_units or self.classifier.standardised)

    def measure(
        self, windows: Floats, *, rate: float, rpm: ArrayLike | None = None, orders: FaultOrders | None = None
    ) -> Floats:
        """The stateless features. The shaft speed, one number or one per window, reaches the steps that take it."""
        return self.feature_set.measure(windows, rate=rate, rpm=rpm, orders=orders)

    def fitted_steps(self, rate: float | None = None) -> list[Step]:
        """Fresh copies of the steps that learn from the shots. A user's steps get the `rate` if they ask for it."""
        # A user's features may be sparse or have gaps, and a user's steps may hold other steps.
        scaler, fresh = (StandardScaler, partial(supplied, rate=rate)) if self.own else (Standardiser, copy)
        before, after = ([("scale", scaler())] if scaled else [] for scaled in self._scaled)
        front = [(name, fresh(step)) for name, step in self.feature_set.fitted]
        return [*before, *front, *after, ("classify", fresh(self.classifier.estimator))]

    def fit(self, features: Floats, labels: Ints, *, rate: float | None = None) -> "Model":
        """From the stateless features of the shots, and their classes as numbers."""
        # The built-in parameters are known to be sound, and checking them costs as much as fitting a few shots.
        with blamed_on(self.title), config_context(skip_parameter_validation=not self.own):
            *front, classifier = (step for _, step in self.fitted_steps(rate))
            rows, given = np.array(features), np.array(labels)  # copies, since a step may work in place
            for step in front:
                fit_transform = getattr(step, "fit_transform", None)
                rows = fit_transform(rows, given) if fit_transform else step.fit(rows, given).transform(rows)
            classifier.fit(rows, given)
        return Model(self, tuple(front), classifier, np.unique(labels))

    def ready(self, features: Floats) -> Any:
        """Stands for the features in a model's `predict`, with the work done that every draw would repeat."""
        estimator = self.classifier.estimator
        if self.own or not hasattr(estimator, "ready") or features.nbytes > MOST_READY_BYTES:
            return features
        with blamed_on(self.title):
            return estimator.ready(features)

    def pipeline(self, *, rate: float | None = None, orders: FaultOrders | None = None) -> Pipeline:
        stateless = self.feature_set.steps(rate, orders)
        steps = [*(("measure", step) for step in stateless), *self.fitted_steps(rate)]
        names = [name for name, _ in steps]
        return Pipeline([(f"{n}-{at}" if names.count(n) > 1 else n, step) for at, (n, step) in enumerate(steps)])


@dataclass(frozen=True, eq=False)
class Model:
    """A method fitted to shots. It is asked with stateless features, and checks every answer that it gives."""

    method: Method
    front: tuple[Any, ...]  # the fitted steps before the classifier
    classifier: Any
    classes: Ints

    def prepared(self, features: Floats) -> Any:
        """The features as they reach the classifier."""
        rows = np.array(features) if self.method.own else features  # a user's step may work in place
        with blamed_on(self.method.title):
            for step in self.front:
                rows = step.transform(rows)
        return rows

    def predict(self, features: Floats) -> Ints:
        named = self._ask("predict", features, (len(features),))
        if not (known := (named[:, np.newaxis] == self.classes).any(axis=1)).all():
            raise MethodError(
                f"{self.method.title} predicted {named[~known].tolist()[0]!r}, which no shot has as its class."
            )
        return named.astype(np.intp)

    @property
    def _grader(self) -> str | None:
        return next((name for name in ("grades", "predict_proba") if hasattr(self.classifier, name)), None)

    @property
    def has_grades(self) -> bool:
        return self._grader is not None

    def grades(self, features: Floats) -> Floats:
        """From 0 to 1 for each of `classes`: its own grades, or its probabilities, or else 1 for the class it names."""
        if not self._grader:
            return (self.predict(features)[:, np.newaxis] == self.classes).astype(float)
        grades = self._ask(self._grader, features, (len(features), len(self.classes)))
        if grades.dtype.kind not in "fiub" or not ((grades >= -1e-6) & (grades <= 1 + 1e-6)).all():
            raise MethodError(f"{self.method.title} gave grades that are not numbers from 0 to 1.")
        return grades.astype(float)

    def votes(self, features: Floats) -> tuple[Ints, Floats]:
        """Each window's class and its grades. Probabilities need not peak at the class that is predicted."""
        grades = self.grades(features)
        by_probability = self._grader == "predict_proba"
        return self.predict(features) if by_probability else self.classes[grades.argmax(axis=1)], grades

    @property
    def can_decline(self) -> bool:
        return hasattr(self.classifier, "declines")

    def declines(self, features: Floats, grades: Floats) -> Bools:
        """Which windows are unlike anything known, if `can_decline`. Their `grades` may save judging them again."""
        if hasattr(self.classifier, "declines_by_grades"):
            return self.classifier.declines_by_grades(grades)
        return self._ask("declines", features, (len(features),)).astype(bool)

    def explain(self, features: Floats) -> Any:
        """The classifier's own account of one row of features, or None if it gives none."""
        if not hasattr(self.classifier, "explain"):
            return None
        with blamed_on(self.method.title):
            return self.classifier.explain(self.prepared(features[np.newaxis])[0])

    def remark(self, label: int | None) -> str | None:
        """A sentence from the classifier on a class that it named, with {} for the name, or on declining (None)."""
        with blamed_on(self.method.title):
            return self.classifier.remark(label) if hasattr(self.classifier, "remark") else None

    def named(self, names: Sequence[str]) -> Any:
        """For figures: a built-in classifier whose `classes_` are these names in place of their positions."""
        classifier = copy(self.classifier)
        classifier.classes_ = np.array(names)[self.classes]
        return classifier

    def _ask(self, question: str, features: Floats, shape: tuple[int, ...]) -> np.ndarray:
        with blamed_on(self.method.title):
            answer = np.asarray(getattr(self.classifier, question)(self.prepared(features)))
        if answer.shape not in (shape, (*shape, 1)):
            raise MethodError(f"{self.method.title} answered {question} with the shape {answer.shape}, not {shape}.")
        return answer.reshape(shape)


def _whole_methods() -> list[str]:
    return [name for name, row in CLASSIFIERS.items() if row.own_features]


class _Methods(Mapping[str, Method]):
    """Every method that the registry offers at this moment: the whole ones, then each pair."""

    def __getitem__(self, name: str) -> Method:
        try:
            return Method.parse(name)
        except InputError:
            raise KeyError(name) from None

    def __iter__(self) -> Iterator[str]:
        whole = _whole_methods()
        yield from whole
        yield from (f"{features}:{name}" for features in FEATURES for name in CLASSIFIERS if name not in whole)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def own_methods(features: str = "box") -> list[Method]:
    """Users' whole methods, and their classifiers on `features`. Pages show these from the start."""
    load_installed()
    return [Method.of(features, name) for name, row in CLASSIFIERS.items() if row.own]


METHODS = _Methods()
LOUDNESS = Method.of("rms", "gra")  # how much of a task needs nothing but a level meter
BASELINE = Method.of("log-spectrum", "knn")  # the one to beat
FIRST_PAPER = Method.of("box", "agra")


def make_model(
    features: str = RECOMMENDED,
    classifier: str | None = None,
    *,
    rate: float | None = None,
    orders: FaultOrders | None = None,
) -> Pipeline:
    """A scikit-learn pipeline over windows of shape (n_windows, n_samples). Without names, the recommended method."""
    return Method.parse(features if classifier is None else f"{features}:{classifier}").pipeline(
        rate=rate, orders=orders
    )
