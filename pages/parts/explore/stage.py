"""Explore's layout, and its viewer's talk with the server. Neither needs the engine.

The visitor's choices in the viewer stay in the browser, which writes them into the URL. The server
only gives orders: those of a link, or the word to start on in a new sentence. Fixed arcs are the
exception, and are kept by `fixing`.
"""

import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.runtime import url
from pages.parts.widgets import viewer
from pages.parts.widgets.containers import Container

TABS = ("Summary", "Readings", "Trees", "Samples", "Heatmaps", "Corpus")
IN_THE_BROWSER = ("Readings", "Samples")
"""The tabs that the viewer fills by itself."""

_ABOUT_THE_LIST = ("sample", "reading")
PARAMETERS = ("list", "relations", "shake", *_ABOUT_THE_LIST)
REQUESTS = ("steps", "save", "labels")

_KEY, _ORDER, _ANSWER = "arcs", "viewer's order", "answer on fixing"


class Places(NamedTuple):
    """Streamlit rebuilds an element whose position changes, so each part has its own container."""

    top: Container
    drawing: Container
    waiting: Container
    sending: Container


def places() -> Places:
    head = st.container(gap=None)
    top, drawing = head.container(), head.container(gap=None)
    return Places(top, drawing, head.container(), head.container(gap=None))


def heads() -> None:
    with st.container(border=True, height="stretch"):
        viewer.panel("heads")


def draw(
    packed: Sequence[str],
    words: int,
    word: int,
    on_fix: Callable[[Any], None],
    on_tag: Callable[[Any], None],
) -> None:
    """Send the picture, with `word` chosen if the sentence is new. The callbacks get a wish."""
    linked, fresh = url.linked("word") is not None, url.held("word") is None
    chosen = {"word": str(url.number("word", 1, words, word))}
    given = {name: url.take(name) for name in PARAMETERS}
    if linked or any(given.values()):
        _order(given | chosen, from_link=True)
    elif fresh or _ORDER not in st.session_state:
        _order(dict.fromkeys(_ABOUT_THE_LIST, "") | chosen)

    def heard(name: str, callback: Callable[[Any], None] = lambda _: None) -> Callable[[], None]:
        def hear() -> None:
            callback(asked(name))
            st.rerun()  # The whole page, and not just the viewer's fragment.

        return hear

    callbacks = {name: heard(name) for name in (*REQUESTS, "drawn")}
    callbacks |= {"fix": heard("fix", on_fix), "tag": heard("tag", on_tag)}
    news = {"order": st.session_state[_ORDER], "answer": st.session_state.get(_ANSWER)}
    viewer.show("first", _KEY, news, packed, **{f"on_{n}_change": c for n, c in callbacks.items()})


def asked(name: str) -> Any:
    """What the viewer has asked for under this name, or None."""
    return st.session_state.get(_KEY, {}).get(name)


def answer(wish: Any, refusal: str) -> None:
    """To a wish for fixed arcs. It goes with the next picture."""
    st.session_state[_ANSWER] = {"token": wish["token"], "refusal": refusal}


def choose_word(word: int) -> None:
    url.put("word", word)
    _order({"word": str(word)})


def _order(parameters: dict[str, str], from_link: bool = False) -> None:
    order = {"stamp": secrets.token_hex(8), "fromLink": from_link, "parameters": parameters}
    st.session_state[_ORDER] = order
