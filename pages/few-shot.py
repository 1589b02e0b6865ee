"""Few-shot: what few shots cost, and what such a score is worth."""

from pages.common import state
from pages.common.frame import open_lab, open_page, show_open_tab
from pages.views.learning import class_needs, curves, grid, luck, regions_map
from pages.views.lessons import lesson, lesson_list

open_page("Few-shot", "What do few shots cost, and what is a good score worth?")
if state.current().lesson:
    lesson(open_lab(draws=True))
else:
    show_open_tab(
        {
            "Learning curves": curves,
            "Luck of the draw": luck,
            "Decision regions": regions_map,
            "Which classes need shots": class_needs,
            "Where methods break": grid,
            "Lessons": lesson_list,
        },
        open_lab(features=True, test=True, draws=True),
        key="study",
    )
