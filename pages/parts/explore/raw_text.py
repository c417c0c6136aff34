"""A typed sentence in Explore: its tags, which can be corrected, and doubt about them."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings
from pages.parts.typed import gallery, sentences, text_box
from pages.parts.widgets import controls
from tremula.base.limits import MAX_SHOWN
from tremula.lists.noise import MULTIPLICATIVE, WEIGHT_NOISES
from tremula.models import text_input
from tremula.tagger import Tagger, TagList
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence
from tremula.viewer.data import Data

_FEW_SENTENCES = 500


class Tagged(NamedTuple):
    sentence: Sentence
    words_before: int  # in the text, by which corrections are numbered
    corrected: bool  # whether any tag of the text is
    note: str
    together: list[Sentence]  # the text's sentences that one file saves
    words: Sentence  # with only the tags that were typed or corrected
    tagger: Tagger | None  # None if every tag was typed
    doubt: bool  # whether the sampled tags are carried into the list
    sequences: TagList | None = None  # from `sampled`


def text(settings: Settings) -> str:
    """Another parser's scores or lists are for the corpus's sentences alone."""
    typed = text_box.text(settings.corpus) if settings.model.parser.parses_new_sentences else ""
    if not typed and url.linked("tags"):
        _corrections(words=0)
    return typed


def box(settings: Settings) -> None:
    if settings.model.parser.parses_new_sentences:
        text_box.box()
        gallery.button(settings.corpus.language)


def tagged(settings: Settings, text: str) -> Tagged | None:
    """Draw the box, and tag the chosen sentence of its text. None while that lacks a model."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        box(settings)
        about = "Perturb the tagger too, and parse each sample with its own sampled tags."
        doubt = controls.toggle("doubt", "Tag doubt", about)
    if not (typed := sentences.read(text, settings.corpus, settings.model, settings.shared)):
        return None
    index = sentences.pick(typed.sentences)
    corrections = _corrections(sum(map(len, typed.sentences)))
    words = text_input.corrected(typed.sentences, index, corrections)
    tagger = typed.model.tagger if typed.model else None
    # A Sentence is known by its identity, so the same one must come back for its lists to be kept.
    sentence = session.kept(
        "typed sentence",
        (typed.sentences[index], words.tags),
        lambda: _tagged(typed, words),
        settings.shared,
    )
    note = "Every tag was typed."
    if tagger:
        note = f"The tagger was trained on {counted(tagger.sentences)}."
        if tagger.sentences < _FEW_SENTENCES:
            st.caption(f"{note} That is few, so check the tags.", text_alignment="center")
    before = sum(map(len, typed.sentences[:index]))
    start = index if len(typed.sentences) > MAX_SHOWN else 0
    numbers = range(start, min(start + MAX_SHOWN, len(typed.sentences)))
    together = session.kept(
        "typed sentences",
        (typed.sentences[start], corrections),
        lambda: [
            _tagged(typed, text_input.corrected(typed.sentences, i, corrections)) for i in numbers
        ],
    )
    return Tagged(sentence, before, bool(corrections), note, together, words, tagger, doubt)


def sampled(settings: Settings, shown: Tagged) -> tuple[Settings, Tagged]:
    """Both, with the tags that are sampled at these settings."""
    if not (tagger := shown.tagger):
        return settings, shown
    noise = settings.noise if settings.noise in WEIGHT_NOISES else MULTIPLICATIVE
    method = replace(settings.perturbed, noise=noise)
    sequences = session.kept(
        "sampled tags",
        (shown.sentence, method),
        lambda: tagger.taglist(shown.words.forms, method, given=tagger.known(shown.words.tags)),
        settings.shared,
    )
    carried = sequences if shown.doubt else None
    return replace(settings, sampled_tags=carried), shown._replace(sequences=sequences)


def _tagged(typed: sentences.Typed, words: Sentence) -> Sentence:
    return typed.model.retagged(words) if typed.model else words


def _corrections(words: int) -> dict[int, str]:
    def valid(written: str) -> bool:
        try:
            return all(1 <= number <= words for number in text_input.read_corrections(written))
        except ValueError:
            return False

    complaint = "is not a list of the typed words’ numbers with their UPOS tags, such as 4:VERB"
    return text_input.read_corrections(url.declare("tags", "", str, valid, complaint))


def tagging(shown: Tagged) -> Data:
    """What the viewer needs to offer each word's tags, with their shares of the sampled tags."""
    shares: list[dict[str, float]] = [{} for _ in shown.sentence.forms]
    if (sequences := shown.sequences) is not None:
        for row, word in zip(*sequences.marginals.nonzero(), strict=True):
            if shown.sentence.tags[word] in sequences.tags:
                shares[word][sequences.tags[row]] = float(sequences.marginals[row, word])
    about = (
        "Click a word in the drawing, and then its right tag. A percentage is the tag’s share of "
        f"the perturbed tagger’s samples. {shown.note}"
    )
    return {"tags": UNIVERSAL_TAGS, "shares": shares, "about": about, "corrected": shown.corrected}


def correct(shown: Tagged | None, wish: Any) -> None:
    """The viewer asks for a word and its tag, or for all corrections to be undone."""
    if wish == "reset":
        url.put("tags", "")
    elif shown and wish:
        tags = text_input.read_corrections(url.held("tags")) | {
            shown.words_before + wish[0]: wish[1]
        }
        url.put("tags", text_input.write_corrections(tags))
