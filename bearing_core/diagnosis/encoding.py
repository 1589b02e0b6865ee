"""A knowledge base's settings and shots as the entries of its file, and back."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from bearing_core.arrays import Floats
from bearing_core.data.bearings import PARTS, FaultOrders
from bearing_core.diagnosis import storage
from bearing_core.diagnosis.shots import Shot, stretches_of
from bearing_core.errors import InputError
from bearing_core.features.spectrum import Singles
from bearing_core.wording import printable


def encode(settings: dict[str, Any], shots: Sequence[Shot]) -> bytes:
    stretches = stretches_of(shots)
    numbers = {id(stretch): number for number, stretch in enumerate(stretches)}
    rows = [
        {
            "class": shot.label,
            "origin": shot.origin,
            "start": shot.start,
            "rpm": shot.rpm,
            "orders": shot.orders and asdict(shot.orders),
            "stretch": numbers.get(id(shot.stretch)),
            "stretch_peak": shot.stretch_peak,
            "load": shot.load,
            "channel": shot.channel or None,
        }
        for shot in shots
    ]
    description = {**settings, "shots": rows, "stretches": list(map(len, stretches))}
    joined = np.concatenate([np.empty(0, dtype=np.float32), *stretches])
    return storage.pack(description, np.array([shot.samples for shot in shots]), joined)


def decode(source: Path | bytes, name: str, limit: float) -> tuple[dict[str, Any], tuple[Shot, ...]]:
    described, windows, joined = storage.unpack(source, name, limit)
    try:
        rows, lengths = _entry(described, "shots", list), _entry(described, "stretches", list)
        if len(rows) != len(windows):
            raise InputError(f"It describes {len(rows):,} shots but holds {len(windows):,} windows.")
        if not all(type(length) is int and length > 0 for length in lengths) or sum(lengths) != len(joined):
            raise InputError("Its stretches are not as long as it says.")
        stretches = np.split(joined, np.cumsum(lengths, dtype=np.intp))[:-1]
        settings = {
            "rate": float(_entry(described, "rate", int, float)),
            "method": _entry(described, "method", str),
            "unit": _entry(described, "unit", str, type(None)),
            "simulated": _entry(described, "simulated", bool),
        }
        return settings, tuple(_shot(samples, row, stretches) for samples, row in zip(windows, rows, strict=True))
    except InputError as error:
        raise storage.damaged(name, str(error)) from None
    except OverflowError:
        raise storage.damaged(name, "it holds a number that is far too large") from None


def _entry(described: object, key: str, *kinds: type) -> Any:
    if not isinstance(described, dict) or type(described.get(key)) not in kinds:
        raise InputError(f"The entry {key!r} is missing or of the wrong kind.")
    return described.get(key)


def _shot(samples: Floats, row: object, stretches: Sequence[Singles]) -> Shot:
    orders, rpm = _entry(row, "orders", dict, type(None)), _entry(row, "rpm", int, float, type(None))
    number = _entry(row, "stretch", int, type(None)) if stretches else None
    if number is not None and number not in range(len(stretches)):
        raise InputError("A shot names a stretch that is not there.")
    peak, load = (_entry(row, key, int, float, type(None)) for key in ("stretch_peak", "load"))
    return Shot(
        samples,
        _entry(row, "class", str),
        _entry(row, "origin", str),
        float(_entry(row, "start", int, float)),
        None if rpm is None else float(rpm),
        None if orders is None else FaultOrders(**{part: _entry(orders, part, int, float) for part in PARTS}),
        None if number is None else stretches[number],
        None if peak is None else float(peak),
        None if load is None else float(load),
        printable(_entry(row, "channel", str, type(None)) or ""),
    )
