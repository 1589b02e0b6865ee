"""Output codes: the ±1 targets through which a few two-class machines tell many classes apart."""

import numpy as np
from scipy.spatial.distance import pdist

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.base import class_means
from bearing_core.errors import InputError


def order_classes(features: Floats, classes: Ints) -> Ints:
    """The classes in a chain with alike ones side by side: an order that comes from the data, never from names."""
    from scipy.cluster.hierarchy import leaves_list, linkage  # slow to import, and only an LS-SVM needs it

    means = class_means(features, classes)
    # Clustering settles ties and the chain's direction by the order of its rows, so that too comes from the data.
    first_windows = np.unique(classes, return_index=True)[1]
    order = np.lexsort((first_windows, *means.T))
    if len(order) == 1:
        return order
    return order[leaves_list(linkage(pdist(means[order]), "average", optimal_ordering=True))]


def output_codes(n_classes: int, coding: str) -> Floats:
    """One row of ±1 per class: ⌈log₂ n⌉ columns for "moc", in which neighbours differ by one sign, or n for "ovr"."""
    if coding == "ovr":
        return 2 * np.eye(n_classes) - 1
    if coding != "moc":
        raise InputError(f"The coding must be 'moc' or 'ovr', not {coding!r}.")
    ranks = np.arange(n_classes)[:, np.newaxis]
    bits = np.arange(max(1, (n_classes - 1).bit_length()))
    return 2.0 * ((ranks ^ ranks >> 1) >> bits & 1) - 1
