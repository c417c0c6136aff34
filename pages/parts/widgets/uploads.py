"""A visitor's own files. They stay in that visitor's session, and never reach a shared cache."""

import streamlit as st

from pages.parts.runtime.text import plain
from tremula.models import corpora
from tremula.models.corpora import Corpus


def uploader(
    name: str, label: str, contents: str = "CoNLL-U in UTF-8, with UPOS tags, perhaps gzipped."
) -> Corpus | None:
    """A box for a file, and the last file put in it, which lasts across pages."""

    def keep() -> None:
        file = st.session_state[f"{name} box"]
        st.session_state[name] = corpora.uploaded(file.name, file.getvalue()) if file else None

    shown = st.file_uploader(
        label,
        key=f"{name} box",
        on_change=keep,
        help=f"{contents} No other visitor can see it.",
    )
    corpus: Corpus | None = st.session_state.get(name)
    if corpus and not shown:
        st.caption(f"In use: {plain(corpus.label)}")
    return corpus
