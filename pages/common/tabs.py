"""A page's views as tabs. Only the open view runs, and which one that is travels in the address."""

from collections.abc import Callable, Mapping

import streamlit as st

View = Callable[..., None]
VIEW = "view"


def show_open_tab(views: Mapping[str, View | Mapping[str, View]], *arguments: object, key: str) -> None:
    """A tab holds one view or a group of them. In an address, `key` may name either a tab or a view within one."""
    named = st.query_params.get(key)
    for label, group in views.items():
        if isinstance(group, Mapping) and named in group:
            st.query_params.update({key: label, VIEW: named})
            st.rerun()
    for tab, view in zip(st.tabs(list(views), key=key, bind="query-params"), views.values(), strict=True):
        if tab.open:
            with tab:
                (_chosen(view) if isinstance(view, Mapping) else view)(*arguments)


def _chosen(group: Mapping[str, View]) -> View:
    first = next(iter(group))
    label = st.segmented_control(
        "View", group, default=first, required=True, label_visibility="collapsed", key=VIEW, bind="query-params"
    )
    return group[label]
