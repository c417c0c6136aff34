"""A list of K trees for one sentence, whatever made it."""

from functools import cached_property

import numpy as np

from tremula.base.errors import InputError
from tremula.lists import metrics
from tremula.lists.mom import max_over_marginals


def arc_counts(heads: np.ndarray) -> np.ndarray:
    """(n+1, n+1), [head, dependent]: how many of the trees `heads` (K, n) hold each arc."""
    size = heads.shape[1] + 1
    arcs = heads * size + np.arange(1, size)
    return np.bincount(arcs.ravel(), minlength=size * size).reshape(size, size)


class KList:
    """`heads` is (K, n): a tree a row, numbered as in CoNLL-U. Scores are percentages.

    >>> trees = KList([[2, 0, 2], [2, 0, 2], [2, 0, 1], [0, 1, 2]])
    >>> float(trees.marginals[2, 3])
    0.75
    >>> trees.mom().tolist()
    [2, 0, 2]
    """

    def __init__(self, heads: np.ndarray | list[list[int]]) -> None:
        try:
            self.heads = np.asarray(heads, np.int32)
            k, n = self.heads.shape
        except (ValueError, TypeError, OverflowError):
            raise InputError(
                "Give a list of trees, each a list of the same number of heads"
            ) from None
        if not k * n:
            raise InputError("A list needs a tree, and a tree needs a word")
        if self.heads.view(np.uint32).max() > n:  # Unsigned, a negative head is a large one.
            raise InputError(f"In a tree of {n} words, each head must be from 0 to {n}")

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, index: int) -> np.ndarray:
        return self.heads[index]

    def __repr__(self) -> str:
        return f"<KList of {len(self)} trees over {self.heads.shape[1]} words>"

    @cached_property
    def counts(self) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the number of trees that hold each arc."""
        return arc_counts(self.heads)

    @cached_property
    def marginals(self) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the share of the trees that hold each arc."""
        return self.counts / len(self)

    def mom(self) -> np.ndarray:
        """The max-over-marginals tree. It need not be in the list, nor be projective."""
        return max_over_marginals(self.marginals)

    def support(self, heads: np.ndarray) -> np.ndarray:
        """(n,): the marginal of each arc of a tree."""
        return self.marginals[heads, np.arange(1, len(heads) + 1)]

    def distinct(self) -> tuple["KList", np.ndarray]:
        """Each tree once, and how often it occurs: commonest first, and then in list order."""
        first, counts = self._unique
        return KList(self.heads[first]), counts.copy()

    @property
    def firsts(self) -> np.ndarray:
        """The place in the list where each distinct tree first occurs."""
        return np.sort(self._unique[0])

    def uas(self, gold: np.ndarray | None) -> np.ndarray:
        """(K,): the UAS of each tree."""
        return 100 * metrics.correct(self.heads, gold) / self.heads.shape[1]

    def oracle(self, gold: np.ndarray | None) -> np.ndarray:
        """The first tree with the highest UAS."""
        return self.heads[self.uas(gold).argmax()]

    def oracle_uas(self, gold: np.ndarray | None) -> float:
        return float(self.uas(gold).max())

    def oracle_curve(self, gold: np.ndarray | None) -> np.ndarray:
        """(K,): the oracle UAS of the first 1, 2, ... K trees."""
        return np.maximum.accumulate(self.uas(gold))

    def uas_percentiles(self, gold: np.ndarray | None) -> dict[int, float]:
        """The UAS of the trees at the 1st, 25th, 50th, 75th and 100th percentile of the list."""
        values = metrics.percentiles(self.uas(gold)).tolist()
        return dict(zip(metrics.PERCENTILES, values, strict=True))

    def diversity(self) -> metrics.Diversity:
        votes = self.marginals[:, 1:]
        return metrics.Diversity(
            distinct_trees=len(self._unique[0]),
            pairwise_distance=100 * float(metrics.disagreement(votes, len(self)).mean()),
            distinct_arcs=int(np.count_nonzero(votes)),
            head_entropy=float(metrics.entropy(votes).mean()),
        )

    @cached_property
    def _unique(self) -> tuple[np.ndarray, np.ndarray]:
        return metrics.distinct(self.heads)
