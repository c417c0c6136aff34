"""A visitor's own files. They stay in that visitor's session, and never reach a shared cache."""

import uuid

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
        file = st.session_state[box]
        hold(name, corpora.uploaded(file.name, file.getvalue()) if file else None)

    # Only a new key empties a box, which must not go on showing a file that a restart has lost.
    box = st.session_state.setdefault(f"{name} box", uuid.uuid4().hex)
    shown = st.file_uploader(
        label, key=box, on_change=keep, help=f"{contents} No other visitor can see it."
    )
    corpus = held(name)
    if corpus and f"{name} waiting" in st.session_state:
        _ask(name, corpus)
    elif corpus and not (shown and shown.name == corpus.label):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"In use: {plain(corpus.label)}")
            st.button(
                "Remove", key=f"remove {name}", type="tertiary", on_click=hold, args=(name, None)
            )
    return corpus


def hold(name: str, file: Corpus | None) -> None:
    """Use this file, or none. If that would put unsaved work away, the visitor is asked first."""
    old = held(name)
    if old and _unsaved(name) and not (file and file.id == old.id):
        st.session_state[f"{name} waiting"] = file
    else:
        st.session_state.pop(f"{name} waiting", None)
        st.session_state[name] = file


def protect(name: str, unsaved: bool) -> None:
    """Note whether the file in this box has decisions that are in no saved file."""
    st.session_state[f"{name} unsaved"] = held(name), unsaved


def _unsaved(name: str) -> bool:
    file, unsaved = st.session_state.get(f"{name} unsaved", (None, False))
    now = held(name)
    return bool(unsaved and file and now and file.id == now.id)


def _ask(name: str, old: Corpus) -> None:
    def go_on() -> None:
        st.session_state[name] = st.session_state.pop(f"{name} waiting")

    def stay() -> None:
        del st.session_state[f"{name} waiting"]
        del st.session_state[f"{name} box"]

    new = st.session_state[f"{name} waiting"]
    st.warning(
        f"**{plain(old.label)}** has decisions that you have not saved on Review. They will be "
        "only in this browser until you open that file again."
    )
    with st.container(horizontal=True):
        st.button("Keep it open", key=f"keep {name}", on_click=stay, type="primary")
        st.button("Replace it" if new else "Remove it", key=f"replace {name}", on_click=go_on)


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
