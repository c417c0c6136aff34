"""The marginals of each list, as heatmaps side by side."""

from functools import partial

import streamlit as st

from pages.parts import charts, url
from pages.parts.explore.view import View
from pages.parts.glossary import TERMS
from tremula.figures.heatmap import arc_table, marginal_heatmap

_LONGEST = 150  # words


def show(view: View) -> None:
    forms = view.sentence.forms
    with st.grid(len(view.lists), min_column_width=max(420, 13 * len(forms))):
        for kind, trees, mom in view.lists:
            name = f"{kind.label.lower()}-marginals"
            table = arc_table(forms, trees.marginals, mom, view.gold)
            with st.card(kind.label, help=TERMS["marginal"]):
                if len(forms) > _LONGEST:
                    st.caption(f"Above {_LONGEST} words, the marginals are shown as a table.")
                    charts.table(table, f"{name}-table")
                    continue
                charts.chart(
                    marginal_heatmap(forms, trees.marginals, kind.colour, mom, view.gold),
                    table,
                    name,
                    on_select=partial(_choose_word, name),
                    selection_mode="points",
                )


def _choose_word(chart: str) -> None:
    for point in st.session_state[chart]["selection"]["points"][:1]:
        url.put("word", int(point["x"]))
