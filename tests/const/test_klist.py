import random
from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

from tests.const.conftest import tree_of
from tremula.const import Span, Tree, TreeList
from tremula.const.mom import COST

LEFT = tree_of("(S (X (A a) (A b)) (A c))")
RIGHT = tree_of("(S (A a) (Y (A b) (A c)))")


def random_list(seed, n=5):
    rng = random.Random(seed)

    def spans(start, end):
        labels = rng.choices(
            "XY", [5, 1], k=rng.choice([0, 1, 1, 1, 2] if end - start > 1 else [0])
        )
        found = [Span(label, start, end) for label in labels or "X" * (end - start == n)]
        if end - start > 1:
            split = rng.randrange(start + 1, end)
            found += spans(start, split) + spans(split, end)
        return found

    words = Tree(("a",) * n, ("A",) * n)
    return TreeList(words.with_spans(spans(0, n)) for _ in range(rng.choice([2, 2, 3, 4, 9])))


def test_marginals_counts_and_oracle():
    trees = TreeList([LEFT, RIGHT, RIGHT, RIGHT])
    assert trees.marginals == {("S", 0, 3): 1, ("X", 0, 2): 0.25, ("Y", 1, 3): 0.75}
    distinct, counts = trees.distinct()
    assert (distinct.trees, counts) == ([RIGHT, LEFT], [3, 1])
    assert (trees.mom(), trees.oracle(LEFT)) == (RIGHT, LEFT)
    assert trees.f1(LEFT).tolist() == [100, 50, 50, 50]
    assert TreeList([LEFT, RIGHT], np.log([1, 3])).marginals == pytest.approx(trees.marginals)


def test_mom_need_not_be_in_the_list():
    trees = ["(S (X (A a)) (X (A b)) (A c))", "(S (X (A a)) (A b) (X (A c)))"]
    trees.append("(S (A a) (X (A b)) (X (A c)))")
    assert TreeList(map(tree_of, trees)).mom() == tree_of("(S (X (A a)) (X (A b)) (X (A c)))")


def test_rival_labels_do_not_stack_and_the_sentence_keeps_one():
    for labels in ("XY", "XYZ"):
        mom = TreeList(tree_of(f"({label} (A a) (A b))") for label in labels).mom()
        assert mom.spans == (("X", 0, 2),)


@pytest.mark.parametrize("seed", range(40))
def test_mom_is_the_best_of_all_bracketings(seed):
    trees = random_list(seed)
    counts = [Counter(tree.spans) for tree in trees.trees]

    def gain(spans):
        return sum(
            np.mean([count[span] > again for count in counts]) - COST
            for span, times in Counter(spans).items()
            for again in range(times)
        )

    def crosses(extents):
        return any(a < c < b < d for (a, b), (c, d) in permutations(extents, 2))

    extents = {span[1:] for tree in trees.trees for span in tree.spans}
    best = {
        extent: max(
            gain(chain) for t in trees.trees if (chain := [s for s in t.spans if s[1:] == extent])
        )
        for extent in extents
    }
    inner = extents - {(0, 5)}
    subsets = (some for size in range(4) for some in combinations(inner, size) if not crosses(some))
    mom = trees.mom()
    assert not crosses({span[1:] for span in mom.spans})
    assert gain(mom.spans) == pytest.approx(
        best[0, 5] + max(sum(map(best.get, s)) for s in subsets)
    )


@pytest.mark.parametrize("seed", range(5))
def test_diversity_against_all_pairs(seed):
    trees = random_list(seed)
    pairs = list(combinations([Counter(tree.spans) for tree in trees.trees], 2))
    apart = sum(((a - b) + (b - a)).total() for a, b in pairs)
    diversity = trees.diversity()
    assert diversity.pairwise_distance == pytest.approx(
        100 * apart / sum((a + b).total() for a, b in pairs)
    )
    assert diversity.distinct_trees == len(set(trees.trees))
    assert TreeList([LEFT] * 3).diversity() == (1, 0, 2, 0)
    assert TreeList([LEFT, RIGHT]).diversity() == pytest.approx((2, 50, 3, 2 / 3))
