"""The parts of Start that run in the browser. Their code travels with the page, so nothing else is fetched."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

WEB = Path(__file__).parent / "web"


@cache
def _text(*names: str) -> str:
    return "\n".join((WEB / name).read_text("utf-8") for name in names)


def mount(name: str, data: object, *, key: str, **callbacks: Any) -> None:
    component = st.components.v2.component(
        name, html=_text(f"{name}.html"), css=_text("shared.css", f"{name}.css"), js=_text("shared.js", f"{name}.js")
    )
    component(key=key, data=data, **callbacks)
