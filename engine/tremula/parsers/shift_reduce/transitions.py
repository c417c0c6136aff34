"""Arc-standard transitions, and what the features can see of a parser's state.

s0, s1 and s2 are the top three subtrees of the stack, and q0 is the next word of the queue.
Words are numbered from 1, and 0 stands for no word. A word takes its left dependents before any
right one, so each projective tree has exactly one derivation: no beam slot and no place in a
K-best list goes to a tree that is there already.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel

SHIFT, LEFT, RIGHT = range(3)
"""LEFT makes s1 a dependent of s0; RIGHT makes s0 a dependent of s1."""

# A subtree is packed in one integer: its head word, its outermost child on each side, and how
# many children it has on each side. A lone word is its own number.
HEAD, LEFT_CHILD, RIGHT_CHILD, LEFT_COUNT, RIGHT_COUNT = range(0, 50, 10)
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
        ("base", np.int32),  # The state that shifted that word. Its edges lead to the stacks below.
        ("edge", np.int32),  # The latest edge into this state.
        ("choice", np.int32),  # If it has several edges, the row that names each lane's best.
        # Before pruning, its slot in `Chart.slots`. After, a mask of the lanes where it is alive.
        ("mark", np.int64),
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


@kernel(forceinline=True)
def part(subtree: int, field: int) -> int:
    return (subtree >> field) & _FIELD


@kernel(forceinline=True)
def join(words: Words, s1: int, s0: int, action: int) -> int:
    """The subtree that a reduction makes."""
    head, dependent = (s0, s1) if action == LEFT else (s1, s0)
    child, count = (LEFT_CHILD, LEFT_COUNT) if action == LEFT else (RIGHT_CHILD, RIGHT_COUNT)
    head += (words.stand_in[part(dependent, HEAD)] - part(head, child)) << child
    return head + (int(part(head, count) < words.max_count) << count)


@kernel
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
