"""How one recording differs from a baseline, and that in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bearing_core.data.bearings import PART_TITLES
from bearing_core.features.indicators import Indicators
from bearing_core.features.spectrum import Singles

NORMAL, CHANGED, ALARM, OTHER_CONDITIONS = STATES = ("normal", "changed", "alarm", "other conditions")
FAR_LOUDER = 2.5  # times the RMS, or 8 dB


class BandChange(NamedTuple):
    low: float  # Hz
    high: float
    decibels: float
    limit: float  # dB
    distance: float  # 1 at the limit and 2 at the alarm limit; negative for a fall

    def __str__(self) -> str:
        return (
            f"The level from {self.low:,.0f} to {self.high:,.0f} Hz is {abs(self.decibels):.1f} dB "
            f"{'below' if self.decibels < 0 else 'above'} the baseline (limit {self.limit:.1f} dB)"
        )


class NewLine(NamedTuple):
    hertz: float
    depth: float


@dataclass(frozen=True, eq=False)
class Deviation:
    """Under conditions that no recording of the baseline comes near, there is only the state and its reason."""

    state: str
    reason: str
    indicators: Indicators
    band: BandChange | None = None  # a rise past its limit if there is one, or else the greatest change
    loudness: float | None = None  # RMS over the baseline's
    highest: float = 0.0  # Hz: half the baseline's rate
    spectrum: Singles | None = None  # dB in equal bands up to `highest`
    usual: Singles | None = None  # the same of the baseline
    new_line: NewLine | None = None  # in the envelope spectrum; looked for only where it decides the state
    running: bool = True

    @property
    def distance(self) -> float | None:
        return abs(self.band.distance) if self.band else None

    def headline(self, part: str | None = None) -> str:
        if part not in PART_TITLES:
            return self.state.capitalize()
        return f"{'Normal level' if self.state == NORMAL else self.state.capitalize()}, {PART_TITLES[part].lower()}"

    def summary(self, part: str | None = None) -> str:
        """The reason, with the part that the envelope names."""
        if not part:
            return self.reason
        doubt = " The damage may be slight, or the baseline may hold it too." if self.state == NORMAL else ""
        return f"{self.reason} The envelope points to the {PART_TITLES[part].lower()}.{doubt}"


def deviation_record(found: Deviation | None) -> dict[str, Any]:
    """Plain values, for JSON and CSV."""
    band = found and found.band
    return {
        "state": found and found.state,
        "distance": round(abs(band.distance), 3) if band else None,
        "change_db": round(band.decibels, 2) if band else None,
        "limit_db": round(band.limit, 2) if band else None,
        "band_from_hz": round(band.low) if band else None,
        "band_to_hz": round(band.high) if band else None,
    }


def describe(bands: Sequence[BandChange], loudness: float, new_line: NewLine | None, *, uniform: bool) -> str:
    """What changed and by how much. `uniform` says that every band changed alike."""
    said = [
        *(f"{band}." for band in bands),
        f"The RMS is {loudness:,.{2 if loudness < 10 else 0}f} times the baseline's.",
    ]
    if new_line:
        said.append(f"The envelope shows new impacts, {new_line.hertz:,.0f} a second.")
    if uniform:
        said.append("All bands changed alike, and a changed gain would look the same.")
    elif loudness >= FAR_LOUDER:
        said.append("It is far louder. A changed gain would do that too, but would move all bands alike.")
    return " ".join(said)
