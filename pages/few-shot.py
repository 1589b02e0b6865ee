"""Few-shot: what few shots cost, and what such a score is worth."""

from pages.common import state
from pages.common.frame import lab_views, open_page
from pages.common.tabs import show_open_tab
from pages.views.few_shot.learning import class_needs, curves, grid, luck, regions_map
from pages.views.few_shot.lessons import lesson, lesson_list

ONE_METHOD = ("features", "test", "draws")

open_page("Few-shot", "How many labelled windows does a method need, and when can its score be trusted?")
if state.current().lesson:
    lesson()
else:
    heeding = lab_views()
    show_open_tab(
        {
            "How many shots?": {
                "Learning curves": heeding(curves, "methods", "test", "draws"),
                "Which classes need shots": heeding(class_needs, *ONE_METHOD),
            },
            "Lessons": heeding(lesson_list, "draws"),
            "Luck of the draw": heeding(luck, *ONE_METHOD),
            "Decision regions": heeding(regions_map, *ONE_METHOD),
            "Where methods break": heeding(grid, "methods", "draws"),
        },
        key="study",
    )
