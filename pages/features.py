"""Features: the numbers that stand for a window."""

from pages.common.frame import open_page, show_lab_tabs
from pages.views.features.boxes import boxes
from pages.views.features.fusion import fusion
from pages.views.features.multifractal import multifractal
from pages.views.features.space import by_class, feature_map, feature_table, separating, spectra
from pages.views.features.stable import stable

open_page(
    "Features", "A classifier never hears a window. It gets a handful of numbers, and these are how they are made."
)
show_lab_tabs(
    {
        "Boxes": (boxes, ()),
        "By class": (by_class, ("features",)),
        "Map": (feature_map, ("features",)),
        "What separates": (separating, ("features",)),
        "Table": (feature_table, ("features",)),
        "Multifractal": (multifractal, ()),
        "Stable": (stable, ()),
        "Fusion": (fusion, ()),
        "Spectrum": (spectra, ()),
    },
    key="look",
)
