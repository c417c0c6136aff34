"""The top of the Review page."""

from typing import Any

import streamlit as st

from pages.parts.review import retraining
from pages.parts.review.judging import Retrained
from pages.parts.runtime.text import counted, plain
from pages.parts.widgets import charts
from pages.parts.widgets.containers import Container
from tremula.figures.csv import safe_csv
from tremula.models.corpora import Corpus
from tremula.review.desk import Desk


def top_row() -> tuple[Container, Container, Container]:
    """Places for the title, a job's progress and the buttons. No job then moves what is below."""
    row = st.container(
        horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"
    )
    title, jobs = row.container(horizontal=True, width="content"), row.container()
    return title, jobs, row.container(horizontal=True, width="content")


def heading(title: Container, buttons: Container, desk: Desk, top: float) -> None:
    found = desk.found
    with title:
        st.subheader(
            f"{len(found.top(top)):,} of {len(found.ranking):,} arcs to check", anchor=False
        )
    with buttons:
        for label, file, make, about in (
            (
                "Highlighted CoNLL-U",
                "reviewed.conllu",
                lambda: desk.highlighted(top),
                "The file with your decisions, and what is left highlighted for ConlluEditor.",
            ),
            ("CSV", "review.csv", lambda: safe_csv(desk.table(top)), "The list of what is left."),
        ):
            st.download_button(
                label, make, file, help=about, on_click="ignore", icon=":material/download:"
            )
        retraining.button(desk)


def account(corpus: Corpus, desk: Desk, retrained: Retrained | None) -> None:
    """What was judged and how, and the sentences that were left out."""
    found = desk.found
    counts, name = found.summary(), corpus.label
    if corpus.upload is None:
        name += ", model-labelled" if corpus.model_labelled else f", {corpus.shown_split} set"
    kinds = [counted(counts[k], f"{k} sentence") for k in ("annotated", "parsed") if counts[k]]
    if retrained:
        retraining.outcome(desk, retrained)
    else:
        st.caption(plain(f"{name}: {' and '.join(kinds)}. {found.plan}"))
    if counts["problems"]:
        title = f"{counted(counts['problems'])} could not be judged"
        with st.expander(title, icon=":material/warning:"):
            st.caption("They stay in the file, unchanged.")
            cause = st.column_config.TextColumn("Cause", width=800)
            names: dict[str, Any] = {"sentence": "No.", "line": "Line", "cause": cause}
            charts.table(found.problems, "problems", column_config=names)
