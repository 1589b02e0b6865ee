"""The one settings object, and its spelling in the address. Anyone can type one, so every value is bounded."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from bearing_core.data.public.catalogue import Rig
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.comparison import FOUR_CLASSIFIERS
from bearing_core.evaluation.disturbances import NOISES, SIDES, Disturbance
from bearing_core.evaluation.lessons import LESSONS
from bearing_core.evaluation.splits import TESTS
from bearing_core.models import CLASSIFIERS, FEATURES, METHODS, RECOMMENDED, own_methods

OWN, FOLDER = "own", "folder"  # a visitor's uploads, and the folder that the host offers
WINDOWS = (256, 512, 1024, 2048, 4096, 6000, 8192, 16384)
MAX_SHOTS, MAX_DRAWS, MAX_SEED, MAX_METHODS = 20, 200, 999_999, 7
MAX_WAYS = 1000
_ADDED = own_methods()[:2]  # a plug-in's methods are shown from the start
SNR_RANGE, GAIN_RANGE = (-20, 40), (0.01, 100.0)


@dataclass(frozen=True)
class Settings:
    """None, or no classes, means the data set's own default."""

    dataset: str = ""
    classes: tuple[str, ...] = ()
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

    @property
    def disturbance(self) -> Disturbance:
        return Disturbance(self.noise, self.snr if self.noise else 0, self.gain, self.disturb)

    def with_dataset(self, dataset: str) -> "Settings":
        """Classes and conditions belong to a data set, so they start afresh with another."""
        return replace(self, dataset=dataset, classes=(), load=None, speed=None, sensor=None, window=None)

    def address(self) -> dict[str, str]:
        """The query parameters that differ from the defaults. The data set always does, which pins it in every link."""
        return {name: _spelled(value) for name, value in asdict(self).items() if value != getattr(Settings, name)}


def _spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_spelled, value))
    return str(value).removesuffix(".0")


def _one_of(choices: Collection[Any]) -> Callable[[str], Any]:
    return lambda text: {_spelled(choice).lower(): choice for choice in choices}[text.strip().lower()]


def _some_of(choices: Collection[str], most: int) -> Callable[[str], tuple[str, ...]]:
    one = _one_of(choices)

    def parse(text: str) -> tuple[str, ...]:
        chosen = tuple(dict.fromkeys(map(one, text.split(",")))) if text else ()
        _within(0, most, int)(str(len(chosen)))
        return chosen

    return parse


def _within(low: float, high: float, kind: Callable[[str], Any]) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if not low <= (value := kind(text)) <= high:
            raise ValueError(text)
        return value

    return parse


def _gain(text: str) -> tuple[float, float]:
    factors = [_within(*GAIN_RANGE, float)(factor) for factor in text.split(",", 1)]
    return min(factors), max(factors)


def _of_any_rig(choices: Callable[[Rig], Collection[Any]]) -> Callable[[str], Any]:
    return lambda text: _one_of([choice for rig in BUILTIN.values() for choice in choices(rig)])(text)


def _classes(text: str) -> tuple[str, ...]:
    known = {name for rig in BUILTIN.values() for name in rig.all_classes}
    return _some_of(known, len(known))(text)


PARSERS: dict[str, Callable[[str], Any]] = {
    "dataset": lambda text: _one_of([*BUILTIN, OWN, FOLDER])(text),
    "classes": _classes,
    "load": _of_any_rig(lambda rig: rig.loads),
    "speed": _of_any_rig(lambda rig: rig.speeds),
    "sensor": _of_any_rig(lambda rig: rig.sensors),
    "window": _within(min(WINDOWS), max(WINDOWS), int),
    "features": _one_of(FEATURES),
    "classifier": _one_of(CLASSIFIERS),
    "classifiers": lambda text: _some_of(CLASSIFIERS, len(CLASSIFIERS))(text),
    "methods": _some_of(METHODS, MAX_METHODS),
    "shots": _within(1, MAX_SHOTS, int),
    "ways": _within(2, MAX_WAYS, int),
    "draws": _within(1, MAX_DRAWS, int),
    "draw": _within(1, MAX_SEED, int),
    "seed": _within(0, MAX_SEED, int),
    "test": _one_of(TESTS),
    "noise": _one_of(NOISES),
    "snr": _within(*SNR_RANGE, int),
    "gain": _gain,
    "disturb": _one_of(SIDES),
    "lesson": _one_of(LESSONS),
}


def from_address(parameters: Mapping[str, str]) -> tuple[Settings, list[str]]:
    """The settings in an address, and the names of those whose values made no sense."""
    values, refused = {}, []
    for name, parse in PARSERS.items():
        if name in parameters:
            try:
                values[name] = parse(parameters[name])
            except (KeyError, ValueError):
                refused.append(name)
    return Settings(**values), refused
