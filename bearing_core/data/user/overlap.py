"""Finding recordings that share samples: copies and excerpts, also at another gain or offset, or rounded.

Whether each sample rises or falls survives all of those, so 64 such steps make a word. Two recordings that overlap
hold an end of one of them in common, and so the words at each end are looked up among the words of all the others.
"""

from collections import defaultdict
from collections.abc import Container, Sequence

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats

WORD = 64
END = 512  # samples at each end whose words are looked up
COMPARED = 16_384
SAME = 0.9999  # correlation; separate recordings of even a very steady machine differ by their noise
TRIES = 4  # per pair: a word that recurs more often is a steady tone or silence


def _words(steps: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(steps).view(">u8").astype(np.uint64)


def _rises(samples: Floats) -> NDArray[np.bool_]:
    return samples[1:] > samples[:-1]


def _end_words(signals: Sequence[Floats]) -> tuple[NDArray[np.uint64], NDArray[np.int32], NDArray[np.int32]]:
    """Every word at an end of a signal, in order of value, with that signal's number and the word's first sample."""
    ends = [(number, at) for number, each in enumerate(signals) for at in {0, max(0, len(each) - END)}]
    words, lengths = np.zeros((len(ends), END), np.uint64), np.zeros((len(ends), 1), np.intp)
    for row, (number, start) in enumerate(ends):
        rises = _rises(signals[number][start : start + END])
        words[row, : len(rises)], lengths[row] = rises, len(rises)
    for length in (1, 2, 4, 8, 16, 32):  # two words side by side make one of twice the length
        words = words[:, :-length] << np.uint64(length) | words[:, length:]
    rows, places = np.nonzero((words > 0) & (np.arange(words.shape[1]) + WORD <= lengths))  # silence is no evidence
    order = np.argsort(found := words[rows, places])
    numbers, starts = np.array(ends, np.intp).reshape(-1, 2)[rows[order]].T
    return found[order], numbers.astype(np.int32), (starts + places[order]).astype(np.int32)


def _same(first: Floats, second: Floats, lag: int) -> bool:
    """Whether `first[i + lag]` is `second[i]`, but for gain and offset."""
    first, second = first[max(lag, 0) :], second[max(-lag, 0) :]
    count = min(len(first), len(second))
    one, other = (samples[: count : max(1, count // COMPARED)] for samples in (first, second))
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(one, other)[0, 1] > SAME)


class Ends:
    """The ends of some signals, indexed once, so that a search costs the same however many there are."""

    def __init__(self, signals: Sequence[Floats]) -> None:
        self._signals = signals
        self._known, self._owners, self._starts = _end_words(signals)

    def held_by(self, samples: Floats, *, besides: Container[int] = ()) -> set[int]:
        """The positions of the signals of which `samples` holds an end."""
        known, held = self._known, set[int]()
        if not len(known):
            return held
        words = _words(_rises(samples)[: (len(samples) - 1) // WORD * WORD])
        hits = np.flatnonzero(known[np.searchsorted(known, words) % len(known)] == words)
        tried: defaultdict[int, set[int]] = defaultdict(set)
        for place in hits[np.unique(words[hits], return_index=True)[1]].tolist():
            alike = slice(np.searchsorted(known, words[place]), np.searchsorted(known, words[place], "right"))
            starts = dict(zip(self._owners[alike].tolist(), self._starts[alike].tolist(), strict=True))
            for other, start in starts.items():
                lag, lags = place * WORD - start, tried[other]
                if other not in besides and other not in held and lag not in lags and len(lags) < TRIES:
                    lags.add(lag)
                    if _same(samples, self._signals[other], lag):
                        held.add(other)
        return held


def overlapping(signals: Sequence[Floats]) -> set[tuple[int, int]]:
    """The pairs of positions, lower first, of signals that share samples."""
    ends = Ends(signals)
    return {
        (min(number, other), max(number, other))
        for number, samples in enumerate(signals)
        for other in ends.held_by(samples, besides=(number,))
    }
