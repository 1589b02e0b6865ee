"""Output codes: the ±1 targets through which a few two-class machines tell many classes apart."""

import numpy as np

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.base import class_means
from bearing_core.errors import InputError


def order_classes(features: Floats, classes: Ints) -> Ints:
    """The classes along the main axis of their means: an order that comes from the data, never from their names."""
    means = class_means(features, classes)
    first_windows = np.unique(classes, return_index=True)[1]
    order = np.lexsort((first_windows, *means.T))
    centred = means[order] - means[order].mean(axis=0)
    axis = np.linalg.svd(centred, full_matrices=False).Vh[0]
    # The sign of a singular vector is arbitrary, and differs between linear algebra libraries.
    axis *= np.sign(axis[np.abs(axis).argmax()])
    return order[np.argsort(centred @ axis, kind="stable")]


def output_codes(n_classes: int, coding: str) -> Floats:
    """One row of ±1 per class: ⌈log₂ n⌉ columns for "moc", in which neighbours differ by one sign, or n for "ovr"."""
    if coding == "ovr":
        return 2 * np.eye(n_classes) - 1
    if coding != "moc":
        raise InputError(f"The coding must be 'moc' or 'ovr', not {coding!r}.")
    ranks = np.arange(n_classes)[:, np.newaxis]
    bits = np.arange(max(1, (n_classes - 1).bit_length()))
    return 2.0 * ((ranks ^ ranks >> 1) >> bits & 1) - 1
