"""How the windows of a recording vote, and what that adds up to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.fingerprint.classifier import Explanation
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.diagnosis.shots import Shot
from bearing_core.errors import InputError
from bearing_core.models import RECOMMENDED, Method, Model

UNKNOWN = "Unlike anything known"
MIXED = "No clear class"
DECLINED = -1
MAX_WINDOWS = 4096  # of a longer recording, so many are spread over it
BLOCK_SAMPLES = 2**20


@dataclass(frozen=True, eq=False)
class Verdict:
    """`label` is the class that more than half of the windows voted for, if there is one."""

    classes: tuple[str, ...]
    ballots: Ints  # per window: a position in `classes`, or DECLINED
    starts: Floats  # per window, in seconds
    seconds: float  # the length of a window
    grades: dict[str, float]  # per class, closest first: the mean over the windows
    why: Explanation  # the recommended method's view of a typical window
    simulated: bool = False
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.summary}{' Simulated knowledge base.' * self.simulated}>"

    @property
    def votes(self) -> list[str | None]:
        """Each window's class, or None where it is unlike anything known."""
        return [None if ballot == DECLINED else self.classes[ballot] for ballot in self.ballots]

    @property
    def tally(self) -> dict[str | None, int]:
        """Windows per vote, most first."""
        ballots, counts = np.unique(self.ballots, return_counts=True)
        names = [None if ballot == DECLINED else self.classes[ballot] for ballot in ballots]
        return dict(sorted(zip(names, counts.tolist(), strict=True), key=lambda pair: -pair[1]))

    @property
    def label(self) -> str | None:
        leader, count = next(iter(self.tally.items()))
        return leader if 2 * count > len(self.ballots) else None

    @property
    def share(self) -> float:
        """Of the windows that cast the commonest vote, from 0 to 1."""
        return max(self.tally.values()) / len(self.ballots)

    @property
    def closest(self) -> str:
        return self.label or next(iter(self.grades))

    @property
    def headline(self) -> str:
        return self.label or (UNKNOWN if 2 * self.tally.get(None, 0) >= len(self.ballots) else MIXED)

    @property
    def summary(self) -> str:
        share = f"{max(self.tally.values()):,} of {len(self.ballots):,} windows"
        if self.label:
            return f"{self.label}: {share} vote for it."
        if self.headline == UNKNOWN:
            return f"{UNKNOWN}: {share} match no class. The closest is {self.closest}."
        split = [f"{count:,} for {name or 'none'}" for name, count in self.tally.items()]
        return f"{MIXED}: the windows are split, {', '.join(split[:3])}."


def _fitted(method: Method, shots: Sequence[Shot], codes: Ints, rate: float) -> Model:
    runs = groupby(shots, key=lambda shot: (shot.rpm, shot.orders))
    rows = [
        method.measure(np.array([shot.samples for shot in run]), rate=rate, rpm=rpm, orders=orders)
        for (rpm, orders), run in runs
    ]
    return method.fit(np.concatenate(rows), codes, rate=rate)


class Judge:
    """A method fitted to shots at one rate. If it cannot decline a window, the recommended method does so for it."""

    def __init__(self, method: Method, shots: Sequence[Shot], rate: float) -> None:
        self.rate, self.window = rate, len(shots[0].samples)
        self.classes = tuple(dict.fromkeys(shot.label for shot in shots))
        codes = np.array([self.classes.index(shot.label) for shot in shots])
        self._model = _fitted(method, shots, codes, rate)
        recommended = Method.parse(RECOMMENDED)
        self._recommended = self._model if method == recommended else _fitted(recommended, shots, codes, rate)
        self._gate = self._model if self._model.can_decline else self._recommended

    def verdict(self, recording: Recording, orders: FaultOrders | None) -> Verdict:
        """For a recording at this judge's rate."""
        windows = recording.windows(self.window)
        chosen = np.linspace(0, len(windows) - 1, min(len(windows), MAX_WINDOWS)).round().astype(np.intp)
        spans = np.ptp(windows, axis=1)
        if not np.isfinite(spans).all():
            raise InputError(f"{recording.name or 'The recording'} holds a missing or infinite value (NaN or inf).")
        alive = spans[chosen] > 0
        if not alive.any():
            raise InputError(f"{recording.name or 'The recording'} never changes, so there is nothing to diagnose.")

        def features_of(numbers: Ints) -> Callable[[Model], Floats]:
            block = windows[numbers] - windows[numbers].mean(axis=1, keepdims=True)
            return cache(lambda model: model.method.measure(block, rate=self.rate, rpm=recording.rpm, orders=orders))

        live = chosen[alive]
        blocks = map(features_of, np.array_split(live, -(-len(live) * self.window // BLOCK_SAMPLES)))
        graded = [(*self._model.votes(rows(self._model)), self._gate.declines(rows(self._gate))) for rows in blocks]
        named, grades, declined = (np.concatenate(part) for part in zip(*graded, strict=True))
        cast = np.where(declined, DECLINED, named)
        ballots = np.full(len(chosen), DECLINED)
        ballots[alive] = cast

        why = self._recommended.explain(features_of(live[[_typical(cast, grades)]])(self._recommended)[0])
        means = grades.mean(axis=0)
        verdict = Verdict(
            self.classes,
            ballots,
            chosen * self.window / self.rate,
            self.window / self.rate,
            {self.classes[code]: float(means[code]) for code in np.argsort(-means, kind="stable")},
            replace(why, classes=np.array(self.classes)[why.classes]),
        )
        return replace(verdict, notes=tuple(self._remarks(verdict)))

    def _remarks(self, verdict: Verdict) -> Iterator[str]:
        if verdict.label and verdict.why.label != verdict.label and self._model is not self._recommended:
            yield f"The recommended method, whose signature is drawn, finds {verdict.why.label} closer."
        if verdict.label and (remark := self._model.remark(self.classes.index(verdict.label))):
            yield remark.replace("{}", verdict.label)
        reason = verdict.why.reason if self._gate is self._recommended else self._gate.remark(None)
        if verdict.headline == UNKNOWN and reason:
            yield reason


def _typical(ballots: Ints, grades: Floats) -> int:
    """Of the windows that cast the commonest vote, the one whose best grade is in the middle."""
    majority = np.flatnonzero(ballots == np.bincount(ballots - DECLINED).argmax() + DECLINED)
    return int(majority[np.argsort(grades[majority].max(axis=1), kind="stable")[len(majority) // 2]])
