"""Output codes: the ±1 targets through which a few two-class machines tell many classes apart."""

import numpy as np
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.base import class_means
from bearing_core.errors import InputError


def order_classes(features: Floats, classes: Ints) -> Ints:
    """The classes in a chain with alike ones side by side: an order that comes from the data, never from names.

    Each class starts as a chain of its own, and the two nearest ends are joined until one chain is left.
    """
    means = class_means(features, classes)
    # Ties and the chain's direction are settled by the order of the rows, so that too comes from the data.
    first_windows = np.unique(classes, return_index=True)[1]
    order = np.lexsort((first_windows, *means.T))
    by_end = {place: [place] for place in range(len(order))}
    for pair in np.argsort(cdist(means[order], means[order]), axis=None, kind="stable").tolist():
        left, right = divmod(pair, len(order))
        if left in by_end and right in by_end and by_end[left] is not by_end[right]:
            before, after = by_end.pop(left), by_end.pop(right)
            chain = (before if before[-1] == left else before[::-1]) + (after if after[0] == right else after[::-1])
            by_end[chain[0]] = by_end[chain[-1]] = chain
    chain = by_end.popitem()[1]
    return order[min(chain, chain[::-1])]


def output_codes(n_classes: int, coding: str) -> Floats:
    """One row of ±1 per class: ⌈log₂ n⌉ columns for "moc", in which neighbours differ by one sign, or n for "ovr"."""
    if coding == "ovr":
        return 2 * np.eye(n_classes) - 1
    if coding != "moc":
        raise InputError(f"The coding must be 'moc' or 'ovr', not {coding!r}.")
    ranks = np.arange(n_classes)[:, np.newaxis]
    bits = np.arange(max(1, (n_classes - 1).bit_length()))
    return 2.0 * ((ranks ^ ranks >> 1) >> bits & 1) - 1
