"""Features: the numbers that stand for a window."""

from pages.common.frame import lab_views, open_page
from pages.common.tabs import show_open_tab
from pages.views.features.boxes import boxes
from pages.views.features.fusion import fusion
from pages.views.features.multifractal import multifractal
from pages.views.features.signature import spectra
from pages.views.features.simple import loudness_and_spikiness
from pages.views.features.space import by_class, feature_map, feature_table, separating
from pages.views.features.stable import stable

open_page(
    "Features", "A classifier does not see the signal itself, only a few numbers computed from it, called features."
)
heeding = lab_views()
show_open_tab(
    {
        "Loudness and spikiness": heeding(loudness_and_spikiness),
        "Spectrum": heeding(spectra),
        "Boxes": heeding(boxes),
        "Multifractal and stable": {
            "Multifractal": heeding(multifractal),
            "Stable": heeding(stable),
            "Fusion": heeding(fusion),
        },
        "Any features, by class": {
            "By class": heeding(by_class, "features"),
            "Map": heeding(feature_map, "features"),
            "What separates": heeding(separating, "features"),
            "Table": heeding(feature_table, "features"),
        },
    },
    key="look",
)
