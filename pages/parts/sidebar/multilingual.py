"""The multilingual model in the sidebar: its members, and what it has seen of the language."""

import streamlit as st

from pages.parts.runtime import compiling, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import encoder
from tremula.base import notes
from tremula.models import lookup
from tremula.models.corpora import Corpus
from tremula.models.model import Model

MEMBERS = {
    lookup.MULTILINGUAL: "All, in one list",
    "encoder": "The encoder alone",
    "mixed": "The linear parsers alone",
    "graph": "The graph parser alone",
    "shift-reduce": "Shift-reduce alone",
}
"""Each one's name as a parser, and its label."""

_ABOUT = (
    "The **encoder** has read text in 100 languages. It is the most accurate, but is often sure of "
    "one reading where there are two. The **linear parsers**, graph and shift-reduce, know less "
    "and so still offer the other. They parse on the encoder’s tags."
)


def chosen() -> bool:
    """This can be asked before the model picker is drawn."""
    return (url.linked("model") or url.held("model")) == lookup.MULTILINGUAL


def pick_member() -> str:
    member = url.choice("members", MEMBERS, lookup.MULTILINGUAL)
    st.selectbox(
        "Members", MEMBERS, format_func=MEMBERS.__getitem__, **url.widget("members"), help=_ABOUT
    )
    return member


def obtain(corpus: Corpus, member: str = lookup.MULTILINGUAL) -> Model | None:
    """None while the encoder is missing, which the page says."""
    if not encoder.ready():
        return None
    with notes.collected():  # The sidebar says the same, in `note`.
        return compiling.watch(lambda: lookup.model(lookup.MULTILINGUAL, corpus.language, member))


def note(corpus: Corpus, member: str) -> str:
    """Which members and settings apply, in Markdown."""
    text = plain(lookup.describe_multilingual(corpus.language, member))
    known = corpus.model_labelled or corpus.upload is not None
    if not known and corpus.language in lookup.multilingual_languages():
        text += " **They may include the sentences shown, which would flatter its scores.**"
    return text


def suggest(key: str) -> None:
    """A way out, for a language that has no model of its own."""
    st.button(
        "Use the multilingual model instead",
        key=f"multilingual for {key}",
        help="It splits, tags and parses any language, with no training.",
        on_click=url.put,
        args=("model", lookup.MULTILINGUAL),
    )
