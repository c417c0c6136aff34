"""An averaged perceptron with a margin, over one flat array of weights.

A feature's weights are the run of cells, one for each column of the scheme, that starts where its
key points. Runs overlap. A feature has something to say about few relations, so this wastes far
less room than a row for each, and the model's size is fixed whatever it is trained on.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel

LEVELS = 63
"""The size of the largest stored weight. Finer steps only make the file larger."""

_STEPS = 1_000_000
_EPOCHS = 8
_ADAPTING_EPOCHS, _ADAPTING_MARGIN = 5, 60


class Settings(NamedTuple):
    size: int  # How many weights there are.
    margin: int  # How far the right column must be ahead before the weights are left alone.


class Examples(NamedTuple):
    """Choices to learn. In each, a word should pick the column `gold` from `low` up to `high`."""

    word: np.ndarray
    gold: np.ndarray
    low: np.ndarray
    high: np.ndarray


class _Learner(NamedTuple):
    weights: np.ndarray
    totals: np.ndarray  # Ends as the sum of the weights over all steps.
    scores: np.ndarray  # Room for a score in each column.
    margin: int


def learn(
    keys: np.ndarray,
    examples: Examples,
    plain: int,
    columns: int,
    settings: Settings,
    random: np.random.Generator,
) -> np.ndarray:
    """(size,) of int8 weights. `keys` is (words, templates); the first `plain` need no FEATS."""
    epochs = max(1, min(_STEPS // len(keys), _EPOCHS))
    order = np.concatenate([random.permutation(len(examples.word)) for _ in range(epochs)])
    # A third of the time morphology is hidden, so that text without it is labelled well too.
    widths = random.choice([plain, keys.shape[1], keys.shape[1]], len(order))
    size, margin = settings
    learner = _Learner(
        np.zeros(size, np.int32), np.zeros(size, np.int64), np.zeros(columns, np.int32), margin
    )
    _learn(keys, examples, order, widths, learner)
    totals = learner.totals
    return np.rint(totals * (LEVELS / np.abs(totals).max(initial=1))).astype(np.int8)


def adapt(
    keys: np.ndarray,
    examples: Examples,
    widths: np.ndarray,
    columns: int,
    start: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """The weights `start`, on the same scale, after more learning. Each word has its `widths`."""
    count = len(examples.word)
    order = np.concatenate([random.permutation(count) for _ in range(_ADAPTING_EPOCHS)])
    weights, totals = start.astype(np.int32), start.astype(np.int64) * len(order)
    learner = _Learner(weights, totals, np.zeros(columns, np.int32), _ADAPTING_MARGIN)
    _learn(keys, examples, order, widths[examples.word[order]], learner)
    return np.rint(totals / len(order)).clip(-127, 127).astype(np.int8)


def family_scores(
    keys: np.ndarray, width: int, weights: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """(words, families), by each word's first `width` features. `bounds` are the scheme's."""
    scores = np.empty((len(keys), bounds[0]), np.int32)
    _score_families(keys, width, weights, bounds[-1], scores)
    return scores


def best_members(
    keys: np.ndarray, width: int, weights: np.ndarray, bounds: np.ndarray, families: np.ndarray
) -> np.ndarray:
    """(words,): the best member of each word's family."""
    members = np.zeros(len(keys), np.int64)
    _pick_members(keys, width, weights, bounds, families, np.empty(bounds[-1], np.int32), members)
    return members


@kernel(forceinline=True)
def _start(key: int, size: int, columns: int) -> np.uint64:
    return (np.uint64(key) * np.uint64(size - columns)) >> np.uint64(32)


@kernel(forceinline=True)
def _score(
    keys: np.ndarray, weights: np.ndarray, columns: int, low: int, scores: np.ndarray
) -> None:
    """Fill `scores` with one word's scores for the columns from `low` on."""
    for column in range(len(scores)):
        scores[column] = 0
    for template in range(len(keys)):
        start = _start(keys[template], len(weights), columns) + np.uint64(low)
        for column in range(len(scores)):
            scores[column] += weights[start + np.uint64(column)]


@kernel
def _score_families(
    keys: np.ndarray, width: int, weights: np.ndarray, columns: int, scores: np.ndarray
) -> None:
    for word in range(len(keys)):
        _score(keys[word, :width], weights, columns, 0, scores[word])


@kernel
def _pick_members(
    keys: np.ndarray,
    width: int,
    weights: np.ndarray,
    bounds: np.ndarray,
    families: np.ndarray,
    scores: np.ndarray,
    members: np.ndarray,
) -> None:
    for word in range(len(keys)):
        low, high = bounds[families[word]], bounds[families[word] + 1]
        if high > low:
            _score(keys[word, :width], weights, bounds[-1], low, scores[: high - low])
            for member in range(high - low):
                if scores[member] > scores[members[word]]:
                    members[word] = member


@kernel
def _learn(
    keys: np.ndarray, examples: Examples, order: np.ndarray, widths: np.ndarray, learner: _Learner
) -> None:
    weights, totals, columns = learner.weights, learner.totals, len(learner.scores)
    for step in range(len(order)):
        example, steps_left = order[step], len(order) - step
        features = keys[examples.word[example], : widths[step]]
        low = examples.low[example]
        scores = learner.scores[: examples.high[example] - low]
        _score(features, weights, columns, low, scores)
        gold = best = examples.gold[example] - low
        scores[gold] -= learner.margin
        for column in range(len(scores)):
            if scores[column] > scores[best]:
                best = column
        if best != gold:
            for template in range(len(features)):
                start = np.int64(_start(features[template], len(weights), columns)) + low
                weights[start + gold] += 1
                weights[start + best] -= 1
                totals[start + gold] += steps_left
                totals[start + best] -= steps_left
