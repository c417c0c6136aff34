"""Learning the weights: AdaGrad on the log-likelihood of the gold trees, with averaging.

Small steps, few epochs and the averaging are the regularisation. Where some heads are FREE, the
likelihood is that of all the trees that have the other heads.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.constraints import Constraints
from tremula.parsers.graph.features import (
    SPARE,
    Features,
    Layout,
    Words,
    find_slots,
    lay_out,
    offsets,
)
from tremula.parsers.graph.matrix_tree import marginals
from tremula.parsers.graph.scoring import fill_scores
from tremula.text.treebank import FREE

_RATE = 0.02
_DAMPING = 1.0  # AdaGrad's first sum of squares. It keeps a small error from making a full step.
_LEAST_ERROR = 0.005  # Most arcs are this close to right, and are not worth an update.
_FLOOR = -20.0  # No arc counts as further than this below its word's best.
_SNAPSHOT_SENTENCES = 500


class Learner:
    def __init__(
        self,
        features: Features,
        examples: Sequence[tuple[Words, np.ndarray]],
        start: np.ndarray | float = 0.0,
        rate: float = _RATE,
    ) -> None:
        self._features, self._examples, self._rate = features, examples, np.float32(rate)
        size = 2 ** (32 - features.shift) + SPARE
        self._weights = np.full(size, start, np.float32)
        self._squares = np.full(size, _DAMPING, np.float32)
        self._sum = np.zeros(size, np.float32)
        self._snapshots = self._mass = 0

    def learn(self, order: np.ndarray) -> Iterator[int]:
        """One pass over the examples in this order, yielding 1 after each."""
        for batch in np.array_split(order, -(-len(order) // _SNAPSHOT_SENTENCES)):
            for index in batch:
                words, gold = self._examples[index]
                layout, scores = lay_out(self._features, words), np.empty((len(gold) + 1,) * 2)
                fill_scores(self._features, words, self._weights, scores)
                errors = gradient(scores, gold)
                state = self._weights, self._squares, self._rate
                _update(self._features, words, layout, errors, *state)
                yield 1
            # Later snapshots count for more, since the first are far from the optimum.
            self._snapshots += 1
            self._mass += self._snapshots
            self._sum += np.float32(self._snapshots) * self._weights

    def averaged(self) -> np.ndarray:
        return self._sum / np.float32(self._mass)


def gradient(scores: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """(n+1, n), [head, dependent - 1]: the slope of the gold tree's log-likelihood in each score.

    The marginals come from inverting the single-root Laplacian (Koo et al. 2007). That is many
    times faster than `matrix_tree`, and with a floor under the scores it is exact enough to learn.
    """
    floored = np.maximum(scores[:, 1:] - scores[:, 1:].max(axis=0), _FLOOR)
    odds = np.exp(floored)
    arcs = odds[1:]
    np.fill_diagonal(arcs, 0)
    laplacian = np.diag(arcs.sum(axis=0)) - arcs
    laplacian[0] = odds[0]
    inverse = np.linalg.inv(laplacian).T
    odds[0] *= -inverse[0]
    inverse[0] = 0
    arcs *= inverse - inverse.diagonal()
    if FREE in gold:
        allowed = Constraints.of_heads(gold).masked(np.pad(floored, ((0, 0), (1, 0))))
        return odds + marginals(allowed)[:, 1:]
    odds[gold, np.arange(len(gold))] += 1
    return odds


@kernel
def _update(
    features: Features,
    words: Words,
    layout: Layout,
    errors: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    rate: np.float32,
) -> None:
    for word in range(1, len(errors)):
        for head in range(len(errors)):
            error = np.float32(errors[head, word - 1])
            if abs(error) > _LEAST_ERROR:
                direction, length = offsets(head, word)
                for i in range(find_slots(features, words, layout, head, word)):
                    for offset in (np.uint32(0), direction, length):
                        slot = layout.slots[i] + offset
                        squares[slot] += error * error
                        weights[slot] += rate * error / np.sqrt(squares[slot])
