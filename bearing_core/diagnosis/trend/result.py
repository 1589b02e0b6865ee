"""A trend, and the same as sentences, tables and JSON."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any

import pandas as pd

from bearing_core.data.bearings import PART_TITLES, PARTS
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.names import moment_in
from bearing_core.diagnosis.baseline import ALARM, NORMAL, Deviation
from bearing_core.diagnosis.baseline.deviation import deviation_record
from bearing_core.diagnosis.trend.snapshots import ONLY_LINE, Snapshot
from bearing_core.errors import InputError
from bearing_core.features.indicators import indicator_cells, indicator_record
from bearing_core.memo import cached_property


@dataclass(frozen=True, eq=False)
class Point:
    """One channel of one file. It has a `deviation` or a `problem`, and keeps no samples."""

    snapshot: Snapshot = field(repr=False)
    line: str
    channel: str | None
    deviation: Deviation | None = field(default=None, repr=False)
    problem: str | None = None
    in_baseline: bool = False
    rpm: float | None = None
    has_bearing: bool = False
    notes: tuple[str, ...] = ()
    number: int = 0  # of its file in time order, from 1
    time: datetime | None = None
    part: str | None = None  # the damaged one, where the envelope names it
    depths: dict[str, float] = field(default_factory=dict)  # per part; empty unless its own envelope was examined
    examined: bool = False

    @property
    def file(self) -> str:
        return self.snapshot.name

    @property
    def state(self) -> str | None:
        return self.deviation.state if self.deviation else None

    @property
    def distance(self) -> float | None:
        return self.deviation.distance if self.deviation else None

    @property
    def headline(self) -> str:
        return self.deviation.headline(self.part) if self.deviation else "Not judged"

    @property
    def summary(self) -> str:
        return self.deviation.summary(self.part) if self.deviation else str(self.problem)

    @property
    def when(self) -> str:
        """Its file's name, with its time unless the name says that."""
        return f"{self.time:%Y-%m-%d %H:%M} ({self.file})" if self.time and not moment_in(self.file) else self.file

    def read(self) -> OwnFile:
        """Its recording, read again."""
        return self.snapshot.read().of(self.line)

    def record(self) -> dict[str, Any]:
        """Plain values, for JSON and CSV."""
        deviation = self.deviation
        return {
            "file": self.file,
            "channel": self.channel,
            "time": self.time and self.time.isoformat(),
            **deviation_record(deviation),
            "part": self.part,
            "baseline": self.in_baseline,
            "rpm": self.rpm,
            **indicator_record(deviation.indicators if deviation else None),
            **{f"envelope_{part}": round(self.depths[part], 4) if self.depths else None for part in PARTS},
            "summary": deviation and self.summary,
            "problem": self.problem,
            "notes": list(self.notes),
        }


@dataclass(frozen=True, eq=False)
class Trend:
    """Its points are in time order, the baseline's included."""

    points: tuple[Point, ...]
    order: str  # how the files were put in order
    baseline: str  # what the baseline is
    rates: dict[str, float]  # of each line's baseline
    simulated: bool = False
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Trend: {' '.join(self.summaries)}>"

    def __iter__(self) -> Iterator[Point]:
        return iter(self.points)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def lines(self) -> dict[str, list[Point]]:
        """The judged points of each channel. With one channel to a file, the one line's name is empty."""
        lines: dict[str, list[Point]] = {line: [] for line in self.rates}
        for point in self.points:
            if point.deviation:
                lines[point.line].append(point)
        return {line: points for line, points in lines.items() if points}

    @property
    def alarmed(self) -> bool:
        return any(point.state == ALARM for point in self.points)

    def first_alarm(self, line: str | None = None) -> Point | None:
        """Of one line, or of any."""
        if line is not None and line not in self.lines:
            raise InputError(f"There is no line {line!r}; the lines are {', '.join(map(repr, self.lines))}.")
        alarms = (point for point in self.points if point.state == ALARM and line in (None, point.line))
        return next(alarms, None)

    def summary(self, line: str) -> str:
        points, first = self.lines[line], self.first_alarm(line)
        where = f" on {line}" if line != ONLY_LINE else ""
        said = [f"First alarm{where} at {first.when}." if first else f"No alarm{where}."]
        if parts := Counter(point.part for point in points if point.part and point.state != NORMAL):
            said.append(f"The envelope points to the {PART_TITLES[parts.most_common(1)[0][0]].lower()}.")
        return " ".join([*said, f"Latest state: {points[-1].state}."])

    @property
    def caution(self) -> str | None:
        if len({point.line for point in self.points if point.state == ALARM}) < 2:
            return None
        return "A damaged bearing shakes its neighbours too, so suspect the channel that gave the first alarm."

    @property
    def summaries(self) -> list[str]:
        return [*map(self.summary, self.lines), *filter(None, [self.caution])]

    def records(self) -> list[dict[str, Any]]:
        return [point.record() | {"simulated": self.simulated} for point in self.points]

    def to_json(self) -> str:
        return json.dumps(self.records(), indent=2)

    @property
    def table(self) -> pd.DataFrame:
        """One row per file and channel."""
        rows = [record | {"notes": " ".join(record["notes"])} for record in self.records()]
        return pd.DataFrame(rows).astype({"band_from_hz": "Int64", "band_to_hz": "Int64"})

    @property
    def short_table(self) -> pd.DataFrame:
        """The same rows, for reading."""
        rows = [
            {
                "File": point.file,
                "Channel": point.line or None,
                "Time": point.time and f"{point.time:%Y-%m-%d %H:%M:%S}",
                "State": point.headline,
                "Distance": None if point.distance is None else f"{point.distance:.2f}",
                **indicator_cells(point.deviation.indicators if point.deviation else None),
            }
            for point in self.points
        ]
        return pd.DataFrame(rows).dropna(axis=1, how="all").fillna("")

    @property
    def periods(self) -> pd.DataFrame:
        """One row for each run of files in one state, for reading. Columns with nothing in them are dropped."""
        rows = []
        for line, points in self.lines.items():
            for (baseline, headline), group in groupby(points, key=lambda point: (point.in_baseline, point.headline)):
                run = list(group)
                distance = max((point.distance for point in run if point.distance is not None), default=None)
                rows.append(
                    {
                        "Channel": line or None,
                        "From": run[0].file,
                        "To": run[-1].file if len(run) > 1 else None,
                        "Files": len(run),
                        "State": headline + (" (baseline)" if baseline else ""),
                        "Greatest distance": None if distance is None else f"{distance:.1f}",
                    }
                )
        return pd.DataFrame(rows).dropna(axis=1, how="all").fillna("")

    @property
    def problems(self) -> list[str]:
        """Each once, with the name of its file."""
        said = ((point.file, point.problem) for point in self.points if point.problem)
        return list(dict.fromkeys(problem if file in problem else f"{file}: {problem}" for file, problem in said))
