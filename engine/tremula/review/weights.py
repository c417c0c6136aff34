"""From evidence to doubt: a logistic regression for each kind of error."""

import json
from collections.abc import Mapping
from functools import cache

import numpy as np

from tremula.base.folders import MODELS
from tremula.review.evidence import IS_WORD, Evidence
from tremula.review.opinion import CELLS

FILE = MODELS / "review.json"
BIAS = "bias"
SLIP = "slip"
ERRORS = (*CELLS, SLIP)
"""What maintainers correct in each cell, and a head that was simply entered wrongly."""

SLIP_RATE = 0.02
"""The share of slips in the files that their weights were fitted to."""

# Chosen so that those files' slips are found as well as by a review that judges only heads.
_SLIP_PRIORITY = 10.0
_RATES = (0.0015, 0.04)  # The estimate is kept within these.
_PRIOR_WORDS, _ROUNDS = 100, 100

Weights = Mapping[str, Mapping[str, float]]
"""For each of ERRORS, the weight of each sign."""


@cache
def shipped() -> Mapping[str, Weights]:
    """Each panel of judges has its own."""
    return json.loads(FILE.read_bytes())["panels"]


def log_odds(evidence: Evidence, weights: Weights) -> np.ndarray:
    """(errors, words). Those of a slip hold for a file with SLIP_RATE of them."""
    signs = evidence.signs()
    table = np.array([[weights[error][name] for name in signs] for error in ERRORS])
    return table @ np.array(list(signs.values())) + [[weights[error][BIAS]] for error in ERRORS]


def slip_rate(odds: np.ndarray) -> float:
    """The share of slips that best explains a file's `log_odds` (Saerens et al. 2002).

    A hasty file has many, and they come first. In a careful one, they give way to other errors.
    """
    rate = SLIP_RATE
    for _ in range(_ROUNDS):
        expected = _chance(odds[-1] + _shift(rate)).sum() + _PRIOR_WORDS * SLIP_RATE
        rate = expected / (odds.shape[1] + _PRIOR_WORDS)
    return float(np.clip(rate, *_RATES))


def weighed(evidence: Evidence, odds: np.ndarray, slips: float) -> np.ndarray:
    """(cells, words): the doubt about each cell, in a file with this rate of `slips`."""
    head, relation, tag = _chance(odds[:-1])
    head *= evidence.facts[IS_WORD]  # Treebanks attach punctuation in many ways.
    slip = _chance(odds[-1] + _shift(slips) + np.log(_SLIP_PRIORITY))
    return evidence.is_contested() * [overall(np.array([head, slip])), relation, tag]


def overall(doubts: np.ndarray) -> np.ndarray:
    """(words,): the chance of any of these errors."""
    return 1 - np.prod(1 - doubts, axis=0)


def _shift(rate: float) -> float:
    return np.log(rate / (1 - rate) * (1 - SLIP_RATE) / SLIP_RATE)


def _chance(odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-odds))
