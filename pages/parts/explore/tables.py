"""Small tables with a column for each list. They are HTML, which draws far faster than a grid."""

import math
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
import streamlit as st

from pages.parts.explore.view import Kind
from pages.parts.glossary import term

# Key of a summary: label, decimals.
_ROWS = {
    "best_uas": (f"{term('1-best')} {term('UAS')}", 1),
    "mom_uas": (f"{term('MOM')} UAS", 1),
    "oracle_uas": (f"{term('oracle', 'Oracle')} UAS", 1),
    "distinct_trees": (term("distinct trees", "Distinct trees"), 1),
    "distinct_arcs": (term("distinct arcs", "Distinct arcs"), 1),
    "pairwise_distance": (term("pairwise distance", "Pairwise distance"), 1),
    "head_entropy": (term("head entropy", "Head entropy"), 2),
}


def swatch(colour: str) -> str:
    return f'<span class="swatch" style="background:{colour}"></span>'


def by_list(corner: str, kinds: Iterable[Kind], rows: Iterable[Sequence[str]], style: str) -> None:
    """`corner` and the cells of `rows` are HTML."""
    head = "".join(f"<th>{swatch(k.colour)}{term(k.term, k.label)}</th>" for k in kinds)
    body = "".join(
        f"<tr><th>{name}</th>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    st.html(
        f'<table class="figures {style}"><thead><tr><th>{corner}</th>{head}</tr></thead>'
        f"<tbody>{body}</tbody></table>"
    )


def scores(summaries: Mapping[Kind, Mapping[str, float]]) -> pd.DataFrame:
    """Show accuracy and diversity, without the scores that need absent gold trees."""
    rows = [
        [label, *(_figure(key, summary[key], decimals) for summary in summaries.values())]
        for key, (label, decimals) in _ROWS.items()
        if not any(math.isnan(summary[key]) for summary in summaries.values())
    ]
    by_list("", summaries, rows, "scores")
    return pd.DataFrame([{"list": kind.label, **row} for kind, row in summaries.items()])


def _figure(key: str, value: float, decimals: int) -> str:
    text = f"{value:,.{decimals}f}"
    return text.removesuffix(".0") if key.startswith("distinct") else text
