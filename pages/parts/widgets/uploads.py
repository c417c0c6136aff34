"""A visitor's own files. They stay in that visitor's session, and never reach a shared cache."""

import streamlit as st

from pages.parts.runtime.text import plain
from tremula.base import notes
from tremula.models import corpora
from tremula.models.corpora import Corpus
from tremula.text.treebank import Invalid, Sentence


def uploader(
    name: str, label: str, contents: str = "CoNLL-U in UTF-8, with UPOS tags, perhaps gzipped."
) -> Corpus | None:
    """A box for a file, and the last file put in it, which lasts across pages."""

    def keep() -> None:
        file = st.session_state[f"{name} box"]
        hold(name, corpora.uploaded(file.name, file.getvalue()) if file else None)

    shown = st.file_uploader(
        label,
        key=f"{name} box",
        on_change=keep,
        help=f"{contents} No other visitor can see it.",
    )
    corpus = held(name)
    if corpus and not (shown and shown.name == corpus.label):
        st.caption(f"In use: {plain(corpus.label)}")
    return corpus


def hold(name: str, file: Corpus | None) -> None:
    st.session_state[name] = file


def held(name: str) -> Corpus | None:
    """The last file that was put in the box of this name."""
    return st.session_state.get(name)


def items(file: Corpus) -> list[Sentence | Invalid]:
    """The sentences of an uploaded CoNLL-U file, with those that cannot be read."""
    return _read(file.id, file.label, file).get()


# A visitor may have a file to parse, its tagged copy, and a file to train on.
@st.cache_resource(scope="session", max_entries=3, show_spinner="Reading the file")
def _read(digest: str, name: str, _file: Corpus) -> notes.Noted[list[Sentence | Invalid]]:
    return notes.noted(lambda: list(_file.items()))
