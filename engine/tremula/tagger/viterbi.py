"""The best tag sequence under first-order scores, and the exact K best.

`emissions` is (n, tags). `transitions` is (tags + 1, tags), [previous, next], and its last row is
for the first word. An emission of -inf bars a tag.
"""

import numpy as np

from tremula.base.jit import kernel


@kernel
def best(emissions: np.ndarray, transitions: np.ndarray, path: np.ndarray) -> None:
    """Write the best sequence to `path`. Each emission gains the best score of what can follow."""
    n, size = emissions.shape
    for i in range(n - 2, -1, -1):
        for tag in range(size):
            follows = _next(emissions, transitions, i + 1, tag)
            emissions[i, tag] += transitions[tag, follows] + emissions[i + 1, follows]
    tag = size
    for i in range(n):
        path[i] = tag = _next(emissions, transitions, i, tag)


@kernel(forceinline=True)
def _next(ahead: np.ndarray, transitions: np.ndarray, i: int, previous: int) -> int:
    chosen, top = 0, transitions[previous, 0] + ahead[i, 0]
    for tag in range(1, ahead.shape[1]):
        score = transitions[previous, tag] + ahead[i, tag]
        if score > top:
            chosen, top = tag, score
    return chosen


def kbest(emissions: np.ndarray, transitions: np.ndarray, k: int) -> np.ndarray:
    """(up to k, n): the highest-scoring sequences, best first.

    This is a beam of k prefixes, ranked by the score of their best completion. That makes it exact:
    if a prefix falls off the beam, k other sequences are at least as good as any that it begins.
    """
    n, size = emissions.shape
    ahead = emissions.copy()
    best(ahead, transitions, np.empty(n, np.int32))
    last, regret = np.array([size]), np.zeros(1)
    steps = []
    for i in range(n):
        scores = transitions + ahead[i]
        losses = scores.max(axis=1, keepdims=True) - scores
        candidates = (regret[:, None] + losses[last]).ravel()
        bound = np.partition(candidates, k - 1)[k - 1] if len(candidates) > k else np.inf
        kept = np.flatnonzero((candidates <= bound) & (candidates < np.inf))
        kept = kept[np.argsort(candidates[kept], kind="stable")[:k]]
        last, regret = kept % size, candidates[kept]
        steps.append(kept)
    paths = np.empty((len(last), n), np.int32)
    places = np.arange(len(last))
    for i in reversed(range(n)):
        places, paths[:, i] = np.divmod(steps[i][places], size)
    return paths
