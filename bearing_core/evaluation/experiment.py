"""A data set under one test and disturbance: its features, its knowledge bases, and how each draw turns out."""

import time
import zlib
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bearing_core.arrays import Floats, Ints, whole_number
from bearing_core.data.dataset import Dataset, Source
from bearing_core.errors import InputError
from bearing_core.evaluation.disturbances import UNDISTURBED, Disturbance
from bearing_core.evaluation.draws import Draw, Split
from bearing_core.evaluation.splits import TESTS, Unavailable
from bearing_core.memo import cached_property
from bearing_core.models import Method, Model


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

    @cached_property
    def macro_f1(self) -> float:
        """In per cent: the mean over the tested classes of 2·right / (tested + named)."""
        tested, named = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        return float(200 * np.mean(np.diag(self.confusion)[tested > 0] / (tested + named)[tested > 0]))


@dataclass(frozen=True)
class Trial:
    """All that a draw needs, and no recording: small enough to hand to another process."""

    method: Method
    split: Split
    references: Floats
    queries: Floats
    seed: int
    rate: float | None = None

    def fit(self, draw: Draw) -> Model:
        """Its labels are positions in `split.classes`."""
        return self.method.fit(self.references[draw.references], self.split.labels[draw.references], rate=self.rate)

    def opened(self, draw: Draw) -> tuple[Any, Floats]:
        """To look inside: the classifier with its classes by name, and the draw's queries as they reach it."""
        model = self.fit(draw)
        return model.named(self.split.classes), model.prepared(self.queries[draw.queries])

    @cached_property
    def _ready(self) -> Any:
        return self.method.ready(self.queries)

    def run(self, shots: int, number: int) -> Outcome:
        confusion = np.zeros((len(self.split.classes),) * 2, dtype=np.intp)
        seconds, queries = [], self._ready
        for draw in self.split.draw(shots, seed=self.seed, number=number):
            started = time.thread_time()  # not the wall clock, which would count other visitors' work
            model = self.fit(draw)
            fitted = time.thread_time()
            named = model.predict(queries[draw.queries])
            seconds.append((fitted - started, time.thread_time() - fitted))
            np.add.at(confusion, (self.split.labels[draw.queries], named), 1)
        return Outcome(confusion, *map(float, np.mean(seconds, axis=0)))


@dataclass(frozen=True, eq=False)
class Experiment:
    dataset: Dataset
    test: str = "same-recording"
    disturbance: Disturbance = UNDISTURBED
    seed: int = 0
    ways: int | None = None  # classes in each draw; None for all
    use_speed: bool = True  # whether methods are told each window's shaft speed

    def __post_init__(self) -> None:
        self.dataset.comparable()
        if self.test not in TESTS:
            raise InputError(f"There is no test {self.test!r}; choose from {', '.join(TESTS)}.")
        whole_number(self.seed, "The seed", 0)

    def __str__(self) -> str:
        parts = [self.dataset.title, TESTS[self.test].title.lower(), str(self.disturbance)]
        parts += [f"{self.ways}-way" if self.ways else "", "" if self.use_speed else "without the shaft speed"]
        return ", ".join(filter(None, [*parts, f"seed {self.seed}"]))

    @cached_property
    def sources(self) -> list[Source]:
        try:
            return TESTS[self.test].sources(self.dataset)
        except Unavailable as reason:
            raise Unavailable(f"The test “{TESTS[self.test].title}” is unavailable. {reason}") from None

    @cached_property
    def split(self) -> Split:
        key = ("split", self.dataset.key, self.test)
        split = self.dataset.memo.get(key, lambda: TESTS[self.test].split(self.dataset, self.sources))
        return replace(split, ways=self.ways)

    @property
    def protocol(self) -> dict[str, object]:
        """What an exported table says about where its numbers come from, besides the method and the shots."""
        return {
            "dataset": self.dataset.title,
            "seed": self.seed,
            "test": self.test,
            "disturbance": str(self.disturbance),
            "sensor": self.sensor,
            "ways": self.ways or len(self.split.classes),
            "use_speed": self.use_speed,
        }

    @cached_property
    def sensor(self) -> str:
        """The one that was chosen, or else the channels that the recordings were read from."""
        return str(self.dataset.options.get("sensor") or ", ".join(self.dataset.channels) or "not stated")

    @property
    def chance(self) -> float:
        return 100 / (self.ways or len(self.split.classes))

    def why_not(self, method: Method) -> str | None:
        """Why a method cannot run here, if it cannot."""
        if not method.feature_set.needs_speed:
            return None
        if not self.use_speed:
            return f"{method.title} needs the shaft speed, which is withheld."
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

    @cached_property
    def rates(self) -> Floats:
        """Each window's true sampling rate: a data set that is as published leaves some recordings at their own."""
        dataset = self.dataset
        rates = [dataset.rate if dataset.resampled else dataset.original(source).rate for source in self.sources]
        return np.array(rates)[self.split.source_of]

    @cached_property
    def seconds(self) -> Floats:
        """When each window begins in its recording."""
        return self.split.starts / self.rates

    def window(self, number: int) -> Floats:
        """The samples of one window, undisturbed."""
        position = self.split.source_of[number]
        first = np.searchsorted(self.split.source_of, position)
        return self.dataset.windows_of(self.sources[position])[number - first]

    def features(self, method: Method, *, as_query: bool = False) -> Floats:
        """The stateless features of every window."""
        if reason := self.why_not(method):
            raise Unavailable(reason)
        disturbed = self._disturbs(as_query)
        return self.dataset.memo.get(
            self.features_key(method, as_query=as_query),
            lambda: np.concatenate([self._measure(method, source, disturbed) for source in self.sources]),
        )

    def features_key(self, method: Method, *, as_query: bool) -> Hashable:
        return ("features", self.dataset.key, self.test, self._measure_key(method, self._disturbs(as_query)))

    def _disturbs(self, as_query: bool) -> bool:
        return as_query or self.disturbance.side == "both"

    def feature_names(self, method: Method) -> list[str]:
        count, dataset = self.features(method).shape[1], self.dataset
        return method.feature_set.feature_names(
            count, window=dataset.window, rate=dataset.rate, orders=self.sources[0].orders
        )

    def trial(self, method: Method) -> Trial:
        references, queries = self.features(method), self.features(method, as_query=True)
        return Trial(method, self.split, references, queries, self.seed, self.dataset.rate)

    def outcome_key(self, method: Method, shots: int, number: int) -> Hashable:
        setting = (self.dataset.key, self.test, self.noise_key(), self.seed, self.ways, self.use_speed)
        return ("outcome", *setting, method.key, shots, number)

    def knows(self, method: Method, shots: int, number: int) -> bool:
        return self.outcome_key(method, shots, number) in self.dataset.memo

    def outcome(self, method: Method, shots: int, number: int) -> Outcome:
        key = self.outcome_key(method, shots, number)
        return self.dataset.memo.get(key, lambda: self.trial(method).run(shots, number))

    def remember(self, method: Method, shots: int, number: int, outcome: Outcome) -> Outcome:
        return self.dataset.memo.get(self.outcome_key(method, shots, number), lambda: outcome)

    def _measure_key(self, method: Method, disturbed: bool) -> Hashable:
        """Feature sets that differ only in their fitted steps share it."""
        return (method.feature_set.stateless_key, self.use_speed, self.noise_key(disturbed))

    def noise_key(self, disturbed: bool = True) -> Hashable:
        """Without a disturbance, what is measured is the same under every seed."""
        return (self.disturbance, self.seed) if disturbed and self.disturbance else None

    def _measure(self, method: Method, source: Source, disturbed: bool) -> Floats:
        def compute() -> Floats:
            windows, rpm = self.dataset.windows_of(source), source.rpm if self.use_speed else None
            windows = self.disturbed(windows, source) if disturbed else windows
            try:
                return method.measure(windows, rate=self.dataset.rate, rpm=rpm, orders=source.orders)
            except InputError as error:
                raise type(error)(f"{error} (in {source.name})") from error.__cause__

        return self.dataset.memo.get(
            ("measured", source, self.dataset.cut, self._measure_key(method, disturbed)), compute
        )
