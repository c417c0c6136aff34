"""The gallery of ambiguous sentences, each of which opens with one click."""

from itertools import groupby

import streamlit as st

from pages.parts.runtime import url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import own_model
from tremula.figures.arcs import percent
from tremula.figures.text import isolate
from tremula.lists.klist import KList
from tremula.models import gallery
from tremula.models.gallery import Example
from tremula.text.treebank import Sentence


def button(language: str) -> None:
    about = "Sentences with two readings, in nine languages."
    if st.button("Examples", icon=":material/alt_route:", help=about, key="examples"):
        _gallery(language)


def explain(text: str, language: str, sentence: Sentence, trees: KList) -> int | None:
    """If the text is an example, name its readings, and return the word that tells them apart."""
    if not (example := gallery.find(text, language)):
        return None
    readings = [example.first_reading, example.second_reading]
    if contest := example.contest(sentence):
        shares = trees.marginals[contest.heads, contest.word]
        readings = [f"{r} ({percent(share)})" for r, share in zip(readings, shares, strict=True)]
    given = " These shares suppose the fixed arcs." * bool(contest and trees.fixed)
    st.markdown(
        f"**{plain(example.kind)}.** {_either(*readings)}{given}",
        text_alignment="center",
        help=f"A percentage is the share of samples in which {isolate(plain(example.word))} has "
        "the head that the reading needs. It is the parser’s doubt, not a reader’s.",
    )
    return contest.word if contest else None


@st.dialog("Kinds of ambiguity", width="large")
def _gallery(language: str) -> None:
    """The examples in the chosen language come first."""
    examples = sorted(gallery.examples(), key=lambda example: example.language != language)
    for name, group in groupby(examples, lambda example: example.language):
        st.header(name, anchor=False)
        with st.grid(3, min_column_width=300):
            for example in group:
                with st.card(plain(example.kind)):
                    if st.button(isolate(plain(example.text)), width="stretch"):
                        _open(example)
                    st.caption(_either(example.first_reading, example.second_reading))


def _either(first: str, second: str) -> str:
    return plain(f"Either {first}, or {second}.")


def _open(example: Example) -> None:
    """An example was chosen for its language's model as it comes, so the settings start afresh."""
    url.forget("part", "tags", "word", "parser", "noise", "sigma", "k", "seed")
    url.amend(
        corpus=f"{example.language}-demo",
        model=own_model.name_of(example.language),
        text=example.text,
        doubt="on" if example.tag_doubt else "off",
        tab="Summary",
    )
    st.rerun()
