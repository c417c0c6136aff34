"""An upload of plain text, which becomes a corpus once it is split and tagged."""

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import multilingual, own_model, saved
from pages.parts.sidebar.treebanks import available
from pages.parts.widgets import controls
from tremula.models import corpora, text_input
from tremula.models.corpora import Corpus
from tremula.text import scripts


def is_text(upload: Corpus) -> bool:
    return _opening(upload).is_plain


def hint(upload: Corpus) -> None:
    """If the file's script is not its language's, offer to change to the likely language."""
    if other := scripts.mismatch(_opening(upload).text, upload.language):
        known = any(corpus.language == other.language for corpus in available().values())
        if controls.script_hint(upload.language, other, can_switch=known):
            url.amend(language=other.language)
            st.rerun()


def options() -> None:
    about = "Otherwise the model finds the sentences, and only a blank line is sure to end one."
    controls.toggle("lines", "One sentence a line", about)


def as_corpus(upload: Corpus, tag: bool) -> Corpus | None:
    """None while that waits for the language, its model or the work, as the page says."""
    if ready := session.kept("word/TAG file", upload, lambda: text_input.tagged_corpus(upload)):
        return ready
    encoded = tag and multilingual.chosen()  # The Tagging page has no model picker.
    own = saved.text_reader() if tag else None
    model = own or (multilingual.obtain(upload) if encoded else own_model.obtain(upload, "file"))
    if not model:
        if not upload.language:
            _offer_languages()
        return None
    lines = url.held("lines") == "on"
    return background.run(
        "text file",
        (upload, lines, tag, encoded, own),
        lambda progress: text_input.text_corpus(
            upload,
            model,
            lines=lines,
            tag=tag,
            name="saved model" if own else "",
            progress=progress,
        ),
        f"Reading {plain(upload.label)}",
        kept=2,  # One is tagged, and one is for the Tagging page.
    )


def _offer_languages() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for corpus in corpora.demos():
            st.button(corpus.language, on_click=url.put, args=("language", corpus.language))
        st.caption("Others are in the sidebar.", width="content")


def _opening(upload: Corpus) -> text_input.Opening:
    return session.kept("opening", upload.id, lambda: text_input.opening(upload))
