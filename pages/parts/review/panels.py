"""The panels of the Review page."""

from typing import Any

import pandas as pd
import streamlit as st

from pages.parts.runtime import url
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets import charts, legend, trees
from pages.parts.widgets.legend import swatch
from tremula.figures.arcs import percent
from tremula.figures.csv import safe_csv
from tremula.figures.rivals import QUESTIONED, RIVAL, rivals_diagram
from tremula.figures.text import escape_xml, shorten
from tremula.models.corpora import Corpus
from tremula.review.doubt import Verdict
from tremula.review.report import Review

_LISTED = 2_000  # rows on the page; the downloads hold them all
_CONFIDENCE = "The parser’s probability that the head is right."
_DOUBT = (
    "From 0 to 1. An annotated arc is doubtful when the parser is sure of another head, and more "
    "so when the file has few arcs like it. A parsed arc’s doubt is 1 less the confidence in it."
)


def heading(corpus: Corpus, found: Review, top: float) -> None:
    """What was judged and how, the downloads, and the sentences that were left out."""
    counts = found.summary()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"{len(found.top(top)):,} of {counts['arcs']:,} arcs to check", anchor=False)
        for label, file, make, about in (
            (
                "CoNLL-U",
                "reviewed.conllu",
                lambda: found.conllu(top),
                "The whole file, with these arcs highlighted for ConlluEditor.",
            ),
            ("CSV", "review.csv", lambda: safe_csv(found.table(top)), "The list of these arcs."),
        ):
            st.download_button(
                label, make, file, help=about, on_click="ignore", icon=":material/download:"
            )
    name = corpus.label
    if corpus.upload is None:
        name += ", model-labelled" if corpus.model_labelled else f", {corpus.shown_split} set"
    kinds = [counted(counts[k], f"{k} sentence") for k in ("annotated", "parsed") if counts[k]]
    st.caption(plain(f"{name}: {' and '.join(kinds)}. {found.plan}"))
    if counts["problems"]:
        title = f"{counted(counts['problems'])} could not be judged"
        with st.expander(title, icon=":material/warning:"):
            st.caption("The CoNLL-U download keeps every one of them, unchanged.")
            cause = st.column_config.TextColumn("Cause", width=800)
            names: dict[str, Any] = {"sentence": "No.", "line": "Line", "cause": cause}
            charts.table(found.problems, "problems", column_config=names)


def arcs(found: Review, top: float) -> None:
    """The ranked list, under the tree of the arc that is chosen in it."""
    table = found.table(min(top, 100 * _LISTED / len(found.ranking)))
    if table.empty:
        st.success("The parser has no doubt about any arc.")
        return
    rank = url.number("arc", 1, len(table), 1)
    verdict = found.verdict(table["sentence"][rank - 1])
    word = int(table["word"][rank - 1])
    title = f"{rank} · Sentence {plain(shorten(verdict.sentence.id, 60))}, word {word}"
    diagram = rivals_diagram(verdict, word)
    with st.card(title, key="questioned") as card:
        trees.show(diagram, "tree", word=word, largest=1.15)
        legend.show(_keys(verdict, word))
    with card.header_extras:
        trees.downloads(diagram, "arc")
        for label, icon, to in (("Previous", "left", rank - 1), ("Next", "right", rank + 1)):
            st.button(
                label,
                icon=f":material/chevron_{icon}:",
                disabled=not 1 <= to <= len(table),
                on_click=url.put,
                args=("arc", to),
            )
    _list(table, rank)
    if len(table) < len(found.top(top)):
        st.caption(f"These are the first {len(table):,}. The downloads hold them all.")


def _keys(verdict: Verdict, word: int) -> list[str]:
    def entry(head: int, confidence: float) -> str:
        form = escape_xml(shorten(verdict.sentence.forms[head - 1], 24))
        return (
            f"<b><bdi>{form if head else '<i>root</i>'}</bdi></b> {escape_xml(percent(confidence))}"
        )

    own = entry(verdict.sentence.gold()[word - 1], verdict.confidence[word - 1])
    rivals = ", ".join(entry(*rival) for rival in verdict.rivals_of(word))
    return [
        f"{swatch(QUESTIONED)}Marked ?, the {'parser' if verdict.parsed else 'file'}’s head: {own}",
        f"{swatch(RIVAL)}Below, other heads: {rivals or 'none'}",
        f'%: the parser’s <abbr title="{_CONFIDENCE}">confidence</abbr>',
    ]


def _list(table: pd.DataFrame, rank: int) -> None:
    def choose() -> None:
        selection = st.session_state["ranked"]["selection"]
        for row in [*selection["rows"], *(row for row, _ in selection["cells"])]:
            url.put("arc", row + 1)

    def share(label: str) -> Any:
        return st.column_config.NumberColumn(label, help=_CONFIDENCE, format="percent", step=0.01)

    columns: dict[str, Any] = {
        "rank": "Rank",
        "doubt": st.column_config.ProgressColumn(
            "Doubt",
            width=110,
            help=_DOUBT,
            format="%.2f",
            min_value=0,
            max_value=1,
            color=QUESTIONED,
        ),
        "form": st.column_config.TextColumn("Word", width=115),
        "deprel": st.column_config.TextColumn("Relation", width=80),
        "head_form": st.column_config.TextColumn("Head", width=115),
        "confidence": share("Confidence"),
        "rival_form": st.column_config.TextColumn("Rival head", width=115),
        "rival_confidence": share("Confidence"),
        **({"source": "Tree from"} if table["source"].nunique() > 1 else {}),
        "text": st.column_config.TextColumn("Sentence", width="medium"),
    }
    st.session_state["ranked"] = {"selection": {"rows": [rank - 1], "cells": []}}
    st.dataframe(
        table[list(columns)].round(2),  # The percent format would cut, where the drawing rounds.
        key="ranked",
        hide_index=True,
        height=min(335, 38 + 30 * len(table)),
        row_height=30,
        on_select=choose,
        selection_mode=["single-row", "single-cell"],
        column_config=columns,
    )
