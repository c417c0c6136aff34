"""From evidence to doubt: a logistic regression for each cell, fitted to real corrections."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np

from tremula.base.folders import MODELS
from tremula.review.evidence import Evidence
from tremula.review.opinion import CELLS

FILE = MODELS / "review.json"
BIAS = "bias"

Weights = Mapping[str, Mapping[str, float]]
"""For each cell, the weight of each sign."""


@cache
def shipped() -> Weights:
    return json.loads(FILE.read_bytes())["weights"]


def weighed(signs: Evidence, weights: Weights) -> np.ndarray:
    """(cells, words): how likely each cell is to be wrong."""
    table = np.array([[weights[cell][name] for name in signs] for cell in CELLS])
    odds = table @ np.array(list(signs.values())) + [[weights[cell][BIAS]] for cell in CELLS]
    return 1 / (1 + np.exp(-odds))


def overall(doubts: np.ndarray) -> np.ndarray:
    """(words,): the chance that any of a word's cells is wrong."""
    return 1 - np.prod(1 - doubts, axis=0)
