"""A sentence so short that every tree can be listed, with arc scores made up for teaching."""

import numpy as np
from scipy.special import softmax

from tremula.lists.klist import KList
from tremula.lists.noise import Noise
from tremula.parsers.graph.arc_noise import GAUSSIAN, perturbed, perturbed_trees
from tremula.parsers.graph.enumeration import all_trees, tree_scores

FORMS = ("I", "saw", "her", "duck")
SAW, HER = 2, 3
SIGMA = 1.0

_BARRED = -np.inf
SCORES = np.array(  # [head, dependent]
    [
        [_BARRED, -1.0, 3.0, -2.0, 0.0],
        [_BARRED, _BARRED, -1.0, -1.5, -1.0],
        [_BARRED, 3.0, _BARRED, 2.0, 2.0],
        [_BARRED, -0.5, -1.5, _BARRED, 1.9],
        [_BARRED, 0.5, 0.3, 2.2, _BARRED],
    ]
)
SCORES.flags.writeable = False

_READINGS = {
    (2, 0, 4, 2): "She has a duck, and I saw it.",
    (2, 0, 2, 2): "She ducked, and I saw it happen.",
    (2, 0, 2, 3): "I saw her, as she was ducking.",
}


def reading(heads: np.ndarray) -> str | None:
    """What the sentence means under this tree, if it means anything."""
    return _READINGS.get(tuple(heads.tolist()))


def rescored(score: float) -> np.ndarray:
    """The scores, with this one for the arc from "saw" to "her"."""
    scores = SCORES.copy()
    scores[SAW, HER] = score
    return scores


def ranked() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every tree, best first, with its score and its probability, which is ∝ exp(score)."""
    trees = all_trees(len(FORMS))
    totals = tree_scores(SCORES, trees).round(6)
    order = np.argsort(-totals, kind="stable")
    return trees[order], totals[order], softmax(totals[order])


def shaken(draw: int) -> np.ndarray:
    """The noisy scores behind tree number `draw`, from 1, of `samples`."""
    return perturbed(SCORES, range(draw - 1, draw), Noise(GAUSSIAN, SIGMA))[0]


def samples(k: int, sigma: float = SIGMA) -> KList:
    return KList.parsed(perturbed_trees(SCORES, k, Noise(GAUSSIAN, sigma)))


def counts(trees: KList) -> np.ndarray:
    """How often the list holds each tree of `ranked`."""
    return (ranked()[0][:, None] == trees.heads).all(axis=2).sum(axis=1)
