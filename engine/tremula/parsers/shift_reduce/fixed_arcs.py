"""Which actions still lead to a tree that holds the fixed arcs.

The rules are exact: they bar no such tree, and every state that they allow can be completed. So no
beam runs dry, and none wastes a place. Beyond its view, a state needs two facts about its stack:

- `waiting` is the highest word under s0 whose fixed head is to its left. It can leave the stack
  only by RIGHT, so it must be gone before a word is shifted whose fixed arcs reach over it.
- `rooted` says that the bottom word, if it is not s0, may be the root. Until then the last word
  that may be the root is kept for it.
"""

import numpy as np

from tremula.base.jit import inner
from tremula.lists.constraints import Constraints
from tremula.parsers.shift_reduce.transitions import HEAD, LEFT, SHIFT, part
from tremula.text.treebank import FREE

_WORD = np.dtype(
    [
        ("head", np.int32),  # 0 if it is free, or the root.
        ("first", np.int32),  # The first and last of the word itself and its fixed dependents.
        ("last", np.int32),
        # Its chain is the word, its fixed head if that is to its right, and so on.
        ("reach", np.int32),  # The first word that has a fixed arc with one of its chain.
        ("ends_in_root", np.bool_),  # Whether its chain ends in the last word that may be the root.
        ("may_be_root", np.bool_),
        ("root_later", np.bool_),  # Whether a later word may be the root.
    ],
    align=True,
)
NO_RULES = np.empty(0, _WORD)


def crossing(constraints: Constraints) -> np.ndarray:
    """(n,) of bool: the words whose fixed arcs cannot all be in one projective tree."""
    covers, (low, high) = _covers(constraints.heads), _ends(constraints.heads)
    crosses = covers[:, low - 1] & (high[:, None] < high)
    found = crosses.any(axis=0) | crosses.any(axis=1)
    found |= (covers & constraints.below[1:, 1:].T).any(axis=1)  # An arc over its own ancestor.
    if covers[:, constraints.may_be_root].any(axis=0).all():
        found |= covers[:, constraints.may_be_root].any(axis=1)
    return found


def rules_of(constraints: Constraints) -> np.ndarray:
    """A record for each word, from index 1. No arcs may be `crossing`."""
    heads = [0, *np.where(constraints.heads == FREE, 0, constraints.heads).tolist()]
    words = range(len(heads))
    roots = np.append(False, constraints.may_be_root & ~_covers(constraints.heads).any(axis=0))
    last_root = np.flatnonzero(roots)[-1]
    first, last = list(words), list(words)
    for word, head in enumerate(heads):
        first[head], last[head] = min(first[head], word), max(last[head], word)
    reach, ends = [min(first[word], heads[word] or word) for word in words], list(words)
    for word in reversed(words):
        if (head := heads[word]) > word:
            reach[word], ends[word] = min(reach[word], reach[head]), ends[head]
    columns = heads, first, last, reach, ends == last_root, roots, words < last_root
    return np.array(list(zip(*columns, strict=True)), _WORD)


def _ends(heads: np.ndarray) -> np.ndarray:
    """(2, n): the first and last word of each word's fixed arc. Without one, both are the word."""
    words = np.arange(1, len(heads) + 1)
    return np.sort([words, np.where(heads > 0, heads, words)], axis=0)


def _covers(heads: np.ndarray) -> np.ndarray:
    """(n, n) of bool: whether one word's fixed arc passes over another word."""
    words, (low, high) = np.arange(1, len(heads) + 1), _ends(heads)
    return (low[:, None] < words) & (words < high[:, None])


@inner
def allows(rules: np.ndarray, state: np.record, action: int, new: np.record) -> bool:
    """Whether `state` may take an action that is otherwise open to it, and so become `new`.

    After a shift, this fills in the new state's `waiting` and `rooted`.
    """
    s0, s1 = part(state.s0, HEAD), part(state.s1, HEAD)
    top, second = rules[s0], rules[s1]
    if action == SHIFT:
        waits, coming = 0 < top.head < s0, rules[state.q0]
        new.waiting = s0 if waits else state.waiting
        new.rooted = state.rooted if s1 else top.may_be_root
        return (
            top.first >= state.start
            and (top.head == s1 or not waits)
            and new.waiting <= coming.reach
            and (new.rooted != 0 or (top.root_later and not (new.waiting and coming.ends_in_root)))
        )
    if action == LEFT:
        return (
            (second.head == 0 or second.head == s0)
            and second.last < state.start
            and (state.s2 != 0 or top.may_be_root or top.root_later)
        )
    return (
        (top.head == 0 or top.head == s1)
        and top.first >= state.start
        and top.last < state.q0
        and (state.rooted != 0 or top.root_later)
    )
