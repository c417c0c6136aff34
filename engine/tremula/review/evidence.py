"""The signs that a word's annotation is wrong, each as a number for every word of a sentence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tremula.review.opinion import CELLS, Inventory, Opinion, contest
from tremula.review.variation import Variant
from tremula.text.treebank import Sentence

Evidence = dict[str, np.ndarray]


class Facts(NamedTuple):
    """What the rest of the file says of each word."""

    variants: Mapping[str, Sequence[Variant]]
    breaches: np.ndarray
    usual: np.ndarray  # The arc's probability, going by its shape alone.


def evidence(sentence: Sentence, opinion: Opinion, facts: Facts, inventory: Inventory) -> Evidence:
    signs = {}
    for cell, chances, values in zip(CELLS, opinion, inventory.values(sentence), strict=True):
        own, rival = contest(chances, values)
        signs |= {
            f"{cell}: log chance": np.log(own + 0.01),
            f"{cell}: rival's log chance": np.log(rival + 0.01),
            f"{cell}: repeats against": np.array([v.against for v in facts.variants[cell]]),
        }
    return signs | {
        "log usualness": np.log(facts.usual + 0.003),
        "breaks a rule": facts.breaches.astype(float),
    }
