"""A typed sentence in Explore: its tags, which can be corrected, and doubt about them."""

from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import languages, taggers
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import text_box
from tremula.figures.text import isolate, shorten
from tremula.lists.noise import MULTIPLICATIVE, WEIGHT_NOISES
from tremula.tagger import TagList
from tremula.text import raw
from tremula.text.splitter import Splitter
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence, with_tags


class Tagged(NamedTuple):
    settings: Settings  # with the sampled tags, if their doubt is carried into the list
    sentence: Sentence
    sequences: TagList | None  # None if every tag was given
    note: str


def text(settings: Settings) -> str:
    """Another parser's scores or lists are for the corpus's sentences alone."""
    return text_box.text(settings.corpus) if settings.model.parser.parses_new_sentences else ""


def box(settings: Settings) -> None:
    """English is parsed with the English model, unless the visitor has chosen another."""

    def entered() -> None:
        first = not st.session_state.get("was typing")
        if first and settings.corpus.language == "English" and url.held("model") == "cross":
            url.put("model", "english")
        url.forget("tags", "word")
        if url.held("tab") == "Corpus":
            url.put("tab", "Summary")

    if settings.model.parser.parses_new_sentences:
        st.session_state["was typing"] = bool(url.held("text").strip())
        text_box.box(entered)


def tagged(settings: Settings, text: str) -> Tagged | None:
    """Draw the box, and tag what it holds. None while a tagger is being trained."""
    doubt = url.choice("doubt", ("off", "on"), "off") == "on"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        box(settings)
        st.session_state["doubt toggle"] = doubt
        st.toggle(
            "Tag doubt",
            key="doubt toggle",
            on_change=url.put,
            args=("doubt", "off" if doubt else "on"),
            help="Perturb the tagger too, and parse each sample with its own sampled tags.",
        )
    corpus = settings.corpus
    words = raw.read_one(text, Splitter.untrained(corpus.language))
    corrections = _corrections(url.text("tags"))
    words = with_tags(words, [corrections.get(i, tag) for i, tag in enumerate(words.tags, 1)])
    tagger, note = None, "Every tag was given."
    if "_" in words.tags:
        source = taggers.training_corpus(corpus, languages.available())
        if not (obtained := taggers.obtain(source, corpus)):
            return None
        tagger, note = obtained
    # A Sentence is known by its identity, so the same one must come back for its lists to be kept.
    sentence = session.kept(
        "typed sentence",
        (words.text, words.forms, words.tags, tagger),
        lambda: tagger.fill(words) if tagger else words,
    )
    sequences = None
    if tagger:
        noise = settings.noise if settings.noise in WEIGHT_NOISES else MULTIPLICATIVE
        method = replace(settings.perturbed, noise=noise)
        sequences = tagger.taglist(words.forms, method, given=tagger.known(words.tags))
    settings = replace(settings, sampled_tags=sequences if doubt else None)
    return Tagged(settings, sentence, sequences, note)


def correction(shown: Tagged, word: int) -> None:
    """The chosen word's tag among all the others, each with its share of the sampled tags."""
    corrections, current = _corrections(url.held("tags")), shown.sentence.tags[word - 1]
    shares = {}
    if shown.sequences is not None and current in shown.sequences.tags:
        shares = dict(
            zip(shown.sequences.tags, shown.sequences.marginals[:, word - 1], strict=True)
        )

    def correct(tag: str) -> None:
        tags = sorted((corrections | {word: tag}).items())
        url.put("tags", ",".join(f"{number}:{tag}" for number, tag in tags))

    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="tag-row"):
        st.markdown(
            f"Tag of **{isolate(plain(shorten(shown.sentence.forms[word - 1], 20)))}**",
            width="content",
            help=f"Click a word in the drawing, and then its right tag. A percentage is the tag’s "
            f"share of the perturbed tagger’s samples. {shown.note}",
        )
        for tag in UNIVERSAL_TAGS:
            share = shares.get(tag, 0)
            st.button(
                f"{tag} {share:.0%}" if 0.005 < share < 1 else tag,
                key=f"tag-{tag}",
                type="primary" if tag == current else "secondary",
                on_click=correct,
                args=(tag,),
            )
        if corrections:
            undo = ":material/undo:"
            st.button("Reset tags", icon=undo, type="tertiary", on_click=url.put, args=("tags", ""))


def _corrections(written: str) -> dict[int, str]:
    """From "3:PRON,4:VERB", as the URL has them."""
    pairs = (item.partition(":") for item in written.split(","))
    return {int(at): tag for at, _, tag in pairs if at.isdecimal() and tag in UNIVERSAL_TAGS}
