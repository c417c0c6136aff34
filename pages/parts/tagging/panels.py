"""The panels of the Tagging page."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from pages.parts.widgets import charts, controls, kinds
from pages.parts.widgets.containers import Card
from pages.parts.widgets.glossary import TERMS, term
from pages.parts.widgets.kinds import Kind
from tremula.figures import tags as figures
from tremula.figures.arcs import CROSS
from tremula.measure.tags import Scores
from tremula.tagger.taglist import TagList, Tags

_SHOWN = 7  # sequences
_LONGEST = 150  # words in a heatmap
# The label and number of decimals for each row of the scores.
_SCORES = {
    "best_accuracy": (f"{term('best tags', '1-best')} accuracy", 1),
    "vote_accuracy": (f"{term('vote', 'Vote')} accuracy", 1),
    "oracle_accuracy": (f"{term('oracle accuracy', 'Oracle')} accuracy", 1),
    "distinct_sequences": ("Distinct sequences", 1),
    "pairwise_distance": (term("tag distance", "Pairwise distance"), 1),
}


class Tagged(NamedTuple):
    forms: Sequence[str]
    gold: Tags | None
    best: Tags
    lists: Mapping[Kind, TagList]


def sequences(tagged: Tagged) -> None:
    by_label = {kind.label: kind for kind in tagged.lists}
    card = st.card("Tag sequences", key="sequences")
    with card.header_extras:
        label = controls.buttons("list", "List", list(by_label), label_visibility="collapsed")
    kind = by_label[label]
    listed = tagged.lists[kind]
    distinct, counts = listed.distinct()
    rows = {term("gold tags", "Gold"): tagged.gold} if tagged.gold else {}
    rows |= {
        f"<b>{term('vote', 'Vote')}</b>": listed.vote(),
        term("best tags", "1-best"): tagged.best,
    }
    for place, count in enumerate(counts[:_SHOWN]):
        times = f" · {count} of {len(listed):,}" if len(distinct) < len(listed) else ""
        rows[f"No. {place + 1}{times}"] = distinct[place]
    with card.header_extras:
        charts.csv_button(figures.sequence_table(listed, tagged.gold), "tag-sequences")
    st.html(Path(__file__).with_name("style.css"))
    card.html(figures.sequences_html(tagged.forms, rows, listed.vote(), kind.colour, tagged.gold))
    notes = ["A tinted tag differs from the vote."]
    if tagged.gold:
        notes.append(f"{CROSS} marks a wrong one.")
    if len(distinct) > _SHOWN:
        notes.append(f"These are the first {_SHOWN} of {len(distinct):,} distinct sequences.")
    card.caption(" ".join(notes))


def heatmaps(tagged: Tagged) -> None:
    with st.grid(2, min_column_width=max(400, 13 * len(tagged.forms))):
        for kind, listed in tagged.lists.items():
            name = f"{kind.label.lower()}-tag-marginals"
            table = figures.marginal_table(tagged.forms, listed)
            with st.card(f"{kind.label} marginals", help=TERMS["tag marginal"]):
                if len(tagged.forms) > _LONGEST:
                    charts.table(table, f"{name}-table")
                else:
                    figure = figures.tag_heatmap(tagged.forms, listed, kind.colour, tagged.gold)
                    charts.chart(figure, table, name)


def scores(card: Card, name: str, best: Scores, found: Mapping[Kind, Scores]) -> None:
    summaries = {
        kind: {"best_accuracy": best.vote_accuracy, **own._asdict()} for kind, own in found.items()
    }
    kinds.scores(card, name, summaries, _SCORES)
