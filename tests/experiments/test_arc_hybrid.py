from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tremula.experiments.neural.arc_hybrid import (
    BAD,
    GOOD,
    LEFT,
    SHIFT,
    SLOTS,
    Scorer,
    cost,
    legal,
    walk,
)


def moves(stack, front, n):
    """Each legal action, the state after it, and the arc (dependent, head) that it makes."""
    for action in range(3):
        if legal(action, len(stack), front, n):
            if action == SHIFT:
                yield action, (*stack, front), front + 1, None
            else:
                yield action, stack[:-1], front, (stack[-1], front if action == LEFT else stack[-2])


def random_tree(n, rng):
    heads, stack, front = np.empty(n, np.int32), (), 0
    while options := list(moves(stack, front, n)):
        _, stack, front, arc = options[rng.integers(len(options))]
        if arc:
            heads[arc[0]] = arc[1]
    return heads


@given(st.integers(1, 7), st.integers(0, 999))
def test_the_oracle_agrees_with_search_in_every_state(n, seed):
    gold = random_tree(n, np.random.default_rng(seed))
    assert (gold == n).sum() == 1

    @cache
    def reachable(stack, front):
        gains = {
            action: reachable(*after) + bool(arc and gold[arc[0]] == arc[1])
            for action, *after, arc in moves(stack, front, n)
        }
        best = max(gains.values(), default=0)
        for action, gain in gains.items():
            assert cost(action, np.array(stack, np.int64), len(stack), front, gold) == best - gain
        return best

    assert reachable((), 0) == n


@given(st.integers(1, 9), st.integers(0, 999))
def test_the_compiled_walk_agrees_with_a_naive_one(n, seed):
    rng = np.random.default_rng(seed)
    shapes = (2 * (n + 1) + 1, SLOTS, 5), (3, 5), (3,)
    scorer = Scorer(*(rng.normal(size=shape).astype(np.float32) for shape in shapes))

    def scores(rows):
        return scorer.weights @ np.tanh(scorer.parts[rows, range(SLOTS)].sum(0)) + scorer.bias

    heads = np.empty((2, n), np.int32)
    assert not len(walk(scorer, heads, heads[:0], np.empty((0, 0))))
    for first, tree in zip((0, n + 1), heads, strict=True):
        stack, front = (), 0
        while options := list(moves(stack, front, n)):
            found = scores([*[*(first + w for w in stack[::-1]), -1, -1, -1][:3], first + front])
            _, stack, front, arc = max(options, key=lambda option: found[option[0]])
            assert not arc or tree[arc[0]] == arc[1]

    gold = np.stack([random_tree(n, rng), random_tree(n, rng)])
    for step in walk(scorer, heads, gold, rng.random((2, 2 * n))):
        found = scores(step[:SLOTS])
        assert found[step[GOOD]] < found[step[BAD]] + 1.001
