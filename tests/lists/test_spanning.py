import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.trees import all_trees, is_tree
from tremula import InputError
from tremula.lists.spanning import best_tree

SCORES = st.sampled_from([-np.inf, -1e12, -2, -1, 0, 0, 0.5, 1, 2, 1e12])


def check(scores):
    n = len(scores) - 1
    words = np.arange(1, n + 1)
    best = scores[all_trees(n), words].sum(axis=1).max()
    if best == -np.inf:
        with pytest.raises(InputError, match="no tree"):
            best_tree(scores)
    else:
        heads = best_tree(scores)
        assert is_tree(heads.tolist())
        assert scores[heads, words].sum() == best


@given(st.integers(2, 6).flatmap(lambda size: arrays(float, (size, size), elements=SCORES)))
def test_agrees_with_enumeration_with_ties_and_barred_arcs(scores):
    check(scores)


def test_agrees_with_enumeration_on_dense_scores():
    chance = np.random.default_rng(0)
    for _ in range(400):
        scores = chance.integers(0, chance.choice([3, 100]), (7, 7)).astype(float)
        scores[chance.random((7, 7)) < chance.choice([0, 0.5])] = -np.inf
        scores[0] += chance.choice([0, 50])
        check(scores)


def test_a_thousand_nested_cycles():
    places = np.arange(1001)
    scores = -np.abs(places[:, None] - places).astype(float)
    scores[0] = -2000
    scores[0, 1000] = -1999
    assert best_tree(scores).tolist() == [*range(2, 1001), 0]


def test_a_batch_is_decoded_one_by_one_and_left_as_it_was():
    batch = np.random.default_rng(0).normal(size=(2, 3, 9, 9))
    before = batch.copy()
    assert best_tree(batch).tolist() == [[best_tree(m).tolist() for m in row] for row in batch]
    assert (batch == before).all()
