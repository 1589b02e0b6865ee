"""Units as people spell them, and conversion between units of acceleration."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache

from bearing_core.data.recording import Recording
from bearing_core.errors import InputError

STANDARD_GRAVITY = 9.80665

# Each table gives a unit's size in the first unit of its kind.
ACCELERATION = {
    "m/s²": 1.0,
    "g": STANDARD_GRAVITY,
    "mg": STANDARD_GRAVITY / 1e3,
    "µg": STANDARD_GRAVITY / 1e6,
    "cm/s²": 1e-2,
    "mm/s²": 1e-3,
    "in/s²": 0.0254,
    "ft/s²": 0.3048,
}
VELOCITY = {"m/s": 1.0, "mm/s": 1e-3, "in/s": 0.0254}
TIME = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9, "min": 60.0}
FREQUENCY = {"Hz": 1.0, "kHz": 1e3}
SPEED = {"rpm": 1.0, "Hz": 60.0, "rad/s": 9.549296585513721}
_OTHERS = ("m", "mm", "µm", "mil", "V", "mV", "A", "N", "Nm", "Pa", "°C", "counts")

_SPELLINGS = {
    "g": "gs g's gn grms gpk",
    "mg": "millig",
    "cm/s²": "gal",
    "in/s": "ips",
    "s": "sec secs second seconds 秒",
    "ms": "msec millis millisecond milliseconds 毫秒",
    "µs": "usec micros microsecond microseconds",
    "ns": "nsec nanos nanosecond nanoseconds",
    "min": "minutes",
    "Hz": "1/s s/s sps samples/s rps rev/s",
    "kHz": "ks/s ksps",
    "rpm": "1/min r/min rev/min u/min min-1",
    "V": "volt volts",
    "N": "newton newtons",
    "counts": "count lsb",
}


@lru_cache(1024)
def _key(spelling: str) -> str:
    """One form for m/s², m/s^2, m/s/s, m·s⁻², M/SEC**2 and the like."""
    key = unicodedata.normalize("NFKC", spelling).casefold().replace("μ", "u").replace("−", "-")
    key = re.sub(r"[\s^*·⋅.{}()\[\]]", "", key)
    key = re.sub(r"/sec", "/s", key)
    # What is left of ² and µ in a file that is not UTF-8.
    key = re.sub(r"^\ufffd(?=[sgm]$)", "u", key.replace("/s\ufffd", "/s2"))
    return re.sub(r"(?<=.)(/s/s|/ss|_?s-2|_s2|ps2)$", "/s2", key)


_UNITS = {_key(unit): unit for unit in (*ACCELERATION, *VELOCITY, *TIME, *FREQUENCY, *SPEED, *_OTHERS)} | {
    _key(spelling): unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()
}


def known_unit(spelling: str) -> str | None:
    """The standard spelling of a unit, or None if the text is no unit known here."""
    return _UNITS.get(_key(spelling))


def normalise_unit(spelling: str | None) -> str | None:
    """The standard spelling of a unit. An unknown unit stays as written, and a blank is None."""
    if spelling is None or _key(spelling) in ("", "-", "none"):
        return None
    return known_unit(spelling) or spelling.strip()


def in_unit(recording: Recording, unit: str) -> Recording:
    """The same recording in another unit of acceleration. One already in `unit` keeps its samples."""
    have, want = normalise_unit(recording.unit), normalise_unit(unit)
    name = recording.name or "The recording"
    if have == want:
        return replace(recording, unit=want)
    if have is None:
        raise InputError(f"{name} states no unit, so it cannot be converted to {unit!r}.")
    if have not in ACCELERATION or want not in ACCELERATION:
        raise InputError(
            f"{name} is in {have!r}, which cannot be converted to {unit!r}: "
            f"only units of acceleration can ({', '.join(ACCELERATION)})."
        )
    return replace(recording, samples=recording.samples * (ACCELERATION[have] / ACCELERATION[want]), unit=want)
