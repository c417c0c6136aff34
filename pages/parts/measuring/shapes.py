"""The paper's figures of whole lists, which Compare and Results both show."""

import pandas as pd
import streamlit as st

from pages.parts.runtime.text import plain
from pages.parts.widgets import charts
from tremula.figures import comparison as plots
from tremula.figures.marks import Looks


def show(ranks: pd.DataFrame, bands: pd.DataFrame, best: float, looks: Looks, name: str) -> None:
    """The keys and files start with `name`."""
    with st.grid(2, min_column_width=420):
        full = ranks[ranks["members"] == "full"]
        charts.card(
            "From the worst tree to the best",
            "Each list is sorted by UAS, the percentage of words with the right head. Percentile "
            "50 is its middle tree, and 100 the oracle. As in the paper’s Figures 1 and 3.",
            plots.percentiles(full, looks, best),
            full,
            f"{name}-percentiles",
        )
        full = bands[bands["members"] == "full"]
        charts.card(
            "All the trees, by UAS",
            "Every tree of every list, repeats included. More on the right is better.",
            plots.histogram(full, looks),
            full,
            f"{name}-histogram",
        )
    chosen = st.segmented_control(
        "With and without repeated trees",
        list(looks),
        default=next(iter(looks)),
        format_func=plain,
        required=True,
        help="Sampling can draw a tree many times. A distinct list holds each tree once.",
    )
    ranks, bands = (table[table["list"] == chosen] for table in (ranks, bands))
    with st.grid(2, min_column_width=420):
        charts.card(
            "Full against distinct",
            "Where the full list is higher, the trees that repeat are the better ones. "
            "As in the paper’s Figure 2.",
            plots.percentiles(ranks, looks, best),
            ranks,
            f"{name}-distinct-percentiles",
        )
        charts.card(
            "Full against distinct, by UAS",
            "Filled bars count every tree, and hollow bars each distinct tree once.",
            plots.histogram(bands, looks),
            bands,
            f"{name}-distinct-histogram",
        )
