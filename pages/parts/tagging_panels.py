"""The panels of the Tagging page."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.parts import charts, url
from pages.parts.explore import tables
from pages.parts.explore.view import Kind
from pages.parts.glossary import TERMS, term
from tremula.figures import tags as figures
from tremula.figures.arcs import CROSS
from tremula.tagger.evaluation import Scores
from tremula.tagger.taglist import TagList, Tags

_SHOWN = 7  # sequences
_LONGEST = 150  # words in a heatmap
_ROWS = {
    "best_accuracy": f"{term('best tags', '1-best')} accuracy",
    "vote_accuracy": f"{term('vote', 'Vote')} accuracy",
    "oracle_accuracy": f"{term('oracle accuracy', 'Oracle')} accuracy",
    "distinct_sequences": "Distinct sequences",
    "pairwise_distance": term("tag distance", "Pairwise distance"),
}


class Tagged(NamedTuple):
    forms: Sequence[str]
    gold: Tags | None
    best: Tags
    lists: Mapping[Kind, TagList]


def sequences(tagged: Tagged) -> None:
    kinds = {kind.label: kind for kind in tagged.lists}
    kind = kinds[url.choice("list", kinds, next(iter(kinds)))]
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
    card = st.card("Tag sequences", key="sequences")
    with card.header_extras:
        st.segmented_control("List", kinds, key="list", required=True, label_visibility="collapsed")
        charts.csv_button(figures.sequence_table(listed, tagged.gold), "tag-sequences")
    st.html(Path(__file__).with_name("tagging.css"))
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


def scores(best: Scores, found: Mapping[Kind, Scores], name: str) -> None:
    """Accuracy and diversity, without the scores that need absent gold tags."""
    columns = [{"best_accuracy": best.vote_accuracy, **s._asdict()} for s in found.values()]
    rows = [
        [label, *(f"{column[key]:,.1f}" for column in columns)]
        for key, label in _ROWS.items()
        if not math.isnan(columns[0][key])
    ]
    tables.by_list("", found, rows, "scores")
    index = pd.Index([kind.label for kind in found], name="list")
    charts.csv_button(pd.DataFrame(columns, index).reset_index(), name)
