"""Working on a sample of a corpus, so that a result takes seconds, or else on all of it."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import session, url
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import controls
from pages.parts.widgets.glossary import term
from tremula.experiments import protocols
from tremula.figures.text import escape_xml
from tremula.models.corpora import Corpus
from tremula.text.treebank import Sentence

_SIZES = (50, 200, 1000)
_ALL = "all"


class Subset(NamedTuple):
    places: list[int]  # in the corpus
    sentences: list[Sentence]

    @property
    def scored(self) -> int:
        return sum(sentence.heads is not None for sentence in self.sentences)


def size(name: str, corpora: Hashable, total: int, default: int) -> int | None:
    """How many sentences to take, or None for all. `name` holds it in the URL."""
    labels = {str(size): f"{size:,}" for size in _SIZES if size < total} | {_ALL: f"All {total:,}"}
    # A new corpus resets the size, since "all" is quick for a small one and slow for a large one.
    if session.changed(f"corpus of {name}", corpora):
        url.forget(name)
    if len(labels) == 1:
        return None
    about = "A fixed random sample is quick. More sentences give steadier figures."
    usual = str(default) if default < total else _ALL
    chosen = controls.buttons(name, "Sentences", labels, usual, help=about)
    return None if chosen == _ALL else int(chosen)


def pick(settings: Settings, name: str, default: int) -> Subset:
    """The sample is the same whatever the seed."""
    total = len(settings.sentences)
    wanted = size(name, settings.corpus.id, total, default) or total
    places = sorted(protocols.sample(range(total), wanted, seed=0))
    return Subset(places, [settings.sentences[place] for place in places])


def describe(settings: Settings, subset: Subset, with_k: bool = True) -> None:
    line = facts(settings.corpus, len(subset.places), len(settings.sentences))
    if 0 < subset.scored < len(subset.places):
        line.append(f"accuracy on the {subset.scored:,} with a {term('gold')} tree")
    if with_k:
        line.append(f"{term('K')} = {settings.k:,}")
    show_facts([line], bool(subset.scored))


def facts(corpus: Corpus, size: int, total: int) -> list[str]:
    """What `size` of a corpus's `total` sentences are, as HTML."""
    found = [escape_xml(corpus.label)]
    if corpus.model_labelled:
        found.append(f"{term('model-labelled')} trees")
    elif corpus.upload is None:
        found.append(f"{corpus.shown_split} set")
    count = counted(total)
    return [*found, count if size == total else f"a random {size:,} of {count}"]


def show_facts(lines: Iterable[list[str]], scored: bool) -> None:
    """Say what the figures are measured on and, without gold trees, why accuracy is missing."""
    st.html(f'<div class="facts">{"<br>".join(map(" · ".join, lines))}</div>')
    if not scored:
        st.info(
            "These sentences have no gold trees to score against, so there is no accuracy to "
            "show. Diversity needs none: it measures how much a list’s trees differ.",
            icon=":material/info:",
        )
