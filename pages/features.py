"""Features: the numbers that stand for a window."""

from pages.common.frame import open_page, show_lab_tabs
from pages.views.features.boxes import boxes
from pages.views.features.fusion import fusion
from pages.views.features.multifractal import multifractal
from pages.views.features.space import by_class, feature_map, feature_table, separating, spectra
from pages.views.features.stable import stable

open_page(
    "Features", "A classifier does not see the signal itself, only a few numbers computed from it, called features."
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
