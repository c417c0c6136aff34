"""Arc marginals as a table and as a Plotly heatmap, whose parts serve for tags too."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tremula.figures.arcs import Heads
from tremula.figures.palette import COLOURS, translucent
from tremula.figures.text import escape_plotly, right_to_left, shorten

_RIM = {"width": 1, "color": "white"}


def arc_table(
    forms: Sequence[str], marginals: np.ndarray, mom: np.ndarray, gold: np.ndarray | None = None
) -> pd.DataFrame:
    """A row for each arc that is in the list or in the gold tree, by word and then by marginal."""
    shown = marginals > 0
    if gold is not None:
        shown[gold, np.arange(1, len(forms) + 1)] = True
    heads, words = np.nonzero(shown)
    order = np.lexsort((-marginals[heads, words], words))
    heads, words = heads[order], words[order]
    names = np.array(["(root)", *forms], object)
    columns = {
        "word": words,
        "form": names[words],
        "head": heads,
        "head form": names[heads],
        "marginal": marginals[heads, words],
        "in MOM": mom[words - 1] == heads,
    }
    if gold is not None:
        columns["in gold"] = gold[words - 1] == heads
    return pd.DataFrame(columns)


def marginal_heatmap(
    forms: Sequence[str],
    marginals: np.ndarray,  # (n+1, n+1), [head, dependent]
    colour: str,
    mom: np.ndarray,
    gold: np.ndarray | None = None,
    fixed: Collection[int] = (),
) -> go.Figure:
    """A column a word and a row a head, with the arcs of MOM dotted and those of gold framed.

    The words in `fixed` have a cross on their dot. Each marker's x is its word's number, which
    is what a click on it reports.
    """
    n = len(forms)
    names = ["root", *map(label, forms)]
    cell = float(np.clip(380 / n, 11, 26))
    arcs = arc_table(forms, marginals, mom, gold)
    # A heatmap reports no clicks, so unseen markers take them, and the hovering too.
    targets = go.Scatter(
        x=arcs["word"].tolist(),
        y=arcs["head"].tolist(),
        text=[
            f"{names[word]} depends on {names[head]}: {share:.0%}"
            for word, head, share in arcs[["word", "head", "marginal"]].itertuples(index=False)
        ],
        mode="markers",
        marker={"size": cell, "symbol": "square", "color": "rgba(0,0,0,0)"},
        hoverinfo="text",
        showlegend=False,
    )
    traces = [cells(marginals[:, 1:], colour, hoverinfo="skip"), targets]
    traces += marks("MOM", mom, gold, cell)
    if fixed:
        cross = {"size": 0.55 * cell, "symbol": "cross", "color": COLOURS["MOM"], "line": _RIM}
        traces.append(_marked("fixed", list(fixed), [mom[word - 1] for word in fixed], cross))
    figure = framed(traces, forms, names, int(min(150 + cell * (n + 1), 1400)))
    return figure.update_layout(xaxis_title_text="word", yaxis_title_text="head")


def label(text: str) -> str:
    return escape_plotly(shorten(text, 14))


def cells(shares: np.ndarray, colour: str, **options: Any) -> go.Heatmap:
    """A column a word, from x = 1. The least share above 0 already shows."""
    steps = ((0, 0.04), (0.005, 0.14), (0.3, 0.5), (1, 1))
    return go.Heatmap(
        z=shares.astype(np.float32),
        x0=1,
        zmin=0,
        zmax=1,
        colorscale=[[share, translucent(colour, opacity)] for share, opacity in steps],
        colorbar={"thickness": 8, "len": 0.6, "tickformat": ".0%", "outlinewidth": 0},
        xgap=1,
        ygap=1,
        **options,
    )


def marks(name: str, chosen: Heads, gold: Heads | None, cell: float) -> list[go.Scatter]:
    """A dot in each word's `chosen` row, and a frame around its gold one."""
    dot = {"size": 0.4 * cell, "color": COLOURS["MOM"], "line": _RIM}
    frame = {"size": 0.8 * cell, "symbol": "square-open", "color": COLOURS["gold"]}
    frame["line"] = {"width": 2}
    return [
        _marked(title, np.arange(1, len(rows) + 1), rows, marker)
        for title, rows, marker in ((name, chosen, dot), ("gold", gold, frame))
        if rows is not None
    ]


def _marked(name: str, words: Heads, rows: Heads, marker: dict[str, Any]) -> go.Scatter:
    return go.Scatter(
        x=words,
        y=rows,
        name=name,
        mode="markers",
        marker=marker,
        unselected={"marker": {"opacity": 1}},
        hoverinfo="skip",
    )


def framed(
    traces: Sequence[Any], forms: Sequence[str], rows: Sequence[str], height: int
) -> go.Figure:
    """The words along the bottom, the way they are read, and the labels `rows` down the side."""
    n = len(forms)
    axis = {"showgrid": False, "zeroline": False, "automargin": True, "tickfont": {"size": 11}}
    across = {"tickvals": np.arange(1, n + 1), "ticktext": [*map(label, forms)], "tickangle": -55}
    ends = [n + 0.5, 0.5] if right_to_left(forms) else [0.5, n + 0.5]
    down = {"tickvals": np.arange(len(rows)), "ticktext": rows, "range": [len(rows) - 0.5, -0.5]}
    layout = {
        "xaxis": axis | across | {"range": ends},
        "yaxis": axis | down,
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 28, "b": 0},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return go.Figure(traces, layout=layout)
