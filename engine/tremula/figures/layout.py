"""Where the words and arcs of a diagram go, in pixels from the left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from tremula.figures import geometry
from tremula.figures.arcs import CROSS, STAR, Arc, Diagram
from tremula.figures.text import right_to_left, shorten, text_width

WORD_SIZE, TAG_SIZE, LABEL_SIZE = 18, 10.5, 12
LONGEST_WORD = 28  # characters shown; the tooltip has the rest
CORE = 1.6  # The gap within the double line of a fixed arc.
_MARGIN, _WORD_GAP = 14, 16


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
    return 4.6 if arc.fixed else 1.7 if arc.share is None else 0.8 + 2.9 * arc.share


def lay_out(diagram: Diagram) -> Layout:
    widths = column_widths(diagram.forms, diagram.tags)
    for arc in diagram.above:  # An arc between neighbours must have room for its label.
        left, right = arc.span
        if left and right - left == 1:
            room = (widths[left - 1] + widths[right - 1]) / 2
            lack = max(0, text_width(caption(arc), LABEL_SIZE) + 26 - room)
            widths[left - 1] += lack
            widths[right - 1] += lack
    width, centres = columns(widths, right_to_left(diagram.forms))

    def route(arc: Arc, height: float, at_head: float, at_word: float, slope: float) -> Route:
        start, end = centres[(arc.head or arc.dependent) - 1], centres[arc.dependent - 1]
        way = 1 if end > start else -1
        return Route(arc, start + way * at_head, end - way * at_word, height, slope)

    tree = np.zeros((1, len(widths)), int)
    for arc in diagram.above:
        tree[0, arc.dependent - 1] = arc.head
    heights, insets = geometry.heights(tree)[0].tolist(), geometry.insets(tree)[0].tolist()
    shapes = geometry.rival_shapes(len(widths)).tolist()
    above = [
        route(arc, heights[arc.dependent - 1], insets[arc.dependent - 1], 0, geometry.TREE_SLOPE)
        for arc in diagram.above
    ]
    below = [
        route(arc, depth, at_head, at_word, geometry.RIVAL_SLOPE)
        for arc in diagram.below
        for depth, at_head, at_word in [shapes[geometry.rival_row(arc.head, arc.dependent)]]
    ]
    return Layout(width, centres, widths, above, below)


def column_widths(forms: Sequence[str], tags: Sequence[str], least: float = 54) -> list[float]:
    return [
        max(
            text_width(shorten(form, LONGEST_WORD), WORD_SIZE) + _WORD_GAP,
            text_width(shorten(tag, LONGEST_WORD), TAG_SIZE) + _WORD_GAP,
            least,
        )
        for form, tag in zip(forms, tags, strict=True)
    ]


def columns(widths: Sequence[float], mirrored: bool) -> tuple[float, list[float]]:
    """The whole width, and the middle of each word."""
    width = sum(widths) + 2 * _MARGIN
    centres = [_MARGIN + edge - w / 2 for edge, w in zip(accumulate(widths), widths, strict=True)]
    return width, [width - centre for centre in centres] if mirrored else centres
