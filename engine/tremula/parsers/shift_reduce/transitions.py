"""Arc-standard transitions, and what the features can see of a parser's state.

s0, s1 and s2 are the top three subtrees of the stack, and q0 is the next word of the queue.
Words are numbered from 1, and 0 stands for no word. A word takes its left dependents before any
right one, so each projective tree has exactly one derivation: no beam slot and no place in a
K-best list goes to a tree that is there already.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner, kernel
from tremula.lists.noise import mix

BEAM = 8
NONE = -1

SHIFT, LEFT, RIGHT = np.arange(3)  # For a plain int, numba compiles what it is passed to again.
"""LEFT makes s1 a dependent of s0; RIGHT makes s0 a dependent of s1."""

# A subtree is packed in one integer: its head word, its outermost child on each side, and how
# many children it has on each side. A lone word is its own number.
HEAD, LEFT_CHILD, RIGHT_CHILD, LEFT_COUNT, RIGHT_COUNT = np.arange(0, 50, 10)
_FIELD = 1023

STATE = np.dtype(
    [
        # The view, which is all that features see: the next word, the two subtrees on top of the
        # stack, and the head of the third.
        ("q0", np.int64),
        ("s0", np.int64),
        ("s1", np.int64),
        ("s2", np.int64),
        # Its place in a chart.
        ("key", np.int64),  # Equal for states that merge: a hash of all that search reads.
        ("start", np.int32),  # The first word of the subtree s0.
        (
            "origin",
            np.int32,
        ),  # The state that shifted that word. Its edges lead to the stacks below.
        # What `fixed_arcs` must know of the stack. Both are 0 where nothing is fixed.
        ("waiting", np.int32),
        ("rooted", np.int32),
    ]
)


class Words(NamedTuple):
    """A sentence, as the transitions need it."""

    n: int
    # For each word, the first one that the features cannot tell from it as a child or as s2.
    # States record these stand-ins, so that more of them turn out equal and merge.
    stand_in: np.ndarray
    max_count: int  # Children are counted up to this; 0 if no feature asks.


@inner(forceinline=True)
def part(subtree: int, field: int) -> int:
    return (subtree >> field) & _FIELD


@inner(forceinline=True)
def join(words: Words, s1: int, s0: int, action: int) -> int:
    """The subtree that a reduction makes."""
    head, dependent = (s0, s1) if action == LEFT else (s1, s0)
    child, count = (LEFT_CHILD, LEFT_COUNT) if action == LEFT else (RIGHT_CHILD, RIGHT_COUNT)
    head += (words.stand_in[part(dependent, HEAD)] - part(head, child)) << child
    return head + (int(part(head, count) < words.max_count) << count)


@inner(forceinline=True)
def start(state: np.record) -> None:
    """Write the first state, which has the first word on the stack."""
    state.q0, state.s0, state.s1, state.s2 = 2, 1, 0, 0
    state.key, state.start, state.origin, state.waiting, state.rooted = 0, 1, 0, 0, 0


@inner(forceinline=True)
def follow(words: Words, top: np.record, action: int, below: np.record, new: np.record) -> None:
    """Write the state that an action leads to. A reduction continues the stack of `below`.

    After a shift, `origin` is for the caller to write, and `waiting` and `rooted` for `allows`.
    """
    if action == SHIFT:
        new.q0, new.s0, new.s1 = top.q0 + 1, top.q0, top.s0
        new.s2, new.start, new.origin = words.stand_in[part(top.s1, HEAD)], top.q0, NONE
        new.waiting = new.rooted = 0
    else:
        new.q0, new.s1, new.s2 = top.q0, below.s1, below.s2
        new.s0 = 0 if is_last(words, top) else join(words, top.s1, top.s0, action)
        new.start, new.origin = below.start, below.origin
        new.waiting, new.rooted = below.waiting, below.rooted


@inner(forceinline=True)
def is_last(words: Words, top: np.record) -> bool:
    """Whether a reduction ends the parse. All states then look alike, and merge into one goal."""
    return (top.q0 > words.n) & (top.s2 == 0)


@kernel(forceinline=True)
def view_key(q0: int, s0: int, s1: int, s2: int) -> np.uint64:
    return mix(mix(s0 | q0 << 50) ^ np.uint64(s1 | s2 << 50))


@inner(forceinline=True)
def key_of(state: np.record) -> int:
    stack = state.start + (state.waiting << 10) + (state.rooted << 20)
    return np.int64(view_key(state.q0, state.s0, state.s1, state.s2)) + stack


@inner
def replay(
    words: Words, actions: np.ndarray, steps: int, stack: np.ndarray, views: np.ndarray
) -> None:
    """Write the view before each action. The first word is on the stack from the start."""
    stack[0], stack[1], stack[2] = 0, 0, 1
    top, q0 = 2, 2
    for step in range(steps):
        view = views[step]
        view.q0, view.s0, view.s1 = q0, stack[top], stack[top - 1]
        view.s2 = words.stand_in[part(stack[top - 2], HEAD)]
        if actions[step] == SHIFT:
            top += 1
            stack[top] = q0
            q0 += 1
        else:
            top -= 1
            stack[top] = join(words, stack[top], stack[top + 1], actions[step])


@kernel
def to_heads(actions: np.ndarray, stack: np.ndarray, heads: np.ndarray) -> None:
    """Write the tree that a whole derivation builds."""
    stack[0] = 1
    top, q0 = 0, 2
    for step in range(2 * len(heads) - 2):
        if actions[step] == SHIFT:
            top += 1
            stack[top] = q0
            q0 += 1
        else:
            top -= 1
            s1, s0 = stack[top], stack[top + 1]
            head, dependent = (s0, s1) if actions[step] == LEFT else (s1, s0)
            heads[dependent - 1] = stack[top] = head
    heads[stack[0] - 1] = 0


@kernel
def lift(heads: np.ndarray) -> None:
    """Make a tree projective in place, lifting the shortest crossing arc until none is left."""
    while True:
        shortest, length = 0, len(heads) + 1
        for word in range(1, len(heads) + 1):
            head = heads[word - 1]
            if head == 0 or abs(head - word) >= length:
                continue
            for between in range(min(head, word) + 1, max(head, word)):
                ancestor = between
                while ancestor != 0 and ancestor != head:
                    ancestor = heads[ancestor - 1]
                if ancestor == 0:
                    shortest, length = word, abs(head - word)
                    break
        if shortest == 0:
            return
        heads[shortest - 1] = heads[heads[shortest - 1] - 1]


@kernel
def to_actions(heads: np.ndarray, stack: np.ndarray, actions: np.ndarray) -> None:
    """Write the derivation of a projective tree."""
    n = len(heads)
    stack[0] = 1
    top, q0 = 0, 2
    for step in range(2 * n - 2):
        s0 = stack[top]
        action = SHIFT
        if top > 0 and heads[stack[top - 1] - 1] == s0:
            action = LEFT
        elif top > 0 and heads[s0 - 1] == stack[top - 1]:
            action = RIGHT
            for word in range(q0, n + 1):
                if heads[word - 1] == s0:
                    action = SHIFT
        actions[step] = action
        top += 1 if action == SHIFT else -1
        if action != RIGHT:
            stack[top] = q0 if action == SHIFT else s0
        q0 += action == SHIFT
