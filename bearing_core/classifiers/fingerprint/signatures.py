"""What the recommended method stores: each class's mean spectrum, and one per operating condition among its shots."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from bearing_core.arrays import Floats, Ints
from bearing_core.classifiers.fingerprint.adapt import noise_strain
from bearing_core.classifiers.fingerprint.bands import bands_of, log_levels
from bearing_core.classifiers.fingerprint.beat import at_every_speed
from bearing_core.features.spectrum import Singles, Spectra

# Shots that differ by more than this, beyond chance, were taken under different conditions and are not averaged.
SAME_CONDITION_DB = 2.0
MOST_CONDITIONS = 6


@dataclass(frozen=True, eq=False)
class Signatures:
    """`scatter` in `spectra` is what averaging has left. `owners` are the signatures' classes, in rising order."""

    spectra: Spectra
    owners: Ints
    shares: Floats  # of their class's shots

    @classmethod
    def pool(cls, shots: Spectra, classes: Ints) -> "Signatures":
        """A constant window says nothing about its class, so it counts only if the class has no other shot."""
        groups = []
        for number in range(classes.max() + 1):
            members = np.flatnonzero(classes == number)
            if (live := shots.scatter[members] > 0).any():
                members = members[live]
            conditions = _conditions(shots.levelled[members], shots.scatter[members[0]])
            groups.append(members)  # the mean of them all stands for the conditions in between
            if conditions.any():
                groups += [members[conditions == condition] for condition in range(conditions.max() + 1)]
        weights = np.zeros((len(groups), len(classes)))
        for row, group in zip(weights, groups, strict=True):
            row[group] = 1 / len(group)
        means = replace(
            Spectra(*(weights @ field for field in vars(shots).values())), scatter=weights**2 @ shots.scatter
        )
        owners = classes[[group[0] for group in groups]]
        return cls(means, owners, np.array([len(group) for group in groups]) / np.bincount(classes)[owners])

    @cached_property
    def line_moves(self) -> Singles:
        """(signature, speed change, band): what moving its lines adds to a signature."""
        levels = log_levels(self.spectra.levelled)
        return np.ascontiguousarray((levels @ bands_of(levels.shape[1]).line_moves).swapaxes(0, 1))

    @cached_property
    def beats(self) -> Singles:
        return at_every_speed(self.spectra.beat)

    @cached_property
    def noise_strain(self) -> Singles:
        return noise_strain(self.spectra)

    def by_class(self, costs: Floats) -> Floats:
        """From (n_signatures, n_queries) to (n_classes, n_queries): a class is as close as its closest signature."""
        return np.minimum.reduceat(costs, np.flatnonzero(np.diff(self.owners, prepend=-1)))


def _conditions(levels: Floats, scatter: float) -> Ints:
    """Numbers each shot's condition from 0."""
    shapes = (levels - levels.mean(axis=1, keepdims=True)) / np.sqrt(levels.shape[1])
    apart = np.sqrt(SAME_CONDITION_DB**2 + 2 * scatter)
    if np.linalg.norm(shapes - shapes.mean(axis=0), axis=1).max() < apart / 2:
        return np.zeros(len(levels), dtype=np.intp)
    tree = linkage(shapes, "average")
    cut = max(apart, tree[-MOST_CONDITIONS, 2]) if len(tree) >= MOST_CONDITIONS else apart
    return fcluster(tree, cut, "distance") - 1
