"""A data set under one test and disturbance: its features, its knowledge bases, and how each draw turns out."""

import time
import zlib
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from bearing_core.arrays import Floats, Ints
from bearing_core.data.dataset import Dataset, Source
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import UNDISTURBED, Disturbance
from bearing_core.evaluation.draws import Draw, Split
from bearing_core.evaluation.splits import TESTS, Unavailable
from bearing_core.models import Method


@dataclass(frozen=True)
class Outcome:
    """One method on one draw. `confusion[true, named]` counts windows; the times are per knowledge base."""

    confusion: Ints
    fit_seconds: float
    predict_seconds: float

    @cached_property
    def class_accuracy(self) -> Floats:
        """In per cent; NaN for a class that was not tested."""
        tested = self.confusion.sum(axis=1)
        return 100 * np.diag(self.confusion) / np.where(tested, tested, np.nan)

    @cached_property
    def accuracy(self) -> float:
        """The mean over classes, so that a long recording counts no more than a short one."""
        return float(np.nanmean(self.class_accuracy))


@dataclass(frozen=True)
class Trial:
    """All that a draw needs, and no recording: small enough to hand to another process."""

    method: Method
    split: Split
    references: Floats
    queries: Floats
    seed: int

    def fit(self, draw: Draw) -> Pipeline:
        """The fitted steps. Their labels are positions in `split.classes`."""
        steps = Pipeline(self.method.fitted_steps())
        return steps.fit(self.references[draw.references], self.split.labels[draw.references])

    def opened(self, draw: Draw) -> tuple[Any, Floats]:
        """To look inside: the classifier, fitted on class names, and the draw's queries as they reach it."""
        names = self.split.names[draw.references]
        model = Pipeline(self.method.fitted_steps()).fit(self.references[draw.references], names)
        queries = self.queries[draw.queries]
        return model[-1], model[:-1].transform(queries) if len(model) > 1 else queries

    def run(self, shots: int, number: int) -> Outcome:
        confusion = np.zeros((len(self.split.classes),) * 2, dtype=np.intp)
        seconds = []
        for draw in self.split.draw(shots, seed=self.seed, number=number):
            started = time.thread_time()  # not the wall clock, which would count other visitors' work
            model = self.fit(draw)
            fitted = time.thread_time()
            named = model.predict(self.queries[draw.queries])
            seconds.append((fitted - started, time.thread_time() - fitted))
            np.add.at(confusion, (self.split.labels[draw.queries], named), 1)
        return Outcome(confusion, *map(float, np.mean(seconds, axis=0)))


@dataclass(frozen=True, eq=False)
class Experiment:
    dataset: Dataset
    test: str = "same-recording"
    disturbance: Disturbance = UNDISTURBED
    seed: int = 0

    def __post_init__(self) -> None:
        if self.test not in TESTS:
            raise InputError(f"There is no test {self.test!r}; choose from {', '.join(TESTS)}.")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"The seed must be a whole number from 0 up, not {self.seed!r}.")

    def __str__(self) -> str:
        parts = (self.dataset.title, TESTS[self.test].title.lower(), str(self.disturbance), f"seed {self.seed}")
        return ", ".join(filter(None, parts))

    @cached_property
    def sources(self) -> list[Source]:
        try:
            return TESTS[self.test].sources(self.dataset)
        except Unavailable as reason:
            raise Unavailable(f"The test “{TESTS[self.test].title}” is unavailable. {reason}") from None

    @cached_property
    def split(self) -> Split:
        key = ("split", self.dataset.key, self.test)
        return self.dataset.memo.get(key, lambda: TESTS[self.test].split(self.dataset, self.sources))

    @property
    def chance(self) -> float:
        return 100 / len(self.split.classes)

    def why_not(self, method: Method) -> str | None:
        """Why a method cannot run here, if it cannot."""
        if not method.feature_set.needs_speed:
            return None
        if not all(source.rpm and source.orders for source in self.sources):
            return f"{method.title} needs the shaft speed and the bearing of every recording."
        try:  # the slowest recording needs the longest windows, and the fastest the highest rate
            for extreme in (min, max):
                self._measure(method, extreme(self.sources, key=lambda source: source.rpm or 0), False)
        except InputError as error:
            return f"{method.title} cannot run here. {error}"
        return None

    def disturbed(self, windows: Floats, source: Source) -> Floats:
        """Each recording gets noise of its own, and the same again for every method and draw."""
        if not self.disturbance:
            return windows
        return self.disturbance.apply(windows, np.random.default_rng([self.seed, zlib.crc32(source.name.encode())]))

    def window(self, number: int, *, as_query: bool) -> Floats:
        """The samples of one window, as the classifier was given them."""
        position = self.split.source_of[number]
        first = np.searchsorted(self.split.source_of, position)
        return self._windows(self.sources[position], self._disturbs(as_query))[number - first]

    def features(self, method: Method, *, as_query: bool = False) -> Floats:
        """The stateless features of every window."""
        if reason := self.why_not(method):
            raise Unavailable(reason)
        disturbed = self._disturbs(as_query)
        return self.dataset.memo.get(
            ("features", self.dataset.key, self.test, method.features, self._noise_key(disturbed)),
            lambda: np.concatenate([self._measure(method, source, disturbed) for source in self.sources]),
        )

    def feature_names(self, method: Method) -> list[str]:
        step = method.feature_set.measure(self.dataset.rate, self.sources[0].orders)
        return list(step.fit(np.zeros((1, self.dataset.window))).get_feature_names_out())

    def trial(self, method: Method) -> Trial:
        return Trial(method, self.split, self.features(method), self.features(method, as_query=True), self.seed)

    def outcome_key(self, method: Method, shots: int, number: int) -> Hashable:
        return ("outcome", self.dataset.key, self.test, self._noise_key(True), self.seed, method, shots, number)

    def knows(self, method: Method, shots: int, number: int) -> bool:
        return self.outcome_key(method, shots, number) in self.dataset.memo

    def outcome(self, method: Method, shots: int, number: int) -> Outcome:
        key = self.outcome_key(method, shots, number)
        return self.dataset.memo.get(key, lambda: self.trial(method).run(shots, number))

    def _disturbs(self, as_query: bool) -> bool:
        return as_query or self.disturbance.side == "both"

    def _noise_key(self, disturbed: bool) -> Hashable:
        return (self.disturbance, self.seed) if disturbed and self.disturbance else None

    def _windows(self, source: Source, disturbed: bool) -> Floats:
        windows = self.dataset.windows_of(source)
        return self.disturbed(windows, source) if disturbed else windows

    def _measure(self, method: Method, source: Source, disturbed: bool) -> Floats:
        step = method.feature_set.measure(self.dataset.rate, source.orders)

        def compute() -> Floats:
            speed = {"rpm": source.rpm} if method.feature_set.needs_speed else {}
            try:
                return step.transform(self._windows(source, disturbed), **speed)
            except InputError as error:
                raise InputError(f"{source.name}: {error}") from None

        # Keyed by the step, so that feature sets which differ only in their fitted steps share it.
        key = ("measured", source, self.dataset.cut, f"{type(step)}{vars(step)}", self._noise_key(disturbed))
        return self.dataset.memo.get(key, compute)
