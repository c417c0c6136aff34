"""The box in which a visitor types. Its text is in the URL, and lasts across pages."""

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.sidebar import languages
from tremula.models.corpora import Corpus

_LONGEST = 2000  # characters, which is what a link can hold
_ABOUT_THE_TEXT = ("part", "tags", "word")


def text(corpus: Corpus) -> str:
    """What is typed. Choosing another language clears it."""
    # An upload's text stays, as the visitor may be choosing the language in order to have it read.
    if session.changed("typed language", corpus.language if corpus.upload is None else ""):
        url.forget("text", "part", "tags")
    if len(entered := url.held("text") or "") > _LONGEST:
        _offer_as_corpus(entered, corpus.language)
    return url.text("text", longest=_LONGEST).strip()


def clear() -> None:
    url.forget("text", *_ABOUT_THE_TEXT)


def box() -> None:
    """Narrow beside the sentence picker while it is empty. Call `text` first."""
    typing = bool(url.held("text").strip())
    if typing:
        st.button(
            "Corpus",
            icon=":material/arrow_back:",
            help="Go back to the corpus’s sentences.",
            key="untype",
            on_click=clear,
        )
    st.text_input(
        "Type a sentence",
        **url.widget("text", _entered),
        placeholder="Type a sentence",
        icon=":material/edit:",
        label_visibility="collapsed",
        width="stretch" if typing else 190,
    )


def _offer_as_corpus(text: str, language: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(f"The box takes up to {_LONGEST:,} characters, and that was {len(text):,}.")
        st.button(
            "Open it as a corpus",
            type="primary",
            help="It is read like an uploaded text file, and takes the place of any such file.",
            on_click=languages.open_text,
            args=(text, language),
        )


def _entered() -> None:
    url.forget(*_ABOUT_THE_TEXT)
    if url.held("tab") == "Corpus":  # That tab would show nothing of the text.
        url.put("tab", "Summary")
