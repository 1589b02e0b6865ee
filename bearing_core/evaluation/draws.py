"""Drawing knowledge bases. A draw depends on the seed and its number alone, so every method gets the same shots."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bearing_core.arrays import Ints
from bearing_core.errors import InputError
from bearing_core.memo import cached_property


@dataclass(frozen=True)
class Fold:
    """One knowledge base and what it is asked.

    Each pool (a class, or a bearing) gives the shots from one of its alternatives. The queries are the `candidates`
    outside those alternatives, and up to `spare` of each alternative's windows that were not drawn.
    """

    name: str
    pools: tuple[tuple[Ints, ...], ...]
    candidates: Ints
    spare: int = 0


@dataclass(frozen=True)
class Draw:
    references: Ints
    queries: Ints


@dataclass(frozen=True)
class Split:
    """A test laid over a data set. For each window: its class, its recording and its first sample."""

    classes: tuple[str, ...]
    labels: Ints
    source_of: Ints
    starts: Ints
    folds: tuple[Fold, ...]
    ways: int | None = None  # classes in each draw; None for all

    def __post_init__(self) -> None:
        if self.ways is not None and not (
            isinstance(self.ways, int | np.integer) and 2 <= self.ways <= len(self.classes)
        ):
            raise InputError(f"This data set and test allow 2 to {len(self.classes)} ways, not {self.ways!r}.")

    @property
    def names(self) -> np.ndarray:
        """Each window's class by name."""
        return np.array(self.classes)[self.labels]

    @cached_property
    def max_shots(self) -> int:
        """As many as the shortest pool gives, with a window left to test."""
        return min(max(map(len, alternatives)) - bool(fold.spare) for fold in self.folds for alternatives in fold.pools)

    def draw(self, shots: int, *, seed: int, number: int) -> list[Draw]:
        """One draw per fold. More shots extend the draw with fewer, so learning curves compare like with like."""
        if not isinstance(shots, int | np.integer) or not 1 <= shots <= self.max_shots:
            raise InputError(f"This data set and test allow 1 to {self.max_shots} shots, not {shots!r}.")
        chance = np.random.default_rng([seed, number])
        draws = []
        for fold in self.folds:
            references, asked = [], np.zeros(len(self.labels), dtype=bool)
            asked[fold.candidates] = True
            for alternatives in fold.pools:
                places = chance.permutation(len(alternatives)) if len(alternatives) > 1 else [0]
                shuffled = [chance.permutation(alternatives[place]) for place in places]
                order = next(windows for windows in shuffled if len(windows) >= shots)
                references.append(order[:shots])
                asked[order[: max(shots, len(order) - fold.spare)]] = False
            draws.append(Draw(np.concatenate(references), np.flatnonzero(asked)))
        return self._episodes(draws, np.random.default_rng([seed, number, 1])) if self.ways else draws

    def pickable(self, draw: Draw, fold: int) -> Ints:
        """The windows that the test allows as shots: those of the recordings or stretches that gave this draw's."""
        alternatives = (windows for pool in self.folds[fold].pools for windows in pool)
        return np.concatenate([windows for windows in alternatives if np.isin(windows, draw.references).any()])

    def edited(self, draw: Draw, fold: int, windows: Sequence[int]) -> Draw:
        """The draw with each of `windows` made a shot or, if it is one, removed. No shot is ever tested."""
        if not len(windows):
            return draw
        if not np.isin(windows, self.pickable(draw, fold)).all():
            raise InputError("This test keeps that window apart from the shots, so it cannot become one.")
        references = np.setxor1d(draw.references, windows)
        asked = np.union1d(draw.queries, draw.references) if self.folds[fold].spare else draw.queries
        queries = np.setdiff1d(asked, references)
        if len(set(self.labels[references])) < 2 or not len(queries):
            raise InputError("A knowledge base needs shots of two classes, and a window that is left to test.")
        return Draw(references, queries)

    def _episodes(self, draws: list[Draw], chance: np.random.Generator) -> list[Draw]:
        """The same draws, cut down to `ways` classes at random. At least one of them is a class that is tested."""
        order = chance.permutation(len(self.classes))
        tested = np.isin(order, self.labels[np.concatenate([draw.queries for draw in draws])])
        kept = np.isin(self.labels, np.roll(order, -tested.argmax())[: self.ways])
        episodes = (Draw(draw.references[kept[draw.references]], draw.queries[kept[draw.queries]]) for draw in draws)
        return [episode for episode in episodes if len(episode.queries) and len(episode.references)]
