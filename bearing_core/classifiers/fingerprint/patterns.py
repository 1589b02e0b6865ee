"""The similarity of two envelope patterns, at the stretch of the order axis that suits them best."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from bearing_core.arrays import Floats
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.features.signature import IMPULSE_BANDS, ORDER_STEP, ORDERS, Signatures
from bearing_core.features.spectrum import Singles

SPEED_ERROR = 0.08  # of a stated speed; on a logarithmic axis a stretch is a shift
SPEED_RANGE = 3.3  # the largest ratio of two speeds that is tried when one is unknown
REFERENCE_ORDER = 4.0  # has weight 1


@dataclass(frozen=True, eq=False)
class PatternFit:
    """Arrays that broadcast over (query, signature)."""

    product: Singles
    query_square: Singles
    stored_square: Singles
    impulse_gap: Floats  # the root mean square difference in impulsiveness
    stretch: np.ndarray  # by which the stored pattern's orders were multiplied
    has_speed: np.ndarray  # both have, so that their orders mean the same


class StoredPatterns:
    def __init__(self, stored: Signatures, constants: Constants) -> None:
        self._weights = ((ORDERS / REFERENCE_ORDER) ** constants.order_emphasis).astype(np.float32)
        self._patterns = stored.patterns.astype(np.float32) * self._weights
        self._has_speed, self._impulsiveness = stored.has_speed, stored.impulsiveness

    def _shifted(self, ratio: float, stride: int) -> tuple[np.ndarray, Singles]:
        """The stretches up to `ratio`, and the patterns at each, as (signature, stretch, order)."""
        reach = round(np.log(ratio) / ORDER_STEP / stride) * stride
        padded = np.pad(self._patterns, ((0, 0), (reach, reach)))
        stretches = np.exp(ORDER_STEP * np.arange(reach, -reach - 1, -stride))
        return stretches, np.ascontiguousarray(sliding_window_view(padded, len(ORDERS), axis=1)[:, ::stride])

    @cached_property
    def _near(self) -> tuple[np.ndarray, Singles]:
        return self._shifted(1 + SPEED_ERROR, 1)

    @cached_property
    def _far(self) -> tuple[np.ndarray, Singles]:
        return self._shifted(SPEED_RANGE, 2)

    def fit(self, queries: Signatures) -> PatternFit:
        weighted = queries.patterns.astype(np.float32) * self._weights
        has_speed = np.outer(queries.has_speed, self._has_speed)
        product, stretch = np.zeros(has_speed.shape, dtype=np.float32), np.ones(has_speed.shape)
        for pairs, search in ((has_speed, "_near"), (~has_speed, "_far")):
            if pairs.any():
                stretches, shifted = getattr(self, search)
                products = (weighted @ shifted.reshape(-1, len(ORDERS)).T).reshape(*pairs.shape, -1)
                product[pairs], stretch[pairs] = products.max(axis=2)[pairs], stretches[products.argmax(axis=2)][pairs]
        squares = np.vecdot(weighted, weighted)[:, None], np.vecdot(self._patterns, self._patterns)
        gap = cdist(queries.impulsiveness, self._impulsiveness) / np.sqrt(IMPULSE_BANDS)
        return PatternFit(product, *squares, gap, stretch, has_speed)
