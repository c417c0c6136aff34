"""The shapes of arcs in pixels, for the saved drawings and the viewer alike.

An arc's ends are given as insets: how far each lies from the middle of its word, towards the arc's
other end. So shapes do not depend on the words' widths, or on the way that the sentence runs.
"""

import numpy as np

TREE_SLOPE, RIVAL_SLOPE = 1.15, 2.2
"""The width of an arc's rising and falling quarter ellipses, in heights."""

_FIRST_STOREY, _STOREY, _LEAST_STOREY, _TALLEST = 30, 21, 15, 260
_FIRST_INSET, _INSET, _WIDEST_INSET = 7, 4.5, 21
_SHALLOWEST, _DEEPEST = 24, 125


def storeys(heads: np.ndarray) -> np.ndarray:
    """A storey from 1 for each arc of the trees (T, n), so that no two run along each other.

    Short arcs are placed first and keep the low storeys, whatever the sentence's length. The root's
    arc, which is drawn as a stalk, gets the storey above all the others.
    """
    trees, gaps = np.arange(len(heads)), np.arange(heads.shape[1])
    words = np.broadcast_to(gaps + 1, heads.shape)
    others = np.where(heads, heads, words)
    left, right = np.minimum(others, words), np.maximum(others, words)
    skyline, found = np.zeros(heads.shape, np.int16), np.zeros(heads.shape, int)
    for arcs in np.argsort(right - left, axis=1, kind="stable").T:
        under = (gaps >= left[trees, arcs, None]) & (gaps < right[trees, arcs, None])
        found[trees, arcs] = (skyline * under).max(axis=1) + 1
        np.copyto(skyline, found[trees, arcs, None], "unsafe", under)
    return np.where(heads, found, skyline.max(axis=1, keepdims=True) + 1)


def heights(heads: np.ndarray) -> np.ndarray:
    """(T, n): how high each arc of these trees rises above the words."""
    levels = storeys(heads)
    step = np.clip(_TALLEST / levels.max(axis=1, keepdims=True), _LEAST_STOREY, _STOREY)
    return np.rint(_FIRST_STOREY + step * (levels - 1)).astype(int)


def insets(heads: np.ndarray) -> np.ndarray:
    """(T, n): the inset at each arc's head. Arrows point at the very middle of their word.

    Of the arcs that leave a word on one side, the longest starts nearest the middle, so they nest.
    """
    trees, words = np.arange(len(heads)), np.arange(1, heads.shape[1] + 1)
    fans = 2 * heads + (heads < words)  # A number for each side of each head.
    sizes = np.zeros((len(heads), 2 * len(words) + 2), int)
    places = np.zeros(heads.shape, int)
    for arcs in np.argsort(-abs(heads - words), axis=1).T:
        places[trees, arcs] = sizes[trees, fans[trees, arcs]]
        sizes[trees, fans[trees, arcs]] += 1
    gaps = np.maximum(np.take_along_axis(sizes, fans, axis=1) - 1, 1)
    step = np.minimum(_INSET, (_WIDEST_INSET - _FIRST_INSET) / gaps)
    return np.where(heads, np.rint(_FIRST_INSET + step * places), 0).astype(int)


def rival_shapes(words: int) -> np.ndarray:
    """(2 * words, 3): the depth, the head's inset and the dependent's of arcs below the words.

    An arc takes row `rival_row`, whichever other arcs there are, so it stays in place while a list
    changes. Direction counts as well as length, which parts the two arcs between a pair of words.
    """
    rows = np.maximum(np.arange(2.0 * words) - 2, 0)
    nearness = np.exp(-rows / 12)
    depths = _DEEPEST - (_DEEPEST - _SHALLOWEST) * nearness**0.75
    shapes = np.stack([depths + 3 * (rows % 2), 10 + 11 * nearness, 1 + 8 * nearness**2], axis=1)
    shapes[0] = min(depths[-1], 60), 0, 0
    return shapes.round(1)


def rival_row(head: int, word: int) -> int:
    return 2 * abs(head - word) + (head > word) if head else 0
