"""What only the visitor's browser can do: hold their secret, report files it turned away, and wait for an edit."""

import re
import secrets
from pathlib import Path
from typing import Any

import streamlit as st

from bearing_core.data.user.archive import LONGEST_NAME, MAX_FILES
from bearing_core.wording import printable
from pages.uploads import store
from pages.uploads.cleanup import close_when_abandoned

COOKIE = "bearing_lab_visitor"
HIDDEN = """[class*="st-key-script-"],
div:has(> .st-key-script-heartbeat) { display: none; }"""
HEARTBEAT_SECONDS = 60


def secret() -> str:
    """What this browser's work is kept under. It travels in a cookie, and never in an address."""
    if "secret" not in st.session_state:
        sent = str(st.context.cookies.get(COOKIE))
        st.session_state["secret"] = sent if re.fullmatch("[0-9a-f]{64}", sent) else secrets.token_hex(32)
    return st.session_state["secret"]


def stay_known() -> None:
    """Run before each page. An open page counts as a visitor who is still here, and redraws itself on reconnecting."""
    _script("cookie", {"name": COOKIE, "value": secret()})

    @st.fragment(run_every=min(HEARTBEAT_SECONDS, store.keep_seconds() / 10))
    def heartbeat() -> None:
        close_when_abandoned()
        store.touch(secret())

    with st.container(key="script-heartbeat"):
        heartbeat()


def rejected_files(box: str) -> dict[str, str]:
    """The files that the uploader in the container `box` has newly turned away, each with a sentence."""
    report = _script("rejected", box, key=box, on_report_change=lambda: None).get("report")
    if not report or st.session_state.get(f"{box}-reported") == report["at"]:
        return {}
    st.session_state[f"{box}-reported"] = report["at"]
    files = ([printable(str(text)[-LONGEST_NAME:]) for text in file] for file in report["files"][:MAX_FILES])
    return {name: f"{name} was not uploaded. {reason}" for name, reason in files}


def keep_presses_fresh() -> None:
    """Run after the last button of a page, so that none of them acts on what the visitor has since changed."""
    _script("presses", st.session_state.get("script-presses", {}).get("press"), on_press_change=lambda: None)


def _script(name: str, data: object, *, key: str = "", **callbacks: Any) -> Any:
    code = (Path(__file__).parent / "scripts" / f"{name}.js").read_text("utf-8")
    mount = st.components.v2.component(name, js=code, css=HIDDEN, isolate_styles=False)
    return mount(key=f"script-{key or name}", data=data, **callbacks)
