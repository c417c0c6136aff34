"""Reading `np.savez(path, *matrices)`: a matrix of log-scores, [head, dependent], a sentence."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tremula.base import npz
from tremula.base.errors import InputError
from tremula.base.files import Source, name_of
from tremula.base.limits import MAX_SCORE, MAX_WORDS, megabytes
from tremula.lists.spanning import best_tree
from tremula.parsers.given.entry import Entries, Item, plain_id
from tremula.text.treebank import Sentence

_HOW = "np.savez(path, *matrices)"
_LARGEST_MEMBER = 8 * (MAX_WORDS + 1) ** 2 + 4096  # Of float64, with its header.


def entries(source: Source, items: Iterable[Item], max_bytes: int | None = None) -> Entries:
    """Matrices go with sentences in order or, if they were saved under names, by `sent_id`."""
    name = name_of(source)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(npz.opened(source))
        except npz.Foreign as error:
            raise InputError(f"{error.cause}. Write it with {_HOW}", name) from None
        if max_bytes is not None and sum(file.sizes.values()) > max_bytes:
            cause = f"The scores are over the limit of {megabytes(max_bytes)} unpacked"
            raise InputError(cause, name)
        members = {plain_id(key): key for key in file.sizes}
        numbered = "arr_0" in members
        count = 0

        def matrix(index: int, sentence: Sentence) -> np.ndarray:
            key = f"arr_{index}" if numbered else plain_id(sentence.id)
            try:
                if key not in members:
                    raise InputError(f"is missing. Name it by its sent_id, or use {_HOW}")
                return checked_scores(_array(file, members[key]), len(sentence))
            except InputError as error:
                which = f" ({key})" if numbered and key in members else ""
                cause = f"The matrix{which} for sentence {sentence.id} {error.cause}"
                raise InputError(cause, name) from None

        remaining = iter(items)
        for count, item in enumerate(remaining, 1):
            if numbered and count > len(members):
                count += sum(1 for _ in remaining)
                break
            yield item, partial(matrix, count - 1)
        if len(members) > count or (numbered and len(members) < count):
            cause = f"The number of matrices is {len(members):,}, but of sentences {count:,}"
            raise InputError(cause, name)


def _array(file: npz.Npz, key: str) -> np.ndarray:
    if file.sizes[key] > _LARGEST_MEMBER:
        raise InputError(f"is larger than that of a sentence at the limit of {MAX_WORDS:,} words")
    try:
        return file.array(key)
    except npz.Foreign:
        raise InputError(f"is pickled, which is unsafe to read. Write it with {_HOW}") from None
    except npz.Damaged:
        raise InputError("is damaged") from None


def checked_scores(matrix: ArrayLike, words: int) -> np.ndarray:
    """A copy with the impossible arcs barred. An error's cause goes on from "The matrix"."""
    size = words + 1
    try:
        array = np.asarray(matrix)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"is not an array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"holds {array.dtype.name} values, not real numbers")
    if array.shape != (size, size):
        hint = f". Write them with {_HOW}, with the star" if array.ndim == 3 else ""
        raise InputError(
            f"has the shape {array.shape}, but the root and the sentence's words need "
            f"{(size, size)}{hint}"
        )
    scores = np.array(array, np.float64, order="C")
    scores[:, 0] = -np.inf
    np.fill_diagonal(scores, -np.inf)
    if len(bad := np.argwhere(~(scores <= MAX_SCORE))):
        head, word = bad[0]
        raise InputError(
            f"has {scores[head, word]:g} at [{head}, {word}]. "
            f"A score must be a number up to {MAX_SCORE:g}, or -inf to bar the arc"
        )
    scores[scores < -MAX_SCORE] = -np.inf  # Masks such as np.finfo(float).min would overflow.
    try:
        best_tree(scores)
    except InputError:
        turned = not np.isfinite(scores[0]).any()
        hint = ". Rows are heads, and row 0 is the root: is it transposed?" if turned else ""
        raise InputError(f"bars so many arcs that no tree has a single root{hint}") from None
    return scores
