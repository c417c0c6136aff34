"""The averaged structured perceptron (Collins 2002), with a margin."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.tagger.viterbi import best

# The right tag must win by this much, which is about one update of all of a word's features.
# Otherwise the word's own feature soon settles it, and those that new words need learn nothing.
_MARGIN = 100
UNTAGGED = -1


class Examples(NamedTuple):
    rows: np.ndarray  # (words, templates): the row of weights of each feature, or -1.
    gold: np.ndarray  # (words,): the number of each tag, or UNTAGGED.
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
        emissions = _emissions(weights, rows)
        known, gold = gold, _completed(gold, emissions, weights[: size + 1])
        for i in range(len(gold)):
            if known[i] != UNTAGGED:
                emissions[i, gold[i]] -= _MARGIN
        guess = np.empty(len(gold), np.int32)
        best(emissions, weights[: size + 1], guess)
        for i in range(len(gold)):
            if guess[i] != gold[i]:
                for row in rows[i]:
                    if row >= 0:
                        _add(learner, row, gold[i], 1, step)
                        _add(learner, row, guess[i], -1, step)
            if guess[i] != gold[i] or (i and guess[i - 1] != gold[i - 1]):
                _add(learner, gold[i - 1] if i else size, gold[i], 1, step)
                _add(learner, guess[i - 1] if i else size, guess[i], -1, step)
        step += 1


@kernel(allocates=True)
def _completed(known: np.ndarray, emissions: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The best sequence that has the `known` tags."""
    tags = known.astype(np.int32)
    if known.min() == UNTAGGED:
        allowed = emissions.copy()
        for i in range(len(known)):
            if known[i] != UNTAGGED:
                for tag in range(allowed.shape[1]):
                    allowed[i, tag] = 0 if tag == known[i] else -np.inf
        best(allowed, transitions, tags)
    return tags


@kernel(allocates=True)
def predict(weights: np.ndarray, examples: Examples, chosen: np.ndarray, tags: np.ndarray) -> None:
    """Write the best tags of the `chosen` sentences to their places in `tags` (words,)."""
    for sentence in chosen:
        first, end = examples.starts[sentence], examples.starts[sentence + 1]
        emissions = _emissions(weights, examples.rows[first:end])
        best(emissions, weights[: weights.shape[1] + 1], tags[first:end])


@kernel(allocates=True)
def _emissions(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    emissions = np.zeros((len(rows), weights.shape[1]), np.float32)
    for i in range(len(rows)):
        for row in rows[i]:
            if row >= 0:
                for tag in range(weights.shape[1]):
                    emissions[i, tag] += weights[np.uint32(row), tag]
    return emissions


@kernel(forceinline=True)
def _add(learner: Learner, row: int, tag: int, change: int, step: int) -> None:
    learner.weights[row, tag] += change
    learner.stamped[row, tag] += change * step
