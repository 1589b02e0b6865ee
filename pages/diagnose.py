"""Diagnose: name the fault in a visitor's own recordings."""

from pages.common.frame import open_page
from pages.common.tabs import show_open_tab
from pages.uploads.widgets import footer
from pages.views.diagnose.build import BUILD_TAB, DIAGNOSE_TAB, TAB, build
from pages.views.diagnose.steps import diagnose

open_page(
    "Diagnose your recordings",
    "Match a recording against labelled examples, look for a damaged part's impacts in its envelope spectrum, or both.",
)
show_open_tab({DIAGNOSE_TAB: diagnose, BUILD_TAB: build}, key=TAB)
footer()
