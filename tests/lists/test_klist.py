import doctest
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from tests.trees import all_trees, is_tree
from tremula import InputError, KList
from tremula.lists import klist
from tremula.lists.mom import max_over_marginals

LISTS = st.integers(1, 5).flatmap(
    lambda n: st.lists(st.sampled_from(all_trees(n).tolist()), min_size=2, max_size=12)
)


@given(LISTS)
def test_marginals_and_mom_agree_with_enumeration(rows):
    trees, n = KList(rows), len(rows[0])
    words = np.arange(1, n + 1)
    counts = np.zeros((n + 1, n + 1), int)
    for row in rows:
        counts[row, words] += 1
    assert np.allclose(trees.marginals, counts / len(rows))
    assert is_tree(trees.mom().tolist())
    assert counts[trees.mom(), words].prod() == counts[all_trees(n), words].prod(axis=1).max()


@given(LISTS)
def test_metrics_agree_with_their_definitions(rows):
    gold, *rows = rows
    trees, n = KList(rows), len(gold)
    scores = [100 * np.mean(np.equal(row, gold)) for row in rows]
    assert trees.uas(gold) == pytest.approx(scores)
    assert trees.oracle_uas(gold) == pytest.approx(max(scores))
    assert trees.oracle(gold).tolist() == rows[np.argmax(scores)]
    assert trees.oracle_curve(gold) == pytest.approx(
        [max(scores[: i + 1]) for i in range(len(rows))]
    )
    for place, value in trees.uas_percentiles(gold).items():
        assert value == pytest.approx(np.percentile(scores, place, method="inverted_cdf"))

    distances = [100 * np.mean(np.not_equal(a, b)) for a, b in combinations(rows, 2)]
    votes = [list(Counter(row[i] for row in rows).values()) for i in range(n)]
    counted = Counter(map(tuple, rows))
    bits = np.mean([entropy(vote, base=2) for vote in votes])
    expected = (len(counted), np.mean(distances or 0), sum(map(len, votes)), bits)
    assert trees.diversity() == pytest.approx(expected)
    distinct, counts = trees.distinct()
    assert list(zip(map(tuple, distinct), counts, strict=True)) == counted.most_common()


def test_mom_can_lie_outside_the_list():
    rows = [[0, 1, 1, 3], [0, 1, 2, 1], [0, 3, 1, 1]]
    assert KList(rows).mom().tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize(("gold", "cause"), [(None, "no gold tree"), ([0], "has 1 words")])
def test_scoring_needs_the_right_gold(gold, cause):
    with pytest.raises(InputError, match=cause):
        KList([[0, 1]]).oracle_uas(gold)


def test_the_example_in_the_docstring():
    result = doctest.testmod(klist)
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("k", [1, 2, 3, 6, 100])
def test_a_lists_mom_breaks_ties_as_that_of_its_marginals_does(k):
    random, every = np.random.default_rng(k), all_trees(5)
    for _ in range(100):
        trees = KList(every[random.integers(len(every), size=k)])
        assert trees.mom().tolist() == max_over_marginals(trees.marginals).tolist()
