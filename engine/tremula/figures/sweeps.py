"""Plots of sweeps over sigma and K, and of the way to a learned sigma."""

import math
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tremula.figures.marks import Look, Looks, by_list, guide, plot, series
from tremula.figures.text import figure

MEASURES = {
    "mom_uas": "MOM UAS",
    "oracle_uas": "Oracle UAS",
    "distinct_trees": "Distinct trees",
    "pairwise_distance": "Pairwise distance (%)",
    "distinct_arcs": "Distinct arcs",
    "head_entropy": "Head entropy (bits)",
}
# Pale enough for black figures in either theme, and in one hue, so that grey keeps the order.
_SHADES = [(0, "#F4F6F8"), (1, "#7FA9F5")]
_DARKEST = 1.0  # The least gain that may have the darkest shade, in points. Losses have none.


def against_sigma(sweep: pd.DataFrame, measure: str, looks: Looks) -> go.Figure:
    """A curve for each noise, and a level line for each list that has no sigma."""
    ends = [sweep["sigma"].min(), sweep["sigma"].max()]
    traces = [
        series(name, look, rows["sigma"], rows[measure], hovertemplate="σ %{x}: %{y:.2f}")
        if rows["sigma"].notna().all()
        else series(name, look, ends, [rows[measure].iloc[0]] * 2, line_dash="dash").update(
            hovertemplate="%{y:.2f}"
        )
        for name, look, rows in by_list(sweep, looks)
    ]
    return plot(
        traces + _one_best(sweep, measure, ends),
        "Sigma",
        MEASURES[measure],
        xaxis=_log_axis(sweep["sigma"]),
    )


def against_k(sweep: pd.DataFrame, measure: str, looks: Looks) -> go.Figure:
    traces = [
        series(name, look, rows["k"], rows[measure], hovertemplate="K %{x}: %{y:.2f}")
        for name, look, rows in by_list(sweep, looks)
    ]
    traces += _one_best(sweep, measure, [sweep["k"].min(), sweep["k"].max()])
    return plot(traces, "K, the number of trees", MEASURES[measure], xaxis=_log_axis(sweep["k"]))


def against_diversity(sweep: pd.DataFrame, measure: str, diversity: str, looks: Looks) -> go.Figure:
    """Quality against diversity: a path for each noise as sigma grows, and a point for the rest."""
    traces = []
    for name, look, rows in by_list(sweep, looks):
        trace = series(name, look, rows[diversity], rows[measure])
        if rows["sigma"].notna().all():
            trace.update(customdata=list(rows["sigma"]))
            trace.update(hovertemplate="σ %{customdata}: %{y:.2f} at %{x:.2f}")
        else:
            trace.update(mode="markers", marker_size=12, hovertemplate="%{y:.2f} at %{x:.2f}")
        traces.append(trace)
    traces += _one_best(sweep, measure, [0, sweep[diversity].max()])
    return plot(traces, MEASURES[diversity], MEASURES[measure])


def gain_map(table: pd.DataFrame, measure: str) -> go.Figure:
    """A cell for each sigma and K, with its gain written in it. The greatest is in bold."""
    gains = table.pivot(index="k", columns="sigma", values=measure)
    best = table[measure].max()

    def written(gain: float) -> str:
        return ("<b>{}</b>" if gain == best else "{}").format(figure(gain, ".1f"))

    cells = go.Heatmap(
        x=[f"{sigma:g}" for sigma in gains.columns],
        y=[f"{k:,}" for k in gains.index],
        z=gains.to_numpy().tolist(),
        text=gains.map(written).to_numpy().tolist(),
        texttemplate="%{text}",
        textfont={"color": "black", "size": 12},
        hovertemplate="σ %{x}, K %{y}: %{text}<extra></extra>",
        colorscale=_SHADES,
        zmin=0,
        zmax=max(best, _DARKEST),
        showscale=False,
        xgap=2,
        ygap=2,
    )
    axis = {"type": "category", "showline": False, "showgrid": False, "ticks": ""}
    room = {"height": 90 + 36 * max(len(gains), 2), "margin_t": 28}  # The top is for the camera.
    return plot([cells], "Sigma", "K", xaxis=axis, yaxis=axis, showlegend=False, **room)


def sigma_by_step(path: pd.DataFrame, learned: float, look: Look) -> go.Figure:
    """`path` has `step`, `sigma` and `loss`."""
    tried = series(
        "Tried", look, path["step"], path["sigma"], hovertemplate="Step %{x}: σ %{y:.3g}"
    )
    end = guide(f"Learned: {learned:g}", [1, len(path)], [learned, learned])
    return plot([tried, end], "Step", "Sigma", xaxis_dtick=math.ceil(len(path) / 10))


def loss_by_sigma(path: pd.DataFrame, learned: float, look: Look, joined: bool) -> go.Figure:
    """Only losses on the same sentences and noise lie on one curve, and should be `joined`."""
    path = path.sort_values("sigma")
    tried = series("Tried", look, path["sigma"], path["loss"]).update(
        mode="lines+markers" if joined else "markers",
        customdata=list(path["step"]),
        hovertemplate="Step %{customdata}: %{y:.2f} at σ %{x:.3g}",
    )
    end = guide(f"Learned: {learned:g}", [learned] * 2, [path["loss"].min(), path["loss"].max()])
    return plot([tried, end], "Sigma", "Loss: wrong heads (%)")


def _log_axis(values: pd.Series) -> dict[str, Any]:
    digits = (1, 2, 5) if values.max() <= 300 * values.min() else (1,)
    ticks = [digit * 10.0**power for power in range(-3, 4) for digit in digits]
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}


def _one_best(sweep: pd.DataFrame, measure: str, ends: list[Any]) -> list[go.Scatter]:
    best = sweep["best_uas"].iloc[0]
    return [guide("1-best", ends, [best, best])] if measure.endswith("_uas") else []
