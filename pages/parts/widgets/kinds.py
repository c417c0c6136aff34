"""The kinds of list that a sentence's panels set side by side, and their tables."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd
import streamlit as st

from pages.parts.widgets import charts, html_table
from pages.parts.widgets.containers import Card
from pages.parts.widgets.glossary import TERMS, term
from pages.parts.widgets.legend import swatch
from tremula.figures.palette import COLOURS, noise_colour
from tremula.lists.methods import KBEST, Method
from tremula.parsers.parser import NO_NOISE, Parser


class Kind(NamedTuple):
    """A way to make a list, as the page names and colours it."""

    label: str
    method: Method
    colour: str
    term: str  # in the glossary


def pair(perturbed: Method, terms: Sequence[str] = ("perturbation", "K-best")) -> list[Kind]:
    """A perturbed list, and the K-best list of the same length."""
    return [
        Kind("Perturbed", perturbed, noise_colour(str(perturbed.noise)), terms[0]),
        Kind("K-best", Method(KBEST, perturbed.k), COLOURS["K-best"], terms[1]),
    ]


def first_trees(parser: Parser) -> str:
    """Why lists of one tree may not score what the 1-best tree does."""
    if parser.members:
        return (
            "K-best begins with the 1-best tree, on which all the mixed parser’s members vote. A "
            "perturbed list begins with a sample from one member, which can differ even at sigma 0."
        )
    start = "may search more widely than 1-best, so its first tree can differ"
    return (
        f"K-best {'begins with the 1-best tree' if parser.has_gibbs else start}. "
        "A perturbed list begins with a noisy sample."
    )


def explain_one_tree(k: int, parser: Parser) -> None:
    if k == 1 and parser.noises[0] != NO_NOISE:
        st.caption(f"At K = 1 each list is its first tree. {first_trees(parser)}")


def table(corner: str, kinds: Iterable[Kind], rows: Iterable[Sequence[str]], style: str) -> None:
    """A column for each list. `corner` and the cells of `rows` are HTML."""
    head = [swatch(kind.colour) + term(kind.term, kind.label) for kind in kinds]
    html_table.show([corner, *head], rows, style=f"compact {style}")


def sentence_card(key: str, has_gold: bool, model_labelled: bool, gold: str) -> Card:
    """A card for one sentence's scores. `gold` is what they are measured on: a tree, or tags."""
    if not has_gold:
        return st.card(f"This sentence, which has no gold {gold}", key=key)
    if model_labelled:
        title = f"This sentence, against its model-labelled {gold}"
        return st.card(title, key=key, help=TERMS["model-labelled"])
    return st.card("This sentence", key=key)


def scores(
    card: Card,
    name: str,
    summaries: Mapping[Kind, Mapping[str, float]],
    rows: Mapping[str, tuple[str, int]],
) -> None:
    """Fill `card` with each list's figures, and offer them as `name`.csv.

    `rows` has a label and a number of decimals for each key of a summary. A row is left out if
    its figure is absent or NaN, as accuracy is without gold.
    """

    def figure(key: str, value: float) -> str:
        text = f"{value:,.{rows[key][1]}f}"
        return text.removesuffix(".0") if key.startswith("distinct") else text

    cells = [
        [label, *(figure(key, summary[key]) for summary in summaries.values())]
        for key, (label, _) in rows.items()
        if not any(math.isnan(summary.get(key, math.nan)) for summary in summaries.values())
    ]
    with card:
        table("", summaries, cells, "scores")
    with card.header_extras:
        table_rows = [{"list": kind.label, **row} for kind, row in summaries.items()]
        charts.csv_button(lambda: pd.DataFrame(table_rows), name)
