"""An experiment's options as text, as addresses and lesson files spell them. Anyone can type one, so all are bounded.

A parser raises a `ValueError` that says what it would take.
"""

from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from bearing_core.data.public.catalogue import Rig
from bearing_core.data.public.rigs import BUILTIN
from bearing_core.evaluation.disturbances import NOISES, SIDES
from bearing_core.evaluation.splits import TESTS

Parser = Callable[[str], Any]

WINDOWS = (256, 512, 1024, 2048, 4096, 6000, 8192, 16384)
MAX_SHOTS, MAX_DRAWS, MAX_SEED, MAX_WAYS = 20, 200, 999_999, 1000
SNR_RANGE, GAIN_RANGE = (-20, 40), (0.01, 100.0)


def spelled(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(spelled, value))
    return value if isinstance(value, str) else str(value).removesuffix(".0")


def one_of(choices: Collection[Any]) -> Parser:
    def parse(text: str) -> Any:
        for choice in choices:
            if spelled(choice).lower() == text.strip().lower():
                return choice
        raise ValueError(f"one of {', '.join(map(spelled, choices))}" if choices else "left out for this data set")

    return parse


def some_of(choices: Collection[str], most: int) -> Parser:
    def parse(text: str) -> tuple[str, ...]:
        chosen = tuple(dict.fromkeys(map(one_of(choices), text.split(",")))) if text else ()
        if len(chosen) > most:
            raise ValueError(f"at most {most} names")
        return chosen

    return parse


def within(low: float, high: float, kind: Parser = int) -> Parser:
    def parse(text: str) -> Any:
        with suppress(ValueError):
            if low <= (value := kind(text)) <= high:
                return value
        raise ValueError(f"a {'whole ' if kind is int else ''}number from {low:g} to {high:g}")

    return parse


def _gain(text: str) -> tuple[float, float]:
    factors = [within(*GAIN_RANGE, float)(factor) for factor in text.split(",", 1)]
    return min(factors), max(factors)


def rig_options(rigs: Collection[Rig]) -> dict[str, Parser]:
    """The options that choose among the recordings of any of these rigs."""

    def known(choices: Callable[[Rig], Collection[Any]]) -> list[Any]:
        return list(dict.fromkeys(choice for rig in rigs for choice in choices(rig)))

    return {
        "classes": lambda text: some_of(known(lambda rig: rig.all_classes), MAX_WAYS)(text),
        "load": lambda text: one_of(known(lambda rig: rig.loads))(text),
        "speed": lambda text: one_of(known(lambda rig: rig.speeds))(text),
        "sensor": lambda text: one_of(known(lambda rig: rig.sensors))(text),
    }


OPTIONS: dict[str, Parser] = {
    **rig_options(BUILTIN.values()),
    "window": within(min(WINDOWS), max(WINDOWS)),
    "shots": within(1, MAX_SHOTS),
    "ways": within(2, MAX_WAYS),
    "draws": within(1, MAX_DRAWS),
    "seed": within(0, MAX_SEED),
    "test": one_of(TESTS),
    "noise": one_of(NOISES),
    "snr": within(*SNR_RANGE),
    "gain": _gain,
    "disturb": one_of(SIDES),
}
