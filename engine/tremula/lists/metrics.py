"""Scores of trees against gold, and of how much a list's members differ."""

from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError

PERCENTILES = (1, 25, 50, 75, 100)
"""The places in a list sorted by UAS that the paper's Figure 1 reports."""


def correct(heads: np.ndarray, gold: np.ndarray | None) -> np.ndarray:
    """How many words have the gold head, in each tree of `heads` (..., n)."""
    if gold is None:
        raise InputError("The sentence has no gold tree to score against")
    if len(gold) != np.shape(heads)[-1]:
        raise InputError(f"The gold tree has {len(gold)} words, not {np.shape(heads)[-1]}")
    return np.equal(heads, gold).sum(axis=-1)


def uas(heads: np.ndarray, gold: np.ndarray | None) -> float:
    """The percentage of words with the gold head. Punctuation counts, as in CoNLL 2018."""
    return 100 * float(correct(heads, gold)) / len(heads)


def percentiles(values: np.ndarray) -> np.ndarray:
    """The members of `values` at `PERCENTILES`, by nearest rank."""
    return np.sort(values)[[-(-p * len(values) // 100) - 1 for p in PERCENTILES]]


def entropy(distributions: np.ndarray) -> np.ndarray:
    """The entropy of each column, in bits."""
    logs = np.log2(distributions, out=np.zeros(distributions.shape), where=distributions > 0)
    return np.abs((distributions * logs).sum(axis=0))


def disagreement(distributions: np.ndarray, k: int) -> np.ndarray:
    """For each column of vote shares, the share of pairs of the k voters that differ."""
    if k == 1:
        return np.zeros(distributions.shape[1])
    return np.maximum(1 - (distributions**2).sum(axis=0), 0) * k / (k - 1)


def spread(distributions: np.ndarray, k: int) -> tuple[float, int, float]:
    """From k members' vote shares, a column a word: `Diversity` but for its first field."""
    distance = 100 * float(disagreement(distributions, k).mean())
    return distance, int(np.count_nonzero(distributions)), float(entropy(distributions).mean())


def distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs, and how often: commonest first, then in list order."""
    # NumPy sorts rows far faster when each is viewed as one block of bytes.
    whole = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, counts = np.unique(whole, return_index=True, return_counts=True)
    order = np.lexsort((first, -counts))
    return first[order], counts[order]


class Diversity(NamedTuple):
    distinct_trees: int
    pairwise_distance: float  # The mean percentage of words on whose heads two members differ.
    distinct_arcs: int
    head_entropy: float  # The mean over words, in bits.
