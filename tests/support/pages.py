"""Running a page without a browser."""

import json
from pathlib import Path

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[2]
TAB_KEYS = {
    "datasets": "browse",
    "features": "look",
    "knowledge-base": "inside",
    "compare": "show",
    "few-shot": "study",
}


def opened(page, **address):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=300).switch_page(f"pages/{page or 'start'}.py")
    app.query_params.update({name: str(value) for name, value in address.items()})
    return app.run()


def every_tab(page, **address):
    """Every view of a page: each tab, and each view within a tab that has several."""
    first = opened(page, **address)
    for number, tab in enumerate(first.tabs if page in TAB_KEYS and first.tabs else [None]):
        named = {TAB_KEYS[page]: tab.label} if number else {}
        yield (app := opened(page, **address, **named) if number else first)
        for group in (group for group in app.get("button_group") if str(group.key).startswith("view-")):
            for view in group.options[1:]:
                yield opened(page, **address, **{TAB_KEYS[page]: view})


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def problems(app):
    return [element.value for element in (*app.exception, *app.error)]
