"""A table of results in a card, set like the dependency tables."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from pages.parts.widgets import charts, html_table
from tremula.figures.text import escape_xml, figure


@contextmanager
def table(title: str, data: pd.DataFrame, name: str, about: str | None = None) -> Iterator[None]:
    """What is drawn in the block goes below the table."""
    rows = ([_cell(*cell) for cell in row.items()] for row in data.to_dict("records"))
    with st.card(title, help=about, key=name) as card:
        with card.header_extras:
            charts.csv_button(data, name)
        html_table.show([escape_xml(column) for column in data.columns], rows)
        yield


def _cell(column: object, value: str | float) -> str:
    if isinstance(value, str):
        return escape_xml(value)
    text = figure(value, "," if isinstance(value, int) else "g" if column == "Sigma" else ".1f")
    return f"<small>{text}</small>" if str(column).startswith("Paper") else text
