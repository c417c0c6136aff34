"""Charts and tables, each with its data to download."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tremula.figures.csv import safe_csv


def draw(figure: go.Figure, name: str, **options: Any) -> Any:
    """The chart alone, which saves itself as `name`.svg."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    figure.update_layout(meta={**(figure.layout.meta or {}), "name": name})
    return st.plotly_chart(figure, key=name, config=config, **options)


def chart(figure: go.Figure, data: pd.DataFrame, name: str, **options: Any) -> Any:
    """Draw `figure`, and offer `data` as `name`.csv. `name` is the chart's key too.

    `options` go to `st.plotly_chart`, whose result this returns.
    """
    event = draw(figure, name, **options)
    csv_button(data, name)
    return event


def card(title: str, caption: str, figure: go.Figure, data: pd.DataFrame, name: str) -> None:
    """As `chart`, in a card of its own, with a caption that says how to read it."""
    with st.card(title, key=f"{name}-card") as panel:
        draw(figure, name)
        st.caption(caption)
    with panel.header_extras:
        csv_button(data, name)


def table(data: pd.DataFrame, name: str, **options: Any) -> Any:
    """Show `data`, and offer it as `name`.csv. `options` go to `st.dataframe`."""
    event = st.dataframe(data, key=name, hide_index=True, **options)
    csv_button(data, name)
    return event


def browser(data: pd.DataFrame, name: str, **options: Any) -> int:
    """A short table of a list's members, and the chosen row. The last column is for the CSV."""
    event = table(
        data,
        name,
        height=215,
        row_height=30,
        on_select="rerun",
        selection_mode="single-row-required",
        column_order=list(data.columns[:-1]),
        **options,
    )
    return next((row for row in event.selection.rows if row < len(data)), 0)


def csv_button(data: pd.DataFrame | Callable[[], pd.DataFrame], name: str) -> None:
    st.download_button(
        "CSV",
        lambda: safe_csv(data() if callable(data) else data),
        f"{name}.csv",
        "text/csv",
        key=f"{name}-csv",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )
