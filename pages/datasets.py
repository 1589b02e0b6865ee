"""Datasets: look at recordings, listen to them, and get more."""

from pages.common.frame import open_lab, open_page
from pages.common.tabs import show_open_tab
from pages.uploads.labelled import own_data
from pages.views.datasets.catalogue import catalogue, classes
from pages.views.datasets.recordings import VIEWS

open_page("Datasets", "Look at the vibration of healthy and damaged bearings, and listen to it.")
show_open_tab(
    {"Recordings": VIEWS, "Classes": classes, "Catalogue": catalogue, "Add your own": lambda _: own_data()},
    open_lab(),
    key="browse",
)
