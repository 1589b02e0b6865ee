"""The one settings object, and its spelling in the address. Anyone can type one, so every value is bounded."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.comparison import FOUR_CLASSIFIERS
from bearing_core.evaluation.disturbances import Disturbance
from bearing_core.evaluation.options import MAX_SEED, OPTIONS, Parser, one_of, some_of, spelled, within
from bearing_core.models import CLASSIFIERS, FEATURES, METHODS, RECOMMENDED, own_methods
from pages.common.lessons import offered_lessons

OWN, FOLDER = "own", "folder"  # a visitor's uploads, and the folder that the host offers
MAX_METHODS = 7
_ADDED = own_methods()[:2]  # a plug-in's methods are shown from the start
MAX_EDITS, MAX_FOLDS, MAX_WINDOWS = 200, 1000, 10**7
_RECORDINGS = {"dataset", "classes", "load", "speed"}
DEPENDS_ON = {
    "recording": _RECORDINGS,
    "beside": _RECORDINGS,
    "fold": _RECORDINGS | {"test"},
    "edits": _RECORDINGS | {"sensor", "window", "test", "fold", "shots", "seed", "draw"},
}


@dataclass(frozen=True)
class Settings:
    """None means the data set's own default."""

    dataset: str = ""
    classes: tuple[str, ...] | None = None
    load: float | None = None
    speed: float | None = None
    sensor: str | None = None
    window: int | None = None
    features: str = "box"
    classifier: str = "agra"
    classifiers: tuple[str, ...] = (*FOUR_CLASSIFIERS, RECOMMENDED, *(each.classifier.name for each in _ADDED))
    methods: tuple[str, ...] = (
        *(f"box:{name}" for name in FOUR_CLASSIFIERS),
        RECOMMENDED,
        *(each.name for each in _ADDED),
    )
    shots: int = 3
    ways: int | None = None
    draws: int = 30
    draw: int = 1
    seed: int = 0
    test: str = "same-recording"
    noise: str | None = None
    snr: int = 0
    gain: tuple[float, float] = (1.0, 1.0)
    disturb: str = "queries"
    lesson: str | None = None
    recording: str | None = None  # the two that the Datasets page shows
    beside: str | None = None
    fold: int = 1  # which of the test's knowledge bases
    edits: tuple[int, ...] = ()  # the windows that were added to its shots by hand, or removed from them

    @property
    def disturbance(self) -> Disturbance:
        return Disturbance(self.noise, self.snr if self.noise else 0, self.gain, self.disturb)

    def with_changes(self, **changes: Any) -> "Settings":
        """A choice among recordings or windows starts afresh when there are others to choose from."""
        changed = {name for name, value in changes.items() if value != getattr(self, name)}
        stale = {name: getattr(Settings, name) for name, causes in DEPENDS_ON.items() if changed & causes}
        return replace(self, **stale | changes)

    def with_dataset(self, dataset: str) -> "Settings":
        """Classes and conditions belong to a data set, so they start afresh with another."""
        return self.with_changes(dataset=dataset, classes=None, load=None, speed=None, sensor=None, window=None)

    def address(self) -> dict[str, str]:
        """The query parameters that differ from the defaults. The data set always does, which pins it in every link."""
        return {name: spelled(value) for name, value in asdict(self).items() if value != getattr(Settings, name)}


def _edits(text: str) -> tuple[int, ...]:
    numbers = sorted(set(map(within(0, MAX_WINDOWS), text.split(","))))
    if len(numbers) > MAX_EDITS:
        raise ValueError(f"at most {MAX_EDITS} windows")
    return tuple(numbers)


PARSERS: dict[str, Parser] = {
    "dataset": lambda text: one_of([*BUILTIN, OWN, FOLDER])(text),
    **OPTIONS,
    "features": one_of(FEATURES),
    "classifier": one_of(CLASSIFIERS),
    "classifiers": lambda text: some_of(CLASSIFIERS, len(CLASSIFIERS))(text),
    "methods": some_of(METHODS, MAX_METHODS),
    "draw": within(1, MAX_SEED),
    "lesson": lambda text: one_of(offered_lessons())(text),
    "recording": str,  # a name that the data set lacks is ignored
    "beside": str,
    "fold": within(1, MAX_FOLDS),
    "edits": _edits,
}


def from_address(parameters: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in an address, and the names of those whose values made no sense."""
    values, refused = {}, []
    for name, parse in PARSERS.items():
        if name in parameters:
            try:
                values[name] = parse(parameters[name])
            except ValueError:
                refused.append(name)
    return Settings(**values), refused
