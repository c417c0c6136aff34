"""Learning the weights: AdaGrad on the log-likelihood of the gold trees, with averaging."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tremula.graph.features import SPARE, Features, Layout, Words, find_slots, lay_out, offsets
from tremula.graph.matrix_tree import eliminate, fill_marginals
from tremula.graph.scoring import fill_scores
from tremula.jit import kernel


class Steps(NamedTuple):
    rate: float = 0.025
    damping: float = 1.0  # AdaGrad's first sum of squares: it keeps rare features' steps small.
    floor: float = 0.01  # An arc whose marginal is this close to right is not worth an update.
    dropout: float = 0.0


STEPS = Steps()


class Learner:
    def __init__(self, features: Features, examples: Sequence[tuple[Words, np.ndarray]]) -> None:
        self._features, self._examples = features, examples
        size = (1 << 32 - features.shift) + SPARE
        self._weights = np.zeros(size, np.float32)
        self._squares = np.full(size, STEPS.damping, np.float32)
        self._sum = np.zeros(size, np.float32)
        self._snapshots = self._mass = 0

    def learn(self, order: np.ndarray) -> Iterator[int]:
        """One pass over the examples in this order, yielding how many more are done."""
        for batch in np.array_split(order, -(-len(order) // 500)):
            for index in batch:
                words, gold = self._examples[index]
                layout = lay_out(self._features, words)
                errors = gradient(self._features, words, layout, self._weights, gold)
                _update(self._features, words, layout, errors, self._weights, self._squares, STEPS)
            # Later snapshots count for more, since the first are far from the optimum.
            self._snapshots += 1
            self._mass += self._snapshots
            self._sum += np.float32(self._snapshots) * self._weights
            yield len(batch)

    def averaged(self) -> np.ndarray:
        return self._sum / np.float32(self._mass)


def gradient(
    features: Features, words: Words, layout: Layout, weights: np.ndarray, gold: np.ndarray
) -> np.ndarray:
    """[dependent, head]: the slope of the gold tree's log-likelihood in each arc's score."""
    scores, whole, shares = np.empty((3, len(gold) + 1, len(gold) + 1))
    fill_scores(features, words, layout, weights, scores)
    arcs = scores.T.copy()
    eliminate(arcs)
    fill_marginals(arcs, whole, shares)
    shares[np.arange(1, len(shares)), gold] -= 1
    return -shares


@kernel
def _update(
    features: Features,
    words: Words,
    layout: Layout,
    errors: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    steps: Steps,
) -> None:
    for word in range(1, len(errors)):
        for head in range(len(errors)):
            error = np.float32(errors[word, head])
            if abs(error) > steps.floor:
                direction, length = offsets(head, word)
                for i in range(find_slots(features, words, layout, head, word)):
                    for offset in (np.uint32(0), direction, length):
                        slot = layout.slots[i] + offset
                        squares[slot] += error * error
                        weights[slot] += np.float32(steps.rate) * error / np.sqrt(squares[slot])
