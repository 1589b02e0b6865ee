"""Datasets: look at recordings, listen to them, and get more."""

from pages.common.frame import open_lab, open_page, show_open_tab
from pages.uploads.labelled import own_data
from pages.views.datasets.catalogue import catalogue, classes
from pages.views.datasets.recordings import recordings

open_page(
    "Datasets", "Look at a recording and listen to it. A fault is a train of impacts, and their rate tells where it is."
)
show_open_tab(
    {"Recordings": recordings, "Classes": classes, "Catalogue": catalogue, "Add your own": lambda _: own_data()},
    open_lab(),
    key="browse",
)
