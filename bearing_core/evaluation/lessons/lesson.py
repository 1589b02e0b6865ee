"""What a lesson is, and the numbers that its text can quote."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.dataset import Dataset
from bearing_core.evaluation.disturbances import UNDISTURBED, Disturbance
from bearing_core.evaluation.experiment import Experiment
from bearing_core.evaluation.scores import Comparison
from bearing_core.evaluation.splits import Unavailable
from bearing_core.models import Method

BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


@dataclass(frozen=True)
class Bar:
    """One experiment of a lesson, which is one bar of its chart."""

    label: str
    method: Method
    shots: int = 1
    test: str = "same-recording"
    disturbance: Disturbance = UNDISTURBED
    ways: int | None = None

    def experiment(self, dataset: Dataset, seed: int) -> Experiment:
        experiment = Experiment(dataset, self.test, self.disturbance, seed, self.ways)
        if experiment.split.max_shots < self.shots:
            raise Unavailable(f"It needs {self.shots} shots of each class, so choose shorter windows.")
        if reason := experiment.why_not(self.method):
            raise Unavailable(reason)
        return experiment

    def accuracies(self, comparison: Comparison) -> Floats:
        return comparison.accuracies(self.method, self.shots)


@dataclass(frozen=True)
class Lesson:
    """`setting`, `question` and `explanation` quote numbers by name, in braces. `answer` names the one to predict."""

    title: str
    setting: str
    question: str
    answer: str
    explanation: str
    kind: str
    bars: Mapping[str, Bar]
    options: Mapping[str, Any]  # the data set, its conditions, draws and seed, as far as the file states them
    source: str

    @property
    def asked(self) -> Bar | None:
        return self.bars.get(self.answer.split()[0])

    @property
    def given(self) -> list[str]:
        """The numbers that are shown before the prediction."""
        return [name for text in (self.setting, self.question) for _, name in pieces(text) if name]


def name_of(text: str) -> str:
    """A name as it is looked up: letter case and spacing make no difference."""
    return " ".join(text.casefold().split())


def pieces(text: str) -> Iterator[tuple[str, str | None]]:
    """Each stretch of plain text, with the name of the number that follows it. A doubled brace is a plain one."""
    done = 0
    for found in BRACES.finditer(text):
        quotes = found[1] is not None
        yield text[done : found.start()] + ("" if quotes else found[0][0]), name_of(found[1]) if quotes else None
        done = found.end()
    yield text[done:], None


# Each takes the accuracy of every draw, and the level of chance.
SCORES: dict[str, Callable[[Floats, float], float]] = {
    "mean": lambda draws, _: float(draws.mean()),
    "worst": lambda draws, _: float(draws.min()),
    "best": lambda draws, _: float(draws.max()),
    "range": lambda draws, _: float(np.ptp(draws.round(1))),
    "chance": lambda _, chance: chance,
}


def bars_quoted(name: str, bars: Collection[str]) -> list[str] | None:
    """The bars that a number is computed from, or None if there is no such number."""
    match name.split():
        case ["draws"]:
            return []
        case [bar] if bar in bars:
            return [bar]
        case [bar, score] if bar in bars and score in SCORES:
            return [bar]
        case [before, "to", after] if before in bars and after in bars:
            return [before, after]
    return None


def accuracy_in_words(name: str, bars: Mapping[str, Bar], results: Mapping[str, Comparison], draws: int) -> str:
    def score(bar: str, kind: str = "mean") -> float:
        # Rounded first, so that a difference agrees with the two numbers as they are printed.
        return round(SCORES[kind](bars[bar].accuracies(results[bar]), results[bar].experiment.chance), 1)

    match name.split():
        case ["draws"]:
            return str(draws)
        case [before, "to", after]:
            change = score(after) - score(before)
            return f"{'gains' if change > 0 else 'costs'} {abs(change):.1f} points" if change else "changes nothing"
        case [bar, "range"]:
            return f"{score(bar, 'range'):.1f} points"
        case words:
            return f"{score(*words):.1f} %"


@dataclass(frozen=True)
class Kind:
    """What a lesson can be about. Both tests take a number's name and the names of the lesson's bars."""

    has_number: Callable[[str, Collection[str]], bool]
    can_ask: Callable[[str, Collection[str]], bool]
    numbers: str  # for a message: what may stand in braces
    answers: str
    has_bars: bool = False


ACCURACY, TREND = "accuracy", "trend"
_HOURS = ("lead", "alarm", "doubling", "length")
KINDS = {
    ACCURACY: Kind(
        lambda name, bars: bars_quoted(name, bars) is not None,
        lambda name, bars: any(name in (bar, f"{bar} worst", f"{bar} best") for bar in bars),
        "the name of a bar, alone or followed by worst, best, range or chance; two names joined by “to”; or draws",
        "the name of a bar, alone or followed by worst or best",
        has_bars=True,
    ),
    TREND: Kind(
        lambda name, _: name in (*_HOURS, "loudness"),
        lambda name, _: name == "lead",
        f"{', '.join(_HOURS)} or loudness",
        "lead",
    ),
}
