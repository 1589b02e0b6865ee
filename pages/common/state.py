"""Keeping the settings in step between the widgets, the visitor's session and the address.

Streamlit's own binding leaves defaults out of the address and spells options by their labels. A link must pin its
data set and use the names of the command line, so the settings travel as one object instead.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.common.settings import PARSERS, Settings, from_address

SELECTION_HANDLERS = "selection-handlers"  # of the charts on screen, by their keys


def current() -> Settings:
    return st.session_state["settings"]


def adopt(settings: Settings) -> None:
    """For callbacks: the run that follows shows these settings, whatever the address still says."""
    st.session_state.update(settings=settings, changed=True, refused=[])


def change(**changes: Any) -> None:
    adopt(current().with_changes(**changes))


def synchronise(default_dataset: Callable[[], str]) -> None:
    """Run before each page. Moving between pages empties the address, so then the session's settings carry on."""
    address = {name: value for name, value in st.query_params.to_dict().items() if name in PARSERS}
    st.session_state.pop(SELECTION_HANDLERS, None)  # callbacks have run by now
    settings = st.session_state.get("settings")
    changed = st.session_state.pop("changed", False)
    if settings is None or (address and not changed and address != settings.address()):
        settings, st.session_state["refused"] = from_address(address)
    if not settings.dataset:
        settings = replace(settings, dataset=default_dataset())
    st.session_state["settings"] = settings
    # Parameters that are not settings, such as the open tab, stay as they are.
    for name in address.keys() - settings.address().keys():
        del st.query_params[name]
    if changes := dict(item for item in settings.address().items() if item not in address.items()):
        st.query_params.update(changes)


def bound(name: str, shown: Any = None, *, apply: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """The arguments that tie a widget to a setting. `shown` is its value here, where that is not the setting's."""
    key, value = f"set-{name}", getattr(current(), name) if shown is None else shown
    # Set on every run, or on another page the widget would show its own default. The one just moved is spared,
    # since the visitor may be moving it still.
    if st.session_state.pop(f"moved-{name}", None) != (value,):
        st.session_state[key] = value

    def on_change() -> None:
        chosen = st.session_state[key]
        st.session_state[f"moved-{name}"] = (chosen,)
        if apply:
            apply(chosen)
        else:
            change(**{name: tuple(chosen) if isinstance(chosen, list) else chosen})

    return {"key": key, "on_change": on_change}
