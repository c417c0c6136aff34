"""One step of a left-corner derivation: the tree so far, the stack and the decision's rivals."""

import pandas as pd
import plotly.graph_objects as go

from tremula.const.derivation import Configuration
from tremula.const.explain import Step
from tremula.const.tree import TOP, Span, Tree
from tremula.figures.arcs import percent
from tremula.figures.palette import COLOURS, NEUTRAL, translucent
from tremula.figures.phrases import caption, forest_svg, heights
from tremula.figures.text import escape_plotly

_SHOWN = 6
_OPEN = COLOURS["multiplicative"]


def stack(tree: Tree, state: Configuration) -> list[str]:
    """The stack's entries, from ROOT to the top."""
    return ["ROOT"] + [
        "-".join(label) or f"{tree.words[start]}/{tree.tags[start]}" for label, start in state.stack
    ]


def partial_svg(tree: Tree, step: Step) -> str:
    """What has been built once `step` is taken.

    Phrases that are still on the stack are dashed, and the one on top has heavy branches.
    """
    nodes, closed, position = step.after
    ends = [node.start for node in nodes[1:]] + [position]
    growing = [
        Span(label, node.start, end)
        for node, end in zip(nodes, ends, strict=False)
        for label in node.label
        if label != TOP
    ]
    spans = [(span, True) for span in growing] + [(span, False) for span in reversed(closed)]
    spans.sort(key=lambda item: (item[0].start, -item[0].end))
    styles = [(caption(span.label), _OPEN if grows else NEUTRAL, grows) for span, grows in spans]
    so_far = tree.with_spans(span for span, _ in spans)
    on_top = [span for span in growing if span.end == position]
    return forest_svg(so_far, styles, position, max(heights(tree)), on_top)


def decision_table(step: Step) -> pd.DataFrame:
    rows = [(name, chance, name == step.decision) for name, chance in step.options.items()]
    return pd.DataFrame(rows, columns=["decision", "probability", "taken"])


def decision_chart(step: Step) -> go.Figure:
    """The likeliest next decisions, and the one that was taken."""
    table = decision_table(step)
    table = table[(table.index < _SHOWN) | table["taken"]].tail(_SHOWN + 1)
    bars = go.Bar(
        x=table["probability"].tolist(),
        y=[escape_plotly(name) for name in table["decision"]],
        text=[
            percent(chance) + " ← taken" * taken
            for chance, taken in zip(table["probability"], table["taken"], strict=True)
        ],
        marker_color=[_OPEN if taken else translucent(NEUTRAL, 0.5) for taken in table["taken"]],
        orientation="h",
        textposition="outside",
        cliponaxis=False,
        hovertemplate="%{y}: %{x:.2%}<extra></extra>",
    )
    layout = {
        "xaxis": {"range": [0, 1.6], "visible": False},
        "yaxis": {"autorange": "reversed", "automargin": True, "type": "category"},
        "height": 210,
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
    }
    return go.Figure(bars, layout=layout)
