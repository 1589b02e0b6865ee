"""Standardising the few shots of a draw. scikit-learn's scaler does the same, but its checks outlast most fits."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from bearing_core.arrays import Floats
from bearing_core.features.base import checked_features


class Standardiser(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Each feature less its mean, over its standard deviation. One that varies only by rounding is just centred."""

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        features = checked_features(self, X, reset=True)
        self.mean_, spread = features.mean(axis=0), features.std(axis=0)
        self.scale_ = np.where(spread > len(features) * np.finfo(float).eps * np.abs(self.mean_), spread, 1)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        return (checked_features(self, X, reset=False) - self.mean_) / self.scale_
