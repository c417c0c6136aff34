"""The arc-hybrid transitions and their dynamic oracle (Goldberg and Nivre 2013).

Words are numbered from 0, and the root is word n, at the end of the buffer. It takes only the last
word on the stack, so a tree has one root.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel

SHIFT, LEFT, RIGHT = range(3)
"""LEFT makes the top of the stack a dependent of the next word; RIGHT, of the word below it."""

SLOTS = 4
"""The classifier sees the top three words of the stack and the next word."""

GOOD, BAD = SLOTS, SLOTS + 1
"""The columns of a mistake, after the rows that were in its slots."""

MARGIN = 1.0
_EXPLORATION = 0.1


class Scorer(NamedTuple):
    """The classifier, with its first layer already applied to every word in every slot."""

    parts: np.ndarray  # (rows, SLOTS, hidden). The last row stands for an empty slot.
    weights: np.ndarray  # (3, hidden)
    bias: np.ndarray  # (3,)


@kernel
def legal(action: int, depth: int, front: int, n: int) -> bool:
    if action == SHIFT:
        return front < n
    if action == LEFT:
        return depth == 1 or (depth > 1 and front < n)
    return depth > 1


@kernel
def cost(action: int, stack: np.ndarray, depth: int, front: int, gold: np.ndarray) -> int:
    """How many arcs of the projective tree `gold` the action puts out of reach."""
    n = len(gold)
    lost = 0
    if action == SHIFT:
        for i in range(depth):
            lost += gold[stack[i]] == front
            lost += i < depth - 1 and gold[front] == stack[i]
        return lost + (depth > 0 and gold[front] == n)
    top = stack[depth - 1]
    for word in range(front, n):
        lost += gold[word] == top
    head = gold[top]
    below = stack[depth - 2] if depth > 1 else n
    in_reach = head == below or front <= head < n
    return lost + (in_reach and head != (front if action == LEFT else below))


@kernel(fastmath=True)
def _score(scorer: Scorer, rows: np.ndarray, scores: np.ndarray) -> None:
    parts, weights = scorer.parts, scorer.weights
    a, b, c, d = rows[0], rows[1], rows[2], rows[3]
    shift, left, right = scorer.bias[SHIFT], scorer.bias[LEFT], scorer.bias[RIGHT]
    for j in range(parts.shape[2]):
        unit = _tanh(parts[a, 0, j] + parts[b, 1, j] + parts[c, 2, j] + parts[d, 3, j])
        shift += weights[SHIFT, j] * unit
        left += weights[LEFT, j] * unit
        right += weights[RIGHT, j] * unit
    scores[SHIFT], scores[LEFT], scores[RIGHT] = shift, left, right


@kernel(forceinline=True)
def _tanh(value: np.float32) -> np.float32:
    """Lambert's continued fraction, good to 1e-4. Unlike the library's tanh, it vectorises."""
    f = np.float32
    x = min(max(value, f(-4.97)), f(4.97))
    s = x * x
    above = ((s + f(378)) * s + f(17325)) * s + f(135135)
    return x * above / (((f(28) * s + f(3150)) * s + f(62370)) * s + f(135135))


@kernel(allocates=True)
def walk(scorer: Scorer, heads: np.ndarray, gold: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Parse a batch of sentences of one length into `heads` (batch, n), greedily.

    Sentence b owns n + 1 rows of the scorer, from b * (n + 1). With `gold` trees, the parser
    explores as `chance` (batch, 2n) decides, and each step that misses the margin is returned.
    """
    batch, n = heads.shape
    mistakes = np.empty((2 * n * len(gold), SLOTS + 2), np.int64)
    count = 0
    stack, rows, scores = np.empty(n, np.int64), np.empty(SLOTS, np.int64), np.empty(3, np.float32)
    for b in range(batch):
        depth = front = 0
        for step in range(2 * n):
            for slot in range(SLOTS - 1):
                filled = slot < depth
                rows[slot] = b * (n + 1) + stack[depth - 1 - slot] if filled else -1
            rows[SLOTS - 1] = b * (n + 1) + front
            _score(scorer, rows, scores)

            good = bad = -1
            for action in range(3):
                if not legal(action, depth, front, n):
                    continue
                if len(gold) and cost(action, stack, depth, front, gold[b]):
                    bad = action if bad < 0 or scores[action] > scores[bad] else bad
                else:
                    good = action if good < 0 or scores[action] > scores[good] else good
            action = good
            if bad >= 0 and scores[good] < scores[bad] + MARGIN:
                for slot in range(SLOTS):
                    mistakes[count, slot] = rows[slot]
                mistakes[count, GOOD], mistakes[count, BAD] = good, bad
                count += 1
                if scores[bad] >= scores[good] or chance[b, step] < _EXPLORATION:
                    action = bad

            if action == SHIFT:
                stack[depth] = front
                depth, front = depth + 1, front + 1
            else:
                depth -= 1
                heads[b, stack[depth]] = front if action == LEFT else stack[depth - 1]
    return mistakes[:count]
