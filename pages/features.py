"""Features: the numbers that stand for a window."""

from pages.common.frame import open_lab, open_page, show_open_tab
from pages.views.boxes import boxes
from pages.views.feature_space import by_class, feature_map, feature_table, separating
from pages.views.fusion import fusion
from pages.views.multifractal import multifractal
from pages.views.stable import stable

open_page(
    "Features", "A classifier never hears a window. It gets a handful of numbers, and these are how they are made."
)
show_open_tab(
    {
        "Boxes": boxes,
        "By class": by_class,
        "Map": feature_map,
        "What separates": separating,
        "Table": feature_table,
        "Multifractal": multifractal,
        "Stable": stable,
        "Fusion": fusion,
    },
    open_lab(features=True),
    key="look",
)
