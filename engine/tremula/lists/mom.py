"""Max over marginals: one tree from a distribution over arcs (Doitch et al. 2019, Eq. 14)."""

from functools import lru_cache

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.spanning import best_tree


def max_over_marginals(marginals: np.ndarray) -> np.ndarray:
    """The single-root tree with the highest sum of log marginals. Arcs of marginal 0 are barred."""
    return best_tree(_logs(marginals))


def max_over_shares(heads: np.ndarray) -> np.ndarray:
    """The same, where an arc's marginal is the share of the trees `heads` (K, n) that hold it."""
    scores = np.zeros((heads.shape[1] + 1, heads.shape[1] + 1))
    _fill_scores(np.ascontiguousarray(heads, np.int32), _log_shares(len(heads)), scores)
    return best_tree(scores)


def _logs(marginals: np.ndarray) -> np.ndarray:
    return np.log(marginals, out=np.full(marginals.shape, -np.inf), where=marginals > 0)


@lru_cache(16)
def _log_shares(k: int) -> np.ndarray:
    return _logs(np.arange(k + 1) / k)


@kernel(boundscheck=True)  # The trees may come from anyone's parser.
def _fill_scores(heads: np.ndarray, log_shares: np.ndarray, scores: np.ndarray) -> None:
    for tree in range(len(heads)):
        for word in range(heads.shape[1]):
            scores[np.uint32(heads[tree, word]), word + 1] += 1
    for head in range(len(scores)):
        for word in range(len(scores)):
            scores[head, word] = log_shares[int(scores[head, word])]
