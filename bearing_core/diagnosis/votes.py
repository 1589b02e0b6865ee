"""What a method says of each window of a recording."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.data.bearings import FaultOrders
from bearing_core.data.recording import Recording
from bearing_core.models import Model

DECLINED = -1
MAX_WINDOWS = 4096  # of a longer recording, so many are spread over it
BLOCK_SAMPLES = 2**20


@dataclass(frozen=True, eq=False)
class Votes:
    classes: tuple[str, ...]
    ballots: Ints  # per window: a position in `classes`, or DECLINED
    grades: Floats  # (window, class)
    starts: Floats  # per window, in seconds
    seconds: float  # the length of a window

    @property
    def names(self) -> list[str | None]:
        return [None if ballot == DECLINED else self.classes[ballot] for ballot in self.ballots.tolist()]

    @property
    def tally(self) -> dict[str | None, int]:
        """Windows per vote, most first."""
        return dict(Counter(self.names).most_common())

    @property
    def majority(self) -> str | None:
        leader, count = next(iter(self.tally.items()), (None, 0))
        return leader if 2 * count > len(self.ballots) else None

    def between(self, start: float, end: float) -> "Votes":
        middles = self.starts + self.seconds / 2
        inside = (start <= middles) & (middles <= end)
        return replace(self, ballots=self.ballots[inside], grades=self.grades[inside], starts=self.starts[inside])


def cast_votes(
    model: Model, classes: tuple[str, ...], recording: Recording, window: int, orders: FaultOrders | None
) -> Votes:
    """A constant window declines."""
    windows = recording.windows(window)
    chosen = np.linspace(0, len(windows) - 1, min(len(windows), MAX_WINDOWS)).round().astype(np.intp)
    ballots, grades = np.full(len(chosen), DECLINED), np.zeros((len(chosen), len(classes)))
    alive = np.flatnonzero(np.ptp(windows, axis=1)[chosen] > 0)
    for places in np.array_split(alive, -(-len(alive) * window // BLOCK_SAMPLES)) if len(alive) else ():
        block = windows[chosen[places]]
        block -= block.mean(axis=1, keepdims=True)
        features = model.method.measure(block, rate=recording.rate, rpm=recording.rpm, orders=orders)
        named, grades[places] = model.votes(features)
        declined = model.can_decline and model.declines(features, grades[places])
        ballots[places] = np.where(declined, DECLINED, named)
    return Votes(classes, ballots, grades, chosen * window / recording.rate, window / recording.rate)
