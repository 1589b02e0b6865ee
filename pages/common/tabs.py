"""A page's views as tabs. Only the open view runs, and its name travels in the address.

Streamlit's own binding would name the tab instead, so a link would break when its view joined a group.
"""

from collections.abc import Callable, Mapping

import streamlit as st

View = Callable[..., None]


def show_open_tab(views: Mapping[str, View | Mapping[str, View]], *arguments: object, key: str) -> None:
    """A tab holds one view or a group of them. In the address, `key` names a view, or a tab for its first."""
    groups = {label: each if isinstance(each, Mapping) else {label: each} for label, each in views.items()}
    session, first, named = st.session_state, next(iter(groups)), st.query_params.get(key, "")
    clicked = session.pop(f"{key}-clicked", False)
    if not clicked and (key not in session or named != session.get(f"{key}-address", "")):
        label = next((label for label, group in groups.items() if named == label or named in group), first)
        session[key] = label
        session[f"view-{label}"] = named if named in groups[label] else next(iter(groups[label]))

    def click() -> None:
        session[f"{key}-clicked"] = True

    for tab, (label, group) in zip(st.tabs(list(groups), key=key, on_change=click), groups.items(), strict=True):
        if tab.open:
            with tab:
                name = _chosen(label, group, click)
                _put_in_address(key, "" if name == next(iter(groups[first])) else name)
                group[name](*arguments)


def _chosen(label: str, group: Mapping[str, View], on_change: Callable[[], None]) -> str:
    name = next(iter(group))
    if len(group) == 1:
        return name
    return st.segmented_control(
        "View",
        group,
        default=name,
        required=True,
        label_visibility="collapsed",
        key=f"view-{label}",
        on_change=on_change,
    )


def _put_in_address(key: str, name: str) -> None:
    st.session_state[f"{key}-address"] = name
    if not name:
        st.query_params.pop(key, None)
    elif st.query_params.get(key) != name:
        st.query_params[key] = name
