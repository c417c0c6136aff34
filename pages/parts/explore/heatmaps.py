"""The marginals of each list, as heatmaps side by side."""

from functools import partial

import streamlit as st

from pages.parts.explore.view import View, distributions
from pages.parts.runtime import url
from pages.parts.widgets import charts
from pages.parts.widgets.glossary import explain
from tremula.figures.heatmap import arc_table, marginal_heatmap

_LONGEST = 150  # words


def show(view: View) -> None:
    forms = view.sentence.forms
    with st.grid(2, min_column_width=max(420, 13 * len(forms))):
        for kind, marginals, mom in distributions(view):
            name = f"{kind.label.lower()}-marginals"
            table = arc_table(forms, marginals, mom, view.gold)
            with st.card(kind.label, help=explain("marginal", kind.term)):
                if len(forms) > _LONGEST:
                    st.caption(f"Above {_LONGEST} words, the marginals are shown as a table.")
                    charts.table(table, f"{name}-table")
                    continue
                charts.chart(
                    marginal_heatmap(forms, marginals, kind.colour, mom, view.gold),
                    table,
                    name,
                    on_select=partial(_choose_word, name),
                    selection_mode="points",
                )


def _choose_word(chart: str) -> None:
    for point in st.session_state[chart]["selection"]["points"][:1]:
        url.put("word", int(point["x"]))
