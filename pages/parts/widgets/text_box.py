"""The box in which a visitor types a sentence. Its text is in the URL, and lasts across pages."""

from collections.abc import Callable

import streamlit as st

from pages.parts.runtime import session, url
from tremula.models.corpora import Corpus

_LONGEST = 2000  # characters, which is what a link can hold


def text(corpus: Corpus) -> str:
    """What is typed. Choosing another language clears it."""
    if session.changed("typed language", corpus.language):
        url.forget("text", "tags")
    return url.text("text", longest=_LONGEST).strip()


def box(on_change: Callable[[], None] | None = None) -> None:
    """Narrow beside the sentence picker while it is empty. Call `text` first."""
    typing = bool(url.held("text").strip())
    if typing:
        st.button(
            "Corpus",
            icon=":material/arrow_back:",
            help="Go back to the corpus’s sentences.",
            key="untype",
            on_click=url.forget,
            args=("text", "tags", "word"),
        )
    st.text_input(
        "Type a sentence",
        **url.widget("text", on_change),
        max_chars=_LONGEST,
        placeholder="Type a sentence",
        icon=":material/edit:",
        label_visibility="collapsed",
        width="stretch" if typing else 190,
    )
