"""The marginals of labelled spans, as a table and as a chart of bars along the sentence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tremula.const.klist import TreeList
from tremula.const.scoring import matches
from tremula.const.tree import Span, Tree
from tremula.figures.arcs import CROSS, STAR, percent
from tremula.figures.palette import COLOURS, WRONG
from tremula.figures.phrases import PHRASE_SIZE, WORD_ROW, Row, caption, word_row
from tremula.figures.text import escape_xml, shorten

RAREST = 0.03
"""Rarer spans would bury the chart, so only the table has them, unless they are gold."""
_MARGIN, _STOREY, _BAR = 8, 24, 20


class _Bar(NamedTuple):
    span: Span
    share: float
    colour: str
    mark: str


def span_table(trees: TreeList, gold: Tree | None = None) -> pd.DataFrame:
    """A row for each span that is in the list or in the gold tree. Words count from 1."""
    mom = set(trees.mom().spans)
    shares = dict.fromkeys(gold.spans if gold else (), 0.0) | trees.marginals
    spans = sorted(shares, key=lambda span: (span.start, -span.end, -shares[span]))
    columns = {
        "label": [span.label for span in spans],
        "first word": [span.start + 1 for span in spans],
        "last word": [span.end for span in spans],
        "words": [" ".join(trees[0].words[span.start : span.end]) for span in spans],
        "marginal": [shares[span] for span in spans],
        "in MOM": [span in mom for span in spans],
    }
    if gold:
        columns["in gold"] = [_is_gold(span, gold) for span in spans]
    return pd.DataFrame(columns)


def span_chart(trees: TreeList, colour: str, gold: Tree | None = None) -> str:
    """SVG: the MOM tree's phrases above the words, and their rivals below in `colour`.

    Each bar is as solid as its marginal is high. Gold phrases that MOM lacks are starred.
    """
    mom = trees.mom()
    wrong = [verdict is False for verdict in matches(gold or mom, mom)]
    above = [
        _Bar(span, share, WRONG if bad else COLOURS["MOM"], CROSS * bad)
        for span, share, bad in zip(mom.spans, trees.support(mom), wrong, strict=True)
    ][::-1]
    missed = set()
    if gold:
        found = matches(mom, gold)
        missed = {span for span, seen in zip(gold.spans, found, strict=True) if seen is False}
    shares = dict.fromkeys(sorted(missed), 0.0) | trees.marginals
    below = [
        _Bar(span, share, *((COLOURS["gold"], STAR) if span in missed else (colour, "")))
        for span, share in sorted(shares.items(), key=lambda item: -item[1])
        if span not in mom.spans and (share >= RAREST or span in missed)
    ]
    narrow = (bar for bar in above + below if bar.span.end - bar.span.start == 1)
    row = word_row(mom, ((bar.span.start, _caption(bar)) for bar in narrow))
    up, down = _storeys(above, len(mom), nested=True), _storeys(below, len(mom), nested=False)
    top = _MARGIN + _STOREY * (max(up, default=-1) + 1)
    bottom = top + WORD_ROW + _MARGIN
    parts = [
        *_bars(row, above, [top - _STOREY * (storey + 1) for storey in up]),
        *row.words(top),
        *_bars(row, below, [bottom + _STOREY * storey for storey in down]),
    ]
    return row.document(bottom + _STOREY * (max(down, default=-1) + 1), parts)


def _is_gold(span: Span, gold: Tree) -> bool:
    return span in gold.spans or bool(matches(gold, gold.with_spans([span]))[0])


def _caption(bar: _Bar) -> str:
    return caption(bar.span.label, bar.share, bar.mark)


def _storeys(bars: Sequence[_Bar], n: int, nested: bool) -> list[int]:
    """Place each bar in turn: on top of all before it if `nested`, else in the first gap."""
    taken = np.zeros((len(bars) + 1, n), bool)
    storeys = []
    for (_, start, end), *_ in bars:
        busy = taken[:, start:end].any(axis=1)
        storey = int(np.flatnonzero(busy).max(initial=-1) + 1 if nested else busy.argmin())
        taken[storey, start:end] = True
        storeys.append(storey)
    return storeys


def _bars(row: Row, bars: Sequence[_Bar], tops: Sequence[float]) -> Iterator[str]:
    for bar, y in zip(bars, tops, strict=True):
        label, start, end = bar.span
        left, right = sorted((row.edges[start], row.edges[end]))
        words = shorten(" ".join(row.sentence.words[start:end]), 200)
        dashes = ' stroke-dasharray="4 3"' * (bar.colour == WRONG)
        yield (
            f'<g class="span{" wrong" * (bar.colour == WRONG)}">'
            f"<title>{escape_xml(f'{label}, {percent(bar.share)}: {words}')}</title>"
            f'<rect x="{left + 2:.1f}" y="{y}" width="{right - left - 4:.1f}" height="{_BAR}"'
            f' rx="5" fill="{bar.colour}" fill-opacity="{0.04 + 0.4 * bar.share:.2f}"'
            f' stroke="{bar.colour}" stroke-opacity="{1 if bar.mark else 0.45}"{dashes}/>'
            f'<text x="{row.centre(start, end):.1f}" y="{y + 14.5}" font-size="{PHRASE_SIZE}"'
            f' direction="ltr">{escape_xml(_caption(bar))}</text></g>'
        )
