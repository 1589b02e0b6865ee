"""The similarity of two envelope patterns, at the stretch of the order axis that suits them best."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial.distance import cdist

from bearing_core.arrays import Bools, Floats, Rows
from bearing_core.classifiers.fingerprint.constants import Constants
from bearing_core.features.impacts import IMPULSE_BANDS
from bearing_core.features.signature import ORDER_STEP, ORDERS, Signatures
from bearing_core.features.spectrum import Singles
from bearing_core.memo import cached_property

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
    ringing: Floats  # the cosine between what their impacts ring
    turns: Floats  # of the shorter of the two
    has_speed: np.ndarray  # both have, so that their orders mean the same


@dataclass(frozen=True, eq=False)
class Patterns(Rows):
    """The patterns of signatures, weighted for comparison."""

    lines: Singles
    slow: Singles  # one more point, which no stretch moves
    square: Singles
    impulsiveness: Floats
    ringing: Floats  # unit vectors
    turns: Floats
    has_speed: Bools

    @classmethod
    def of(cls, signatures: Signatures, constants: Constants) -> "Patterns":
        emphasis = (ORDERS / REFERENCE_ORDER) ** constants.order_emphasis
        # The shaft's own lines are faded out only where the speed says where they are.
        weights = np.array([emphasis, emphasis / (1 + (LOWEST_RACE_ORDER / ORDERS) ** 6)], dtype=np.float32)
        lines = signatures.patterns.astype(np.float32) * weights[signatures.has_speed.astype(np.intp)]
        slow = (constants.slow_weight * signatures.slow).astype(np.float32)
        square = np.vecdot(lines, lines) + slow**2
        ringing = signatures.ringing / np.sqrt(np.vecdot(signatures.ringing, signatures.ringing) + 1e-6)[:, None]
        return cls(lines, slow, square, signatures.impulsiveness, ringing, signatures.turns, signatures.has_speed)


class StoredPatterns:
    def __init__(self, stored: Patterns) -> None:
        self._stored = stored

    def _shifted(self, ratio: float, stride: int) -> tuple[np.ndarray, Singles]:
        """The stretches up to `ratio`, and the patterns at each, as (stretch, signature, order)."""
        reach = round(np.log(ratio) / ORDER_STEP / stride) * stride
        shifted = sliding_window_view(np.pad(self._stored.lines, ((0, 0), (reach, reach))), len(ORDERS), axis=1)
        stretches = np.exp(ORDER_STEP * np.arange(reach, -reach - 1, -stride))
        return stretches, np.ascontiguousarray(shifted[:, ::stride].swapaxes(0, 1))

    @cached_property
    def _near(self) -> tuple[np.ndarray, Singles]:
        return self._shifted(1 + SPEED_ERROR, 1)

    @cached_property
    def _far(self) -> tuple[np.ndarray, Singles]:
        return self._shifted(SPEED_RANGE, 2)

    def stretches(self, query: Patterns) -> Floats:
        """By what each stored pattern's orders are multiplied to fit one query."""
        near, far = (by[(shifted @ query.lines[0]).argmax(axis=0)] for by, shifted in (self._near, self._far))
        return np.where(query.has_speed & self._stored.has_speed, near, far)

    def fit(self, queries: Patterns) -> PatternFit:
        stored = self._stored
        has_speed, product = np.outer(queries.has_speed, stored.has_speed), np.outer(queries.slow, stored.slow)
        for pairs, search in ((has_speed, "_near"), (~has_speed, "_far")):
            if pairs.any():
                _, shifted = getattr(self, search)
                products = (shifted.reshape(-1, len(ORDERS)) @ queries.lines.T).reshape(*shifted.shape[:2], -1)
                product += products.max(axis=0).T * pairs
        gap = cdist(queries.impulsiveness, stored.impulsiveness) / np.sqrt(IMPULSE_BANDS)
        ringing, turns = queries.ringing @ stored.ringing.T, np.minimum.outer(queries.turns, stored.turns)
        return PatternFit(product, queries.square[:, None], stored.square, gap, ringing, turns, has_speed)
