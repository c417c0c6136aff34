"""Working on a sample of a corpus, so that a result takes seconds, or else on all of it."""

from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import controls
from pages.parts.widgets.glossary import term
from tremula.experiments import protocols
from tremula.figures.text import escape_xml
from tremula.text.treebank import Sentence

_SIZES = (50, 200, 1000)
_ALL = "all"


class Subset(NamedTuple):
    places: list[int]  # in the corpus
    sentences: list[Sentence]

    @property
    def scored(self) -> int:
        return sum(sentence.heads is not None for sentence in self.sentences)


def pick(settings: Settings, name: str, default: int) -> Subset:
    """`name` holds the size in the URL. The sample is the same whatever the seed."""
    total = len(settings.sentences)
    labels = {str(size): f"{size:,}" for size in _SIZES if size < total} | {_ALL: f"All {total:,}"}
    # A new corpus resets the size, since "all" is quick for a small one and slow for a large one.
    if session.changed(f"corpus of {name}", settings.corpus.id):
        url.forget(name)
    size = _ALL
    if len(labels) > 1:
        about = "A fixed random sample is quick. More sentences give steadier figures."
        usual = str(default) if default < total else _ALL
        size = controls.buttons(name, "Sentences", labels, usual, help=about)
    places = sorted(protocols.sample(range(total), total if size == _ALL else int(size), seed=0))
    return Subset(places, [settings.sentences[place] for place in places])


def describe(settings: Settings, subset: Subset, with_k: bool = True) -> None:
    """Say what the figures are measured on and, without gold trees, why accuracy is missing."""
    corpus, size, total = settings.corpus, len(subset.places), len(settings.sentences)
    facts = [escape_xml(corpus.label)]
    if corpus.model_labelled:
        facts.append(f"{term('model-labelled')} trees")
    elif corpus.upload is None:
        facts.append(f"{corpus.shown_split} set")
    count = counted(total)
    facts.append(count if size == total else f"a random {size:,} of {count}")
    if 0 < subset.scored < size:
        facts.append(f"accuracy on the {subset.scored:,} with a {term('gold')} tree")
    if with_k:
        facts.append(f"{term('K')} = {settings.k:,}")
    st.html(f'<div class="facts">{" · ".join(facts)}</div>')
    if not subset.scored:
        st.info(
            "These sentences have no gold trees to score against, so there is no accuracy to "
            "show. Diversity needs none: it measures how much a list’s trees differ.",
            icon=":material/info:",
        )
