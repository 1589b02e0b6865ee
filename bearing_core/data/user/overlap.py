"""Finding recordings that share samples: copies and excerpts, also at another gain or offset, or rounded.

Whether each sample rises or falls survives all of those, so 64 such steps make a word. Two recordings that overlap
hold an end of one of them in common, and so the words at each end are looked up among the words of all the others.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from bearing_core.arrays import Floats

WORD = 64
END = 512  # samples at each end whose words are looked up
COMPARED = 16_384
SAME = 0.9999  # correlation; separate recordings of even a very steady machine differ by their noise
TRIES = 4  # per pair: a word that recurs more often is a steady tone or silence


def _words(steps: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(np.ascontiguousarray(steps).ravel()).view(np.uint64)


def _rises(samples: Floats) -> NDArray[np.bool_]:
    return samples[1:] > samples[:-1]


def _end_words(samples: Floats) -> Iterator[tuple[int, int]]:
    for start in {0, max(0, len(samples) - END)} if len(samples) > WORD else ():
        words = _words(sliding_window_view(_rises(samples[start : start + END]), WORD))
        yield from zip(words.tolist(), range(start, start + len(words)), strict=True)


def _same(first: Floats, second: Floats, lag: int) -> bool:
    """Whether `first[i + lag]` is `second[i]`, but for gain and offset."""
    first, second = first[max(lag, 0) :], second[max(-lag, 0) :]
    count = min(len(first), len(second))
    one, other = (samples[: count : max(1, count // COMPARED)] for samples in (first, second))
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(one, other)[0, 1] > SAME)


def overlapping(signals: Sequence[Floats], *, only_with: int | None = None) -> set[tuple[int, int]]:
    """The pairs of positions, lower first, of signals that share samples. `only_with` searches just that one."""
    ends = defaultdict(list)
    for number, samples in enumerate(signals):
        for word, start in dict(_end_words(samples)).items():
            ends[word].append((number, start))
    known = np.sort(np.array([word for word, places in ends.items() if word], dtype=np.uint64))
    pairs: set[tuple[int, int]] = set()
    for number, samples in enumerate(signals):
        if only_with not in (None, number) or not len(known):
            continue
        words = _words(_rises(samples)[: (len(samples) - 1) // WORD * WORD])
        hits = np.flatnonzero(known[np.searchsorted(known, words) % len(known)] == words)
        tried: defaultdict[int, set[int]] = defaultdict(set)
        for place in hits[np.unique(words[hits], return_index=True)[1]].tolist():
            for other, start in ends[int(words[place])]:
                pair, lag = (min(number, other), max(number, other)), place * WORD - start
                if other != number and pair not in pairs and lag not in tried[other] and len(tried[other]) < TRIES:
                    tried[other].add(lag)
                    if _same(samples, signals[other], lag):
                        pairs.add(pair)
    return pairs
