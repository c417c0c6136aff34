"""Arc marginals as a table and as a Plotly heatmap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tremula.figures.palette import COLOURS, translucent
from tremula.figures.text import escape_plotly, shorten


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
) -> go.Figure:
    """A column a word and a row a head, with the arcs of MOM dotted and those of gold framed.

    Each marker's x is its word's number, which is what a click on it reports.
    """
    n = len(forms)
    names = ["root", *(escape_plotly(shorten(form, 14)) for form in forms)]
    words = np.arange(1, n + 1)
    cell = float(np.clip(380 / n, 11, 26))
    arcs = arc_table(forms, marginals, mom, gold)
    traces = [
        go.Heatmap(
            z=marginals[:, 1:].astype(np.float32),
            x0=1,
            zmin=0,
            zmax=1,
            colorscale=[
                [share, translucent(colour, opacity)]
                for share, opacity in ((0, 0.04), (0.005, 0.14), (0.3, 0.5), (1, 1))
            ],
            colorbar={"thickness": 8, "len": 0.6, "tickformat": ".0%", "outlinewidth": 0},
            xgap=1,
            ygap=1,
            hoverinfo="skip",
        ),
        # A heatmap reports no clicks, so unseen markers take them, and the hovering too.
        go.Scatter(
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
        ),
    ]
    dot = {"size": 0.36 * cell, "color": COLOURS["MOM"], "line": {"width": 1, "color": "white"}}
    marks = [("MOM", mom, dot)]
    if gold is not None:
        frame = {"size": 0.8 * cell, "symbol": "square-open", "color": COLOURS["gold"]}
        marks.append(("gold", gold, frame | {"line": {"width": 2}}))
    traces += [
        go.Scatter(
            x=words,
            y=heads,
            name=name,
            mode="markers",
            marker=marker,
            unselected={"marker": {"opacity": 1}},
            hoverinfo="skip",
        )
        for name, heads, marker in marks
    ]
    axis = {"showgrid": False, "zeroline": False, "automargin": True, "tickfont": {"size": 11}}
    columns = {"tickvals": words, "ticktext": names[1:], "range": [0.5, n + 0.5], "tickangle": -55}
    rows = {"tickvals": np.arange(n + 1), "ticktext": names, "range": [n + 0.5, -0.5]}
    return go.Figure(
        traces,
        layout={
            "xaxis": axis | columns | {"title": {"text": "word"}},
            "yaxis": axis | rows | {"title": {"text": "head"}},
            "height": int(min(150 + cell * (n + 1), 1400)),
            "margin": {"l": 0, "r": 0, "t": 28, "b": 0},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        },
    )
