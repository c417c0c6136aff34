"""Plots of the tables of a `Comparison`."""

from collections.abc import Mapping

import pandas as pd
import plotly.graph_objects as go

from tremula.figures.marks import Looks, by_list, guide, plot, series, whiskers
from tremula.figures.palette import NEUTRAL
from tremula.figures.text import escape_plotly, figure

_GAIN = "%{customdata[0]} (%{customdata[1]} to %{customdata[2]})"
_FEW_ARCS = 10
_LEAST_COVERAGE = 0.02  # Below it, one wrong arc throws the curve about.
_ZERO = {"zeroline": True, "zerolinecolor": NEUTRAL, "zerolinewidth": 1.5}


def intervals(gains: pd.DataFrame, looks: Looks, corpora: Mapping[str, str]) -> go.Figure:
    """Each list's gain and its 95% interval, a list a row. Several `corpora` group the rows.

    `corpora` has the label of each name.
    """
    grouped, traces = len(corpora) > 1, []
    for name, look, rows in by_list(gains, looks):
        places = map(escape_plotly, rows["corpus"].map(corpora) if grouped else [name])
        trace = series(name, look, rows["gain"], places, error_x=whiskers(rows), marker_size=10)
        trace.update(mode="markers", customdata=_bounds(rows), hovertemplate=_GAIN)
        traces.append(trace.update(orientation="h", offsetgroup=look.symbol))
    count = len(corpora) if grouped else len(traces)
    spread = 30 + 18 * len(gains) if grouped else 36 * count
    return plot(
        traces,
        f"Gain in UAS over {escape_plotly(gains['against'].iloc[0])}",
        "",
        xaxis=_ZERO | {"rangemode": "tozero", "showgrid": True},
        yaxis={"range": [count - 0.5, -0.5], "type": "category", "showline": False, "ticks": ""},
        showlegend=grouped,
        scattermode="group" if grouped else "overlay",
        scattergap=0.3,
        height=70
        + max(spread + 20 * count * grouped, 72),  # Any less, and the title runs into the ticks.
    )


def grouped_gains(gains: pd.DataFrame, looks: Looks, title: str) -> go.Figure:
    """Gains and their intervals for each group of words, whose size stands under its name."""
    traces = []
    for name, look, rows in by_list(gains, looks):
        groups = [
            f"{escape_plotly(group)}<br><span style='font-size:10px'>n={words:,}</span>"
            for group, words in zip(rows["group"], rows["words"], strict=True)
        ]
        trace = series(name, look, groups, rows["gain"], mode="markers", error_y=whiskers(rows))
        traces.append(
            trace.update(customdata=_bounds(rows), hovertemplate=_GAIN, offsetgroup=look.symbol)
        )
    return plot(
        traces,
        title,
        f"Gain in UAS over {escape_plotly(gains['against'].iloc[0])}",
        xaxis_type="category",
        yaxis=_ZERO,
        scattermode="group",
        scattergap=0.45,
    )


def _bounds(rows: pd.DataFrame) -> list[list[str]]:
    """As text, since Plotly would write a small loss as −0.0."""
    return [[figure(v, "+.2f") for v in row] for row in rows[["gain", "low", "high"]].to_numpy()]


def percentiles(table: pd.DataFrame, looks: Looks, best: float) -> go.Figure:
    """UAS from a list's worst tree to its best. Distinct trees, if given, are dashed and hollow."""
    traces = []
    for name, look, rows in by_list(table, looks):
        for members, part in rows.groupby("members", sort=False):
            trace = series(name, look, part["percentile"], part["uas"], hovertemplate="%{y:.1f}")
            if members == "distinct":
                trace.update(name=f"{escape_plotly(name)}, distinct", line_dash="dash")
                trace.update(marker_symbol=f"{look.symbol}-open")
            traces.append(trace)
    return plot(
        [*traces, guide("1-best", [1, 100], [best, best])],
        "Percentile of the list, from worst tree to best",
        "UAS",
        xaxis_tickvals=sorted(set(table["percentile"])),
        hovermode="x unified",
    )


def histogram(table: pd.DataFrame, looks: Looks) -> go.Figure:
    """The share of trees in each band of UAS. Distinct trees, if given, are hollow."""
    traces = []
    for name, look, rows in by_list(table, looks):
        for members, part in rows.groupby("members", sort=False):
            bar = go.Bar(
                x=[f"{low}–{low + 10}" for low in part["uas_from"]],
                y=list(part["trees"]),
                name=escape_plotly(name),
                marker={"color": look.colour, "line": {"color": look.colour, "width": 1}},
                marker_pattern={"shape": look.pattern, "fillmode": "overlay", "size": 5},
                marker_pattern_fgcolor="white",
                hovertemplate="%{y:.1f}%",
            )
            if members == "distinct":
                bar.update(name=f"{escape_plotly(name)}, distinct", marker_color="rgba(0,0,0,0)")
                bar.update(marker_pattern_shape="", marker_line_width=1.5)
            traces.append(bar)
    return plot(
        traces, "UAS of a tree", "Share of trees (%)", hovermode="x unified", bargroupgap=0.15
    )


def reliability(table: pd.DataFrame, looks: Looks) -> go.Figure:
    """Accuracy against confidence. A marker's area grows with its number of arcs."""
    traces = []
    for name, look, rows in by_list(table, looks):
        steady = rows["arcs"] >= _FEW_ARCS
        line = series(name, look, rows["confidence"][steady], rows["accuracy"][steady])
        bins = series(name, look, rows["confidence"], rows["accuracy"], mode="markers").update(
            marker_size=list(4 + 14 * (rows["arcs"] / table["arcs"].max()) ** 0.5),
            marker_line_width=0,
            customdata=list(rows["arcs"]),
            hovertemplate="%{y:.0%} right at confidence %{x:.0%}, of %{customdata:,} arcs",
        )
        traces += [line.update(mode="lines", showlegend=False, hoverinfo="skip"), bins]
    shares = {"range": [0, 1.04], "tickformat": ".0%", "dtick": 0.2}
    return plot(
        [*traces, guide("Ideal", [0, 1], [0, 1])],
        "Confidence",
        "Arcs that are right",
        xaxis=shares,
        yaxis=shares,
        height=360,
    )


def coverage(table: pd.DataFrame, looks: Looks) -> go.Figure:
    """Accuracy against the share of arcs kept, the most confident first."""
    traces = [
        series(name, look, rows["coverage"], rows["accuracy"], marker_maxdisplayed=8).update(
            customdata=list(rows["threshold"]),
            hovertemplate="%{x:.0%} of arcs reach confidence %{customdata:.0%}: %{y:.1%} right",
        )
        for name, look, rows in by_list(table[table["coverage"] >= _LEAST_COVERAGE], looks)
    ]
    return plot(
        traces,
        "Coverage: arcs kept, the most confident first",
        "Kept arcs that are right",
        xaxis={"range": [0, 1.02], "tickformat": ".0%"},
        yaxis_tickformat=".0%",
        height=360,
    )
