"""Max over marginals: one tree from a distribution over arcs (Doitch et al. 2019, Eq. 14)."""

import numpy as np

from tremula.lists.spanning import best_tree


def max_over_marginals(marginals: np.ndarray) -> np.ndarray:
    """The single-root tree with the highest sum of log marginals. Arcs of marginal 0 are barred."""
    return best_tree(np.log(marginals, out=np.full(marginals.shape, -np.inf), where=marginals > 0))
