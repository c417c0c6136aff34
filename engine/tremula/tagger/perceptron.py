"""The averaged structured perceptron (Collins 2002)."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.tagger.viterbi import best


class Examples(NamedTuple):
    rows: np.ndarray  # (words, templates): the row of weights of each feature.
    gold: np.ndarray  # (words,)
    starts: np.ndarray  # (sentences + 1,): each sentence's first word.


class Learner(NamedTuple):
    """Each is (rows, tags), and the first tags + 1 rows are the transitions."""

    weights: np.ndarray
    stamped: np.ndarray  # The sum of the updates, each times the step that made it.

    def averaged(self, steps: int) -> np.ndarray:
        return self.weights - self.stamped / np.float32(steps)


@kernel(allocates=True)
def learn(learner: Learner, examples: Examples, order: np.ndarray, step: int) -> None:
    """Update on each of the sentences `order`. `step` of them have been seen before."""
    weights, size = learner.weights, learner.weights.shape[1]
    for sentence in order:
        first, end = examples.starts[sentence], examples.starts[sentence + 1]
        rows, gold = examples.rows[first:end], examples.gold[first:end]
        emissions = np.zeros((len(gold), size), np.float32)
        for i in range(len(gold)):
            for row in rows[i]:
                for tag in range(size):
                    emissions[i, tag] += weights[row, tag]
        guess = np.empty(len(gold), np.int32)
        best(emissions, weights[: size + 1], guess)
        for i in range(len(gold)):
            if guess[i] != gold[i]:
                for row in rows[i]:
                    _add(learner, row, gold[i], 1, step)
                    _add(learner, row, guess[i], -1, step)
            if guess[i] != gold[i] or (i and guess[i - 1] != gold[i - 1]):
                _add(learner, gold[i - 1] if i else size, gold[i], 1, step)
                _add(learner, guess[i - 1] if i else size, guess[i], -1, step)
        step += 1


@kernel(forceinline=True)
def _add(learner: Learner, row: int, tag: int, change: int, step: int) -> None:
    learner.weights[row, tag] += change
    learner.stamped[row, tag] += change * step
