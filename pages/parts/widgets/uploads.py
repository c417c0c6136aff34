"""A visitor's own files. They stay in that visitor's session, and never reach a shared cache."""

import uuid
from dataclasses import replace

import streamlit as st

from pages.parts.runtime import background, departure, quota, session
from pages.parts.runtime.text import plain
from tremula.base.errors import InputError
from tremula.models import corpora
from tremula.models.corpora import Corpus
from tremula.text.treebank import Invalid, Sentence


def uploader(
    name: str, label: str, contents: str = "CoNLL-U in UTF-8, with UPOS tags, perhaps gzipped."
) -> Corpus | None:
    """A box for a file, and the last file put in it, which lasts across pages."""

    def keep() -> None:
        if box != st.session_state.get(f"{name} box"):
            return  # The browser has yet to hear that this box was emptied.
        _discard_sent(name)
        if file := st.session_state[box]:
            st.session_state[f"{name} sent"] = file.file_id
        hold(name, corpora.uploaded(file.name, file.getvalue()) if file else None)

    def remove() -> None:
        _empty_box(name)
        hold(name, None)

    # A random key, since the box must not go on showing a file that a restart has lost.
    box = st.session_state.setdefault(f"{name} box", uuid.uuid4().hex)
    shown = st.file_uploader(
        label, key=box, on_change=keep, help=f"{contents} No other visitor can see it."
    )
    if refusal := st.session_state.get(f"{name} refusal"):
        st.error(plain(f"{refusal}."), icon=":material/error:")
    corpus = held(name)
    if corpus and f"{name} waiting" in st.session_state:
        _ask(name, corpus)
    elif corpus and not (shown and shown.name == corpus.label):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"In use: {plain(corpus.label)}")
            st.button("Remove", key=f"remove {name}", type="tertiary", on_click=remove)
    return corpus


def hold(name: str, file: Corpus | None) -> None:
    """Use this file, or none. If that would put unsaved work away, the visitor is asked first.

    If the server has no room for it, the last file stays, and the box says why.
    """
    old = held(name)
    st.session_state.pop(f"{name} refusal", None)
    if file and old and file.id == old.id:
        file = replace(file, upload=old.upload)
    elif file and file.upload is not None:
        departure.expect()
        try:
            content = quota.admitted(file.label, file.upload, old.upload if old else None)
        except InputError as error:
            st.session_state[f"{name} refusal"] = str(error)
            _empty_box(name)
            return
        file = replace(file, upload=content)
    if old and _unsaved(name) and not (file and file.id == old.id):
        st.session_state[f"{name} waiting"] = file
    else:
        _use(name, file)


def protect(name: str, unsaved: bool) -> None:
    """Note whether the file in this box has decisions that are in no saved file."""
    st.session_state[f"{name} unsaved"] = held(name), unsaved


def _unsaved(name: str) -> bool:
    file, unsaved = st.session_state.get(f"{name} unsaved", (None, False))
    now = held(name)
    return bool(unsaved and file and now and file.id == now.id)


def _ask(name: str, old: Corpus) -> None:
    def go_on() -> None:
        _use(name, st.session_state[f"{name} waiting"])

    def stay() -> None:
        del st.session_state[f"{name} waiting"]
        _empty_box(name)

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
    # Of the copies that are made from uploads, as by tagging, only the last stays read.
    name = file.id if isinstance(file.upload, quota.Admitted) else "a copy"
    key = Corpus(file.id, file.label)  # Its language has no bearing on this.
    return session.kept(f"items of {name}", key, lambda: list(file.items()))


def _use(name: str, file: Corpus | None) -> None:
    """Put the file in the place of the last one, and forget what was worked out from that."""
    old = st.session_state.pop(name, None)  # Streamlit would keep an overwritten value for a run.
    st.session_state[name] = file
    st.session_state.pop(f"{name} waiting", None)
    boxes = st.session_state.setdefault("ids of uploads", {})
    boxes[name] = file and file.id
    if not old or old.id in boxes.values():
        return

    def mentions(key: object) -> bool:
        """A copy has the label of its original."""
        return any(sign in repr(key) for sign in (old.id, f"label={old.label!r}"))

    st.session_state.pop(f"{name} unsaved", None)
    session.drop(mentions)
    background.drop(mentions)


def _empty_box(name: str) -> None:
    """Only a new key empties a box."""
    st.session_state.pop(f"{name} box", None)
    _discard_sent(name)


def _discard_sent(name: str) -> None:
    if file_id := st.session_state.pop(f"{name} sent", None):
        departure.discard(file_id)
