"""What the systems are measured on: the corpora, how much of each, the seeds and the tags."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from pages.parts.measuring import subset
from pages.parts.runtime import url
from pages.parts.runtime.text import plain
from pages.parts.sidebar import languages
from pages.parts.sidebar.settings import Settings
from pages.parts.sidebar.treebanks import available
from pages.parts.widgets import controls
from pages.parts.widgets.glossary import term
from tremula.models.corpora import Corpus, offered
from tremula.text.treebank import Sentence

_MOST_CORPORA = 6  # With the sidebar's, fewer than the server keeps read.
_MOST_SEEDS = 20


class Scope(NamedTuple):
    corpora: tuple[Corpus, ...]  # The sidebar's comes first.
    totals: tuple[int, ...]  # The sentences of each that can be measured.
    sample: int | None
    seeds: int
    predicted: bool  # Whether models are kept from the corpora's tags.
    scored: bool  # Whether there are gold trees.
    omission: str  # In Markdown: which of the chosen corpora are left out, and why.

    def size(self, total: int) -> int:
        return min(total, self.sample or total)


def pick(settings: Settings, has_given: bool) -> Scope:
    """`has_given` is whether a system is an upload of scores or trees."""
    own, total = settings.corpus, sum(s.heads is not None for s in settings.sentences)
    obstacle = None
    if not total:
        obstacle = "Other corpora cannot stand beside one without gold trees."
    elif has_given:
        obstacle = "Uploaded scores and trees are of the sidebar’s corpus, so it stands alone."
    elif not own.language:
        obstacle = "To set other corpora beside your file, choose its language in the sidebar."
    with st.popover("Corpora, seeds, tags", icon=":material/tune:"):
        asked = _pick_corpora(own, obstacle)
        seeds = url.number("seeds", 1, _MOST_SEEDS, 1)
        about = "Each sampled list is made with so many seeds, from the sidebar’s on."
        st.number_input("Number of seeds", 1, _MOST_SEEDS, **url.widget("seeds"), help=about)
        predicted = controls.toggle(
            "predicted",
            "Predicted tags",
            "Tremula’s models then read only the words, and not the corpus’s tags and features. "
            "That is fair to an uploaded parser that tagged for itself.",
        )
    others, omission = asked, ""
    if asked and obstacle:
        labels = ", ".join(f"**{plain(corpus.label)}**" for corpus in asked)
        others, omission = [], f"Left out: {labels}. {obstacle}"
    totals = (total or len(settings.sentences), *map(_with_gold, others))
    sample = subset.size("sample", (own.id, *others), max(totals), 200)
    seeds = seeds if total else 1
    return Scope((own, *others), totals, sample, seeds, predicted, bool(total), omission)


def describe(settings: Settings, scope: Scope) -> None:
    lines = [
        subset.facts(corpus, scope.size(total), total)
        for corpus, total in zip(scope.corpora, scope.totals, strict=True)
    ]
    if scope.totals[0] < len(settings.sentences):
        lines[0][-1] += f" with a {term('gold')} tree"
    shared = [f"{term('K')} = {settings.k:,}"]
    shared += [f"{scope.seeds} seeds"] * (scope.seeds > 1) + ["predicted tags"] * scope.predicted
    if len({corpus.language for corpus in scope.corpora}) > 1:
        shared.append("own and cross-lingual models follow each corpus’s language")
    subset.show_facts([*lines, shared] if len(lines) > 1 else [lines[0] + shared], scope.scored)
    if scope.omission:
        st.warning(scope.omission)


def pick_one(corpora: Mapping[str, Corpus], seeds: int) -> str:
    """The name of the corpus for a tab that looks at one."""
    name = next(iter(corpora))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(corpora) > 1:
            name = url.choice("on", corpora, name)
            labels = {key: corpus.label for key, corpus in corpora.items()}
            st.selectbox(
                "Corpus", labels, format_func=labels.__getitem__, **url.widget("on"), width=320
            )
        if seeds > 1:
            st.caption(f"This tab shows the first of the {seeds} seeds.")
    return name


def _pick_corpora(own: Corpus, obstacle: str | None) -> list[Corpus]:
    """Those that were asked for. With an `obstacle` they stay in the URL, until it is gone."""
    here = {name: corpus for name, corpus in available().items() if corpus.present}

    def valid(value: str) -> bool:
        names = value.split(",")
        return not value or (len(names) <= _MOST_CORPORA and set(names) <= here.keys())

    linked = url.declare("corpora", "", str, valid, "is not a few of this server’s corpora")
    # A treebank may be known by two ids, which have one label.
    chosen = {here[name].label: name for name in filter(None, linked.split(","))}
    names = {corpus.label: name for name, corpus in offered(here).items()} | chosen
    asked = [name for label, name in chosen.items() if label != own.label]
    st.session_state["other corpora"] = asked
    st.multiselect(
        "Other corpora",
        [name for label, name in names.items() if label != own.label],
        format_func=lambda name: here[name].label,
        key="other corpora",
        on_change=lambda: url.put("corpora", ",".join(st.session_state["other corpora"])),
        max_selections=_MOST_CORPORA,
        placeholder="Only the sidebar’s",
        disabled=bool(obstacle) and not asked,
        select_all=False,  # Enter would take every match, and the limit would cut them unsaid.
        help="A language’s own model, or its cross-lingual one, follows each corpus’s language.",
    )
    if obstacle:
        st.caption(obstacle)
    return [here[name] for name in asked]


def _with_gold(corpus: Corpus) -> int:
    return sum(isinstance(s, Sentence) and s.heads is not None for s in languages.items(corpus))
