"""Typed text as sentences, and stepping through them."""

from collections.abc import Hashable
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.sidebar import own_model
from pages.parts.sidebar.treebanks import available
from pages.parts.widgets import controls, picker
from tremula.models import text_input
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.text import scripts
from tremula.text.treebank import Sentence


class Typed(NamedTuple):
    sentences: list[Sentence]  # With only the tags that were typed.
    model: Model | None  # That which split them and can tag them. None if every tag was typed.


def read(
    text: str, corpus: Corpus, chosen: Model | None = None, shared: Hashable = None
) -> Typed | None:
    """The text as the `chosen` model reads it, or else the language's own.

    None while it takes a model that is not there, which the page says. `shared` is as for
    `session.kept`.
    """
    language = corpus.language
    if tagged := session.kept(
        "word/TAG text", (text, language), lambda: text_input.fully_tagged(text, language), shared
    ):
        return Typed(tagged, None)
    hint(text, corpus)
    model = chosen if chosen and chosen.tagger else own_model.obtain(corpus, "text")
    if model is None:
        return None
    found = session.kept("typed text", (text, model), lambda: text_input.split(text, model), shared)
    return Typed(found, model)


def hint(text: str, corpus: Corpus) -> None:
    """If the text's script is not the language's, offer to go to the likely language."""
    if not (other := scripts.mismatch(text, corpus.language)):
        return
    # Demos come first, then treebanks on disk.
    there = next((c for c in available().values() if c.language == other.language), None)
    if controls.script_hint(corpus.language, other, can_switch=there is not None) and there:
        url.amend(corpus=there.id, text=text)
        st.rerun()


def pick(sentences: list[Sentence]) -> int:
    """The index of the sentence to show. Where there are several, the visitor can choose."""
    number = url.number("part", 1, len(sentences), 1)
    if session.changed("typed sentence", (number, url.held("text"))):
        url.forget("word")
    if len(sentences) > 1:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            picker.show("part", range(1, len(sentences) + 1), lambda n: sentences[n - 1].text)
            st.caption(f"of {len(sentences)}", width="content")
    return number - 1
