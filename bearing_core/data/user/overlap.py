"""Finding recordings that share samples: copies and excerpts, also at another gain or offset, or rounded.

Whether each sample rises or falls survives all of those, so 64 such steps make a word. Two recordings that overlap
hold an end of one of them in common, and so the words at each end are looked up among the words of all the others.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bearing_core.arrays import Floats, Ints

WORD = 64
END = 512  # samples at each end whose words are looked up
COMPARED = 16_384
SAME = 0.9999  # correlation; separate recordings of even a very steady machine differ by their noise
TRIES = 4  # per pair: a word that recurs more often is a steady tone or silence


def _words(steps: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(steps).view(">u8").astype(np.uint64)


def _rises(samples: Floats) -> NDArray[np.bool_]:
    return samples[1:] > samples[:-1]


def _end_words(signals: Sequence[Floats]) -> tuple[NDArray[np.uint64], Ints, Ints]:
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
    return found[order], numbers, starts + places[order]


def _same(first: Floats, second: Floats, lag: int) -> bool:
    """Whether `first[i + lag]` is `second[i]`, but for gain and offset."""
    first, second = first[max(lag, 0) :], second[max(-lag, 0) :]
    count = min(len(first), len(second))
    one, other = (samples[: count : max(1, count // COMPARED)] for samples in (first, second))
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(one, other)[0, 1] > SAME)


def overlapping(signals: Sequence[Floats], *, only_with: int | None = None) -> set[tuple[int, int]]:
    """The pairs of positions, lower first, of signals that share samples. `only_with` searches just that one."""
    known, owners, starts = _end_words(signals)
    pairs: set[tuple[int, int]] = set()
    for number, samples in enumerate(signals):
        if only_with not in (None, number) or not len(known):
            continue
        words = _words(_rises(samples)[: (len(samples) - 1) // WORD * WORD])
        hits = np.flatnonzero(known[np.searchsorted(known, words) % len(known)] == words)
        tried: defaultdict[int, set[int]] = defaultdict(set)
        for place in hits[np.unique(words[hits], return_index=True)[1]].tolist():
            alike = slice(np.searchsorted(known, words[place]), np.searchsorted(known, words[place], "right"))
            for other, start in dict(zip(owners[alike].tolist(), starts[alike].tolist(), strict=True)).items():
                pair, lag = (min(number, other), max(number, other)), place * WORD - start
                if other != number and pair not in pairs and lag not in tried[other] and len(tried[other]) < TRIES:
                    tried[other].add(lag)
                    if _same(samples, signals[other], lag):
                        pairs.add(pair)
    return pairs
