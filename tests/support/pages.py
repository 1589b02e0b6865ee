"""Running a page without a browser."""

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
    app = opened(page, **address)
    yield app
    for tab in app.tabs[1:] if page in TAB_KEYS else []:
        yield opened(page, **address, **{TAB_KEYS[page]: tab.label})


def problems(app):
    return [element.value for element in (*app.exception, *app.error)]
