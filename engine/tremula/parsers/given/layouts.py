"""The layouts in which parsers hand out arc scores, and turning each into ours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tremula.base.errors import InputError
from tremula.base.limits import MAX_SCORE
from tremula.base.notes import note
from tremula.lists.spanning import best_tree

HOW = "np.savez(path, *matrices)"
MOST_PROBABLE = 1.01  # Rounding can take a probability a little above 1.

# A probability of 0 is often one that was too small for its type, so it bars no arc.
_LEAST_PROBABLE = float(np.finfo(np.float32).smallest_subnormal)

_SUMMABLE = 1e15  # Added to a larger score, a difference of one nat may be rounded away.
_IMPRECISE = (
    f"Some scores are beyond ±{_SUMMABLE:g}, where sums lose their precision, so K-best lists and "
    "exact marginals may be wrong. Scale the scores down, or bar arcs with -inf."
)


class Layout(NamedTuple):
    transposed: bool = False  # Whether rows are dependents.
    probabilities: bool = False

    @property
    def axes(self) -> str:
        return "[dependent, head]" if self.transposed else "[head, dependent]"

    @property
    def name(self) -> str:
        return next(name for name, layout in LAYOUTS.items() if layout == self)

    def __str__(self) -> str:
        return f"{'probabilities' if self.probabilities else 'log-scores'}, {self.axes}"


LAYOUTS = {
    "head-dependent": Layout(),
    "dependent-head": Layout(transposed=True),
    "head-dependent-probabilities": Layout(probabilities=True),
    "dependent-head-probabilities": Layout(transposed=True, probabilities=True),
    **dict.fromkeys(("stanza", "trankit", "hopsparser", "udpipe2"), Layout(transposed=True)),
    "supar": Layout(transposed=True, probabilities=True),
}


def named(name: str | None) -> Layout | None:
    if name is not None and str(name).lower() not in LAYOUTS:
        raise InputError(f"The layout must be one of {', '.join(LAYOUTS)}, not {name!r:.40}")
    return None if name is None else LAYOUTS[name.lower()]


def numbers(matrix: ArrayLike) -> np.ndarray:
    """Here and below, an error's cause goes on from "The matrix"."""
    try:
        array = np.asarray(matrix)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"is not an array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"holds {array.dtype.name} values, not real numbers")
    return array


def by_head(array: np.ndarray, words: int, transposed: bool) -> np.ndarray | None:
    """(n+1, n): a copy with a column for each word's heads. None if the shape does not allow it."""
    array = array.T if transposed else array
    if array.shape not in ((words + 1, words + 1), (words + 1, words)):
        return None
    return np.array(array[:, -words:], np.float64)


def own_heads(words: int) -> np.ndarray:
    """The cells of `by_head` in which a word would head itself."""
    return np.eye(words + 1, words, -1, bool)


def checked_scores(matrix: ArrayLike, words: int, layout: Layout) -> np.ndarray:
    """(n+1, n+1) log-scores, [head, dependent], with the impossible arcs barred."""
    array, size = numbers(matrix), words + 1
    if (arcs := by_head(array, words, layout.transposed)) is None:
        hint = f". Write them with {HOW}, with the star" if array.ndim == 3 else ""
        if array.ndim == 2 and min(array.shape) > size:
            hint = ". If it comes from a batch, cut off the padding"
        raise InputError(
            f"has the shape {array.shape}, but the root and the sentence's words need "
            f"{(size, size)}{hint}"
        )
    if layout.probabilities:
        sound, rule = (arcs >= 0) & (arcs <= MOST_PROBABLE), "A probability must be from 0 to 1"
    else:
        sound = arcs <= MAX_SCORE
        rule = f"A score must be a number up to {MAX_SCORE:g}, or -inf to bar the arc"
    if len(bad := np.argwhere(~sound & ~own_heads(words))):
        head, word = bad[0].tolist()
        cell = [head, word + (array.shape == (size, size))]
        place = cell[::-1] if layout.transposed else cell
        raise InputError(f"has {arcs[head, word]:g} at {place}. {rule}")
    scores = np.full((size, size), -np.inf)
    scores[:, 1:] = np.log(np.fmax(arcs, _LEAST_PROBABLE)) if layout.probabilities else arcs
    np.fill_diagonal(scores, -np.inf)
    scores[scores < -MAX_SCORE] = -np.inf  # Masks such as np.finfo(float).min would overflow.
    try:
        best = best_tree(scores)
    except InputError:
        rootless = not np.isfinite(scores[0]).any()
        hint = f". Read as {layout.axes}, the root heads no word: is it transposed?" * rootless
        raise InputError(f"bars so many arcs that no tree has a single root{hint}") from None
    masked = scores < -_SUMMABLE  # Such as np.finfo(np.float32).min.
    if not masked[best, np.arange(1, size)].any():
        scores[masked] = -np.inf
    if np.abs(scores[np.isfinite(scores)]).max() > _SUMMABLE:
        note(_IMPRECISE)
    return scores
