"""Where the words and arcs of a diagram go, in pixels from the left."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from tremula.figures.arcs import CROSS, STAR, Arc, Diagram, levels
from tremula.figures.text import right_to_left, shorten, text_width

WORD_SIZE, TAG_SIZE, LABEL_SIZE = 18, 10.5, 12
LONGEST_WORD = 28  # characters shown; the tooltip has the rest
_MARGIN, _WORD_GAP, _NARROWEST = 14, 16, 54
_FIRST_STOREY, _STOREY, _TALLEST = 30, 21, 260
_DEEPEST = 125


@dataclass(frozen=True)
class Route:
    """An arc's course. It rises from `start` by `height` and comes down at `end`."""

    arc: Arc
    start: float
    end: float
    height: float
    slope: float  # the width of the rising and falling quarter ellipses, in heights

    @property
    def reach(self) -> float:
        return min(abs(self.end - self.start) / 2, self.slope * self.height)

    def point(self, along: float) -> tuple[float, float]:
        """The x and the rise at a share of the way from `start` to `end`."""
        inset = min(along, 1 - along) * abs(self.end - self.start)
        left_to_climb = 1 - inset / self.reach if inset < self.reach else 0
        rise = self.height * math.sqrt(1 - left_to_climb**2)
        return self.start + along * (self.end - self.start), rise


@dataclass(frozen=True)
class Layout:
    width: float
    centres: list[float]  # of words 1 to n, at 0 to n-1
    widths: list[float]
    above: list[Route]
    below: list[Route]


def caption(arc: Arc) -> str:
    """The text on an arc."""
    return f"{CROSS if arc.wrong else STAR if arc.gold else ''} {arc.label}".strip()


def thickness(arc: Arc) -> float:
    return 1.7 if arc.share is None else 0.8 + 2.9 * arc.share


def lay_out(diagram: Diagram) -> Layout:
    widths = _column_widths(diagram)
    width = sum(widths) + 2 * _MARGIN
    centres = [_MARGIN + edge - w / 2 for edge, w in zip(accumulate(widths), widths, strict=True)]
    if right_to_left(diagram.forms):
        centres = [width - centre for centre in centres]
    above = _routes(diagram.above, _storey_heights(diagram.above), 1.15, centres, widths)
    below = _routes(diagram.below, _rival_depths(diagram.below), 2.2, centres, widths)
    return Layout(width, centres, widths, above, below)


def _column_widths(diagram: Diagram) -> list[float]:
    widths = [
        max(
            text_width(shorten(form, LONGEST_WORD), WORD_SIZE) + _WORD_GAP,
            text_width(shorten(tag, LONGEST_WORD), TAG_SIZE) + _WORD_GAP,
            _NARROWEST,
        )
        for form, tag in zip(diagram.forms, diagram.tags, strict=True)
    ]
    for arc in diagram.above:  # an arc between neighbours must have room for its label
        left, right = arc.span
        if left and right - left == 1:
            room = (widths[left - 1] + widths[right - 1]) / 2
            lack = max(0, text_width(caption(arc), LABEL_SIZE) + 26 - room)
            widths[left - 1] += lack
            widths[right - 1] += lack
    return widths


def _storey_heights(arcs: Sequence[Arc]) -> list[float]:
    storeys = levels(arcs)
    top = max(storeys, default=0)
    step = max(15, min(_STOREY, _TALLEST / (top + 1)))
    return [_FIRST_STOREY + step * ((storey or top + 1) - 1) for storey in storeys]


def _rival_depths(arcs: Sequence[Arc]) -> list[float]:
    """Rivals are too many for a storey each, so they share depths, in order of length.

    Direction counts too, which parts the two arcs between the same pair of words.
    """
    kinds = [(abs(arc.head - arc.dependent), arc.head > arc.dependent) for arc in arcs]
    ranks = sorted({kind for kind, arc in zip(kinds, arcs, strict=True) if arc.head})
    step = min(12, (_DEEPEST - _FIRST_STOREY) / max(1, len(ranks)))
    depth = {kind: _FIRST_STOREY + step * rank for rank, kind in enumerate(ranks)}
    deepest = _FIRST_STOREY + step * len(ranks) + 8
    return [depth[kind] if arc.head else deepest for kind, arc in zip(kinds, arcs, strict=True)]


def _routes(
    arcs: Sequence[Arc],
    heights: list[float],
    slope: float,
    centres: list[float],
    widths: list[float],
) -> list[Route]:
    """Give each arc's ends places of their own at their words, in the order that nests them."""
    ends = defaultdict(list)
    for index, arc in enumerate(arcs):
        if arc.head:
            side = 1 if centres[arc.head - 1] > centres[arc.dependent - 1] else -1
            ends[arc.dependent].append((side, -side * heights[index], index))
            ends[arc.head].append((-side, side * heights[index], index))
        else:
            ends[arc.dependent].append((0, 0, index))
    places = {}
    for word, here in ends.items():
        order = [index for *_, index in sorted(here)]
        rooms = [thickness(arcs[i]) + (6 if arcs[i].dependent == word else 2) for i in order]
        scale = min(1, 0.6 * widths[word - 1] / sum(rooms))
        for index, edge, room in zip(order, accumulate(rooms), rooms, strict=True):
            places[index, word] = centres[word - 1] + scale * (edge - room / 2 - sum(rooms) / 2)
    return [
        Route(
            arc, places[i, arc.head or arc.dependent], places[i, arc.dependent], heights[i], slope
        )
        for i, arc in enumerate(arcs)
    ]
