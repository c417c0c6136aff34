"""Oracle UAS against the length of the list."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go


def oracle_curves(curves: pd.DataFrame, colours: Sequence[str]) -> go.Figure:
    """A line for each column of `curves`, whose index is K."""
    dashes = ("solid", "dash", "dot")
    return go.Figure(
        [
            go.Scatter(
                x=curves.index,
                y=curves[name],
                name=name,
                mode="lines" if len(curves) > 1 else "markers",
                line={"color": colour, "dash": dashes[index % len(dashes)]},
                hovertemplate="%{y:.1f}",
            )
            for index, (name, colour) in enumerate(zip(curves, colours, strict=True))
        ],
        layout={
            "xaxis": {
                "title": {"text": "K"},
                "type": "log",
                "dtick": "D2",
                "minorloglabels": "complete",
            },
            "yaxis": {"title": {"text": "Oracle UAS"}},
            "hovermode": "x unified",
            "height": 235,
            "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
            "legend": {"x": 1, "y": 0.05, "xanchor": "right", "yanchor": "bottom"},
        },
    )
