"""What the plots of several lists share: how each list looks, and the frame around them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from tremula.figures.palette import NEUTRAL
from tremula.figures.text import escape_plotly

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down", "x", "star", "cross")
_PATTERNS = ("", "/", ".", "\\", "x", "-", "+", "|")
_GLYPHS = "●■◆▲▼✖★✚"


class Look(NamedTuple):
    """Lists differ in shape as well as colour, so a figure can be printed in grey."""

    colour: str
    symbol: str
    pattern: str
    glyph: str  # the symbol, for text


Looks = Mapping[str, Look]


def looks(colours: Mapping[str, str]) -> dict[str, Look]:
    """A look for each name. A colour that comes again is made lighter, then darker."""
    found: dict[str, Look] = {}
    used: Counter[str] = Counter()
    shapes = list(zip(_SYMBOLS, _PATTERNS, _GLYPHS, strict=True))
    for place, (name, colour) in enumerate(colours.items()):
        towards, share = ((0, 0), (255, 0.42), (0, 0.3))[used[colour] % 3]
        used[colour] += 1
        shade = bytes(round(v + share * (towards - v)) for v in bytes.fromhex(colour[1:]))
        found[name] = Look(f"#{shade.hex()}", *shapes[place % len(shapes)])
    return found


def by_list(table: pd.DataFrame, looks: Looks) -> Iterator[tuple[str, Look, pd.DataFrame]]:
    """The rows of each list that the table has, in the order of `looks`."""
    for name, look in looks.items():
        if len(rows := table[table["list"] == name]):
            yield name, look, rows


def series(name: str, look: Look, x: Any, y: Any, **options: Any) -> go.Scatter:
    """A list's line and markers. `options` change the trace, as in `marker_size=4`."""
    return go.Scatter(
        x=list(x),
        y=list(y),
        name=escape_plotly(name),
        legendgroup=escape_plotly(name),
        mode="lines+markers",
        line={"color": look.colour, "width": 2},
        marker={"color": look.colour, "symbol": look.symbol, "size": 8},
    ).update(**options)


def guide(name: str, x: Sequence[float], y: Sequence[float], **options: Any) -> go.Scatter:
    """A line to read the others against."""
    line = {"color": NEUTRAL, "width": 1.5, "dash": "dot"}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=line, hoverinfo="skip").update(
        options
    )


def whiskers(rows: pd.DataFrame) -> dict[str, Any]:
    """Error bars from `low` to `high` around `gain`."""
    above, below = rows["high"] - rows["gain"], rows["gain"] - rows["low"]
    return {"array": list(above), "arrayminus": list(below), "thickness": 1.5, "width": 3}


def plot(traces: Sequence[Any], x: str, y: str, **layout: Any) -> go.Figure:
    """A figure with titled axes and a legend on top. `layout` changes it, as in `xaxis_type=`."""
    axis = {"showline": True, "linecolor": NEUTRAL, "ticks": "outside", "ticklen": 4}
    axis |= {"tickcolor": NEUTRAL, "zeroline": False, "automargin": True}
    return go.Figure(
        traces,
        layout={
            "xaxis": axis | {"title": {"text": x, "standoff": 8}},
            "yaxis": axis | {"title": {"text": y, "standoff": 8}},
            "height": 330,
            "meta": {"column": True},  # It can be saved at the width of a paper's column.
            "margin": {"l": 0, "r": 8, "t": 8, "b": 0},
            "showlegend": True,
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "legend_tracegroupgap": 0,
        },
    ).update_layout(**layout)
