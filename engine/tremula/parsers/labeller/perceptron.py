"""An averaged perceptron with a margin, over one flat array of weights.

A feature's weights are the run of cells, one a relation, that starts where its key points. Runs
overlap. A feature has something to say about few relations, so this wastes far less room than a
row for each, and the model's size is fixed whatever it is trained on.
"""

import numpy as np

from tremula.base.jit import kernel
from tremula.parsers.labeller.relations import RELATIONS

RUN = len(RELATIONS)
MARGIN = 40
LEVELS = 63
"""The size of the largest stored weight. Finer steps only make the file larger."""

_STEPS = 1_000_000
_EPOCHS = 8


def learn(
    keys: np.ndarray, relations: np.ndarray, plain: int, size: int, random: np.random.Generator
) -> np.ndarray:
    """(size,) of int8 weights, from the features (N, templates) and relations (N,) of N words."""
    epochs = max(1, min(_STEPS // len(keys), _EPOCHS))
    order = np.concatenate([random.permutation(len(keys)) for _ in range(epochs)])
    # A third of the time morphology is hidden, so that text without it is labelled well too.
    widths = random.choice([plain, keys.shape[1], keys.shape[1]], len(order))
    weights, totals = np.zeros(size, np.int32), np.zeros(size, np.int64)
    _learn(keys, relations, order, widths, weights, totals, np.empty(RUN, np.int32))
    return np.rint(totals * (LEVELS / np.abs(totals).max(initial=1))).astype(np.int8)


def predict(keys: np.ndarray, width: int, weights: np.ndarray) -> np.ndarray:
    """(N,): the best relation for each word, by its first `width` features."""
    scores = np.empty((len(keys), RUN), np.int32)
    _score_all(keys, width, weights, scores)
    return scores.argmax(axis=1)


@kernel(forceinline=True)
def _start(key: int, size: int) -> np.uint64:
    return (np.uint64(key) * np.uint64(size - RUN)) >> np.uint64(32)


@kernel(forceinline=True)
def _score(keys: np.ndarray, width: int, weights: np.ndarray, scores: np.ndarray) -> None:
    for relation in range(RUN):
        scores[relation] = 0
    for template in range(width):
        start = _start(keys[template], len(weights))
        # A bound of RUN would have the loop unrolled, and then not vectorised.
        for relation in range(len(scores)):
            scores[relation] += weights[start + np.uint64(relation)]


@kernel
def _score_all(keys: np.ndarray, width: int, weights: np.ndarray, scores: np.ndarray) -> None:
    for word in range(len(keys)):
        _score(keys[word], width, weights, scores[word])


@kernel
def _learn(
    keys: np.ndarray,
    relations: np.ndarray,
    order: np.ndarray,
    widths: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
    scores: np.ndarray,
) -> None:
    """`totals` ends as the sum of the weights over all steps."""
    for step in range(len(order)):
        word, steps_left = order[step], len(order) - step
        _score(keys[word], widths[step], weights, scores)
        gold = best = relations[word]
        scores[gold] -= MARGIN
        for relation in range(RUN):
            if scores[relation] > scores[best]:
                best = relation
        if best != gold:
            for template in range(widths[step]):
                start = np.int64(_start(keys[word, template], len(weights)))
                weights[start + gold] += 1
                weights[start + best] -= 1
                totals[start + gold] += steps_left
                totals[start + best] -= steps_left
