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
LOWEST_RACE_ORDER = 2.3  # that of six balls; below it lie the lines that any shaft has, at once and twice its speed


@dataclass(frozen=True, eq=False)
class PatternFit:
    """Arrays that broadcast over (query, signature)."""

    product: Singles
    query_square: Singles
    stored_square: Singles
    impulse_gap: Floats  # the root mean square difference in impulsiveness
    turns: Floats  # of the shorter of the two
    stretch: np.ndarray  # by which the stored pattern's orders were multiplied
    has_speed: np.ndarray  # both have, so that their orders mean the same


class StoredPatterns:
    def __init__(self, stored: Signatures, constants: Constants) -> None:
        emphasis = (ORDERS / REFERENCE_ORDER) ** constants.order_emphasis
        self._weights = np.array([emphasis, emphasis / (1 + (LOWEST_RACE_ORDER / ORDERS) ** 6)], dtype=np.float32)
        self._patterns = self._weighted(stored)
        self._has_speed, self._impulsiveness, self._turns = stored.has_speed, stored.impulsiveness, stored.turns
        self._slow_weight = np.float32(constants.slow_weight)
        self._slow = stored.slow.astype(np.float32) * self._slow_weight

    def _weighted(self, signatures: Signatures) -> Singles:
        """The shaft's own lines are faded out only where the speed says where they are."""
        return signatures.patterns.astype(np.float32) * self._weights[signatures.has_speed.astype(np.intp)]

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
        weighted = self._weighted(queries)
        has_speed = np.outer(queries.has_speed, self._has_speed)
        product, stretch = np.zeros(has_speed.shape, dtype=np.float32), np.ones(has_speed.shape)
        for pairs, search in ((has_speed, "_near"), (~has_speed, "_far")):
            if pairs.any():
                stretches, shifted = getattr(self, search)
                products = (weighted @ shifted.reshape(-1, len(ORDERS)).T).reshape(*pairs.shape, -1)
                product[pairs], stretch[pairs] = products.max(axis=2)[pairs], stretches[products.argmax(axis=2)][pairs]
        slow = queries.slow.astype(np.float32)[:, None] * self._slow_weight  # one more point, which no stretch moves
        product += slow * self._slow
        query_square = np.vecdot(weighted, weighted)[:, None] + slow**2
        squares = query_square, np.vecdot(self._patterns, self._patterns) + self._slow**2
        gap = cdist(queries.impulsiveness, self._impulsiveness) / np.sqrt(IMPULSE_BANDS)
        return PatternFit(product, *squares, gap, np.minimum.outer(queries.turns, self._turns), stretch, has_speed)
