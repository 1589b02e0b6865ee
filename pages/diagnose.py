"""Diagnose: name the fault in a visitor's own recordings."""

from pages.common.frame import open_page
from pages.common.tabs import show_open_tab
from pages.uploads.widgets import footer
from pages.views.diagnose.build import BUILD_TAB, DIAGNOSE_TAB, TAB, TREND_TAB, build
from pages.views.diagnose.steps import diagnose
from pages.views.diagnose.trend.view import trend

open_page(
    "Diagnose your recordings",
    "Name a recording's fault from labelled examples or from its impacts, or follow a healthy machine as it changes.",
)
show_open_tab({DIAGNOSE_TAB: diagnose, BUILD_TAB: build, TREND_TAB: trend}, key=TAB)
footer()
