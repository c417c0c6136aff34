"""What a new server shows before its engine is ready: a record of Explore's own first screen.

The record fills the whole page while the engine is imported. If the kernels must then be compiled,
it stays in the real page, among working controls, until they are or until the visitor asks for
something else. `python -m tests.pages.first_screen` makes it, and a test compares it with the page.
"""

import json
import threading
from functools import cache
from typing import Any

import streamlit as st

from pages.parts.explore import stage
from pages.parts.runtime import compiling, scheduler, startup, url
from pages.parts.widgets import viewer
from pages.parts.widgets.containers import Container
from pages.parts.widgets.glossary import TERMS
from tremula.base.folders import DATA

FILE = DATA / "first-screen.json"

_SIDEBAR = (62, 62, 62, 40, 62, 62, 62, 62)  # The heights of its controls.
_WISH = "wish on the first screen"

_begun = threading.Lock()
_has_model, _is_warm = threading.Event(), threading.Event()


def show() -> bool:
    """Draw the record in the place of the page, if it is right for that and the page must wait."""
    if _page_can_follow() or not st.context.url or not _fits():
        return False
    # The picture goes alone at first. Anything else would slow the browser, as would the imports.
    is_drawn = stage.asked("drawn")
    with st.sidebar:
        for height in _SIDEBAR if is_drawn else _SIDEBAR[:1]:
            st.skeleton(height)
    places, tab = stage.places(), url.choice("tab", stage.TABS, stage.TABS[0])
    with places.top, st.container(height=38, border=False):
        if is_drawn:
            st.caption("The parser is starting. Its controls will follow in a moment.")
        else:
            st.space(1)
    draw_picture(places, report=not is_drawn)
    if is_drawn:
        tabs = st.tabs(stage.TABS, key="tab", on_change=url.widget("tab")["on_change"])
        draw_tab(tabs[stage.TABS.index(tab)], tab)
        _wait_for_page()
    return True


def stands_in() -> bool:
    """Whether the page, with the parameters that it has so far, should use the record."""
    if not _begun.locked() or _is_warm.is_set():
        return False
    return _fits() and url.held("tab") in ("Summary", *stage.IN_THE_BROWSER) and not _is_asked()


def sentence() -> int:
    """The recorded sentence's index."""
    return int(_record()["link"]["sentence"]) - 1


def draw_picture(places: stage.Places, report: bool = False) -> None:
    """With `report`, the viewer says when it has drawn."""
    record = _record()
    with places.drawing:
        packed = [viewer.packed(record["first"] | {"report": report})]
        words, word = len(record["first"]["sentence"]["forms"]), int(record["link"]["word"])
        stage.draw(packed, words, word, on_fix=_put_off, on_tag=lambda _: None)
    with places.sending:
        viewer.show("rest", "rest", record["rest"])


def draw_tab(panel: Container, tab: str) -> None:
    with panel:
        if tab in stage.IN_THE_BROWSER:
            viewer.panel("unshaken", tab.lower())
        elif tab == "Summary":
            with st.grid(2, min_column_width=400):
                stage.heads()
                with st.card(
                    "This sentence, against its model-labelled tree",
                    key="scores",
                    help=TERMS["model-labelled"],
                ):
                    st.html(_record()["scores"])


def wish() -> Any:
    """The arcs that the visitor asked to fix in the record, if any. They are given only once."""
    return st.session_state.pop(_WISH, None)


def _put_off(wish: Any) -> None:
    st.session_state[_WISH] = wish


def _is_asked() -> bool:
    return any(map(stage.asked, stage.REQUESTS))


def _fits() -> bool:
    link, free = _record()["link"], ("tab", "word", *stage.PARAMETERS)
    return all(name in free or link.get(name) == text for name, text in url.known().items())


def _page_can_follow() -> bool:
    """With compiled kernels, the rest of the warming is too short to be worth a further screen."""
    return _is_warm.is_set() or (_has_model.is_set() and startup.steps() > 0)


def _wait_for_page() -> None:
    if _begun.acquire(blocking=False):
        threading.Thread(target=_warm, daemon=True).start()
    with scheduler.waiting():
        while not _page_can_follow():
            _is_warm.wait(0.1)
            compiling.give_way()
    st.rerun()


def _warm() -> None:
    try:
        startup.load("pages.explore").warm_up(sentence(), _has_model.set)
    finally:  # After a fault, the page will meet it too, and show it.
        _is_warm.set()


@cache
def _record() -> dict[str, Any]:
    return json.loads(FILE.read_bytes())
