"""The marginals of each list, as heatmaps side by side."""

from functools import partial

import streamlit as st

from pages.parts.explore import stage
from pages.parts.explore.view import View, distributions
from pages.parts.runtime import session
from pages.parts.widgets import charts
from pages.parts.widgets.glossary import explain
from tremula.figures.heatmap import arc_table, marginal_heatmap

_LONGEST = 150  # words


def show(view: View) -> None:
    forms, key = view.sentence.forms, [one.trees for one in view.lists]
    found = session.kept("heatmaps", key, lambda: distributions(view))
    with st.grid(2, min_column_width=max(420, 13 * len(forms))):
        for kind, marginals, mom in found:
            name = f"{kind.label.lower()}-marginals"
            table = arc_table(forms, marginals, mom, view.gold)
            if view.fixed:
                table["fixed"] = table["word"].map(dict(view.fixed.heads)) == table["head"]
            with st.card(kind.label, help=explain("marginal", kind.term)):
                if len(forms) > _LONGEST:
                    st.caption(f"Above {_LONGEST} words, the marginals are shown as a table.")
                    charts.table(table, f"{name}-table")
                    continue
                charts.chart(
                    marginal_heatmap(
                        forms, marginals, kind.colour, mom, view.gold, view.fixed.heads
                    ),
                    table,
                    name,
                    on_select=partial(_choose_word, name),
                    selection_mode="points",
                )


def _choose_word(chart: str) -> None:
    """To Plotly, a second click on a point lets go of it. Here it chooses the word again."""
    for point in st.session_state[chart]["selection"]["points"][:1]:
        st.session_state[f"word of {chart}"] = int(point["x"])
    if word := st.session_state.get(f"word of {chart}"):
        stage.choose_word(word)
