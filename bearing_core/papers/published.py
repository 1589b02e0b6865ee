"""Figures as the papers publish them. Nothing here is a result of this project."""

from bearing_core.evaluation.scores import Cell
from bearing_core.models import Method

# First paper, Tables 2 and 3: one randomly chosen window of each class.
PUBLISHED_DIMENSIONS = {
    "Healthy": 1.5718,
    "Inner 7 mil": 1.6173,
    "Ball 7 mil": 1.7511,
    "Outer 7 mil": 1.6000,
    "Inner 14 mil": 1.5795,
    "Inner 21 mil": 1.6356,
    "Inner 28 mil": 1.6491,
}

# First paper, Tables 4 to 8: per cent right for its labels 1 to 11, each from one draw. The percentages agree with
# the printed totals, where some of the printed error counts do not.
PUBLISHED_FIRST: dict[Cell, tuple[float, ...]] = {
    (Method.of("box-traditional", "gra"), 10): (55, 80, 50, 55, 65, 45, 22.5, 20, 45, 22.5, 60),
    (Method.of("box", "gra"), 10): (100, 100, 90, 100, 100, 90, 100, 90, 100, 100, 90),
    (Method.of("box", "agra"), 10): (100, 100, 92.5, 100, 100, 95, 100, 90, 100, 100, 92.5),
    (Method.of("box", "svm"), 10): (100, 100, 100, 100, 100, 100, 100, 82.5, 82.5, 100, 67.5),
    (Method.of("box", "bp"), 10): (100, 100, 0, 100, 100, 0, 0, 0, 0, 100, 100),
    (Method.of("box", "gra"), 1): (100, 100, 55, 100, 100, 95, 92.5, 85, 97.5, 92.5, 67.5),
    (Method.of("box", "agra"), 1): (100, 100, 72.5, 100, 100, 95, 92.5, 87.5, 97.5, 95, 72.5),
    (Method.of("box", "svm"), 1): (100, 100, 30, 100, 100, 50, 90, 100, 60, 40, 60),
    (Method.of("box", "bp"), 1): (10, 70, 20, 80, 60, 0, 0, 60, 60, 70, 30),
}

# Second paper, section 4.5: one mistake in 70, in the fourth state, and five components. Our copy has no tables.
PUBLISHED_SECOND: dict[Cell, tuple[float, ...]] = {
    (Method.of("fusion", "pso-lssvm"), 10): (100, 100, 100, 90, 100, 100, 100),
}
PUBLISHED_COMPONENTS = 5
