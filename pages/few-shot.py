"""Few-shot: what few shots cost, and what such a score is worth."""

from pages.common import state
from pages.common.frame import open_page, show_lab_tabs
from pages.views.few_shot.learning import class_needs, curves, grid, luck, regions_map
from pages.views.few_shot.lessons import lesson, lesson_list

ONE_METHOD = ("features", "test", "draws")

open_page("Few-shot", "What do few shots cost, and what is a good score worth?")
if state.current().lesson:
    lesson()
else:
    show_lab_tabs(
        {
            "Learning curves": (curves, ("test", "draws")),
            "Lessons": (lesson_list, ("draws",)),
            "Luck of the draw": (luck, ONE_METHOD),
            "Decision regions": (regions_map, ONE_METHOD),
            "Which classes need shots": (class_needs, ONE_METHOD),
            "Where methods break": (grid, ("draws",)),
        },
        key="study",
    )
