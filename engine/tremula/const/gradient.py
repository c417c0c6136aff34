"""The cross-entropy of derivations, and its gradient by backpropagation through the structure.

Only the recurrence has to go step by step. All else is a matrix product over the whole batch.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.const.derivation import PREDICT, PROJECT
from tremula.const.network import (
    COLUMNS,
    FAST,
    FIRST_LABEL,
    LINKS,
    NONE,
    PAIR,
    TAG,
    Network,
    aligned,
    forward,
)


class Batch(NamedTuple):
    """One or more derivations, end to end."""

    steps: np.ndarray  # (steps, COLUMNS)
    decisions: np.ndarray  # (steps,)
    words: np.ndarray  # (words, 2): what the predict steps predict, in order


def join(batches: Sequence[Batch]) -> Batch:
    joined = Batch(*(np.concatenate(arrays) for arrays in zip(*batches, strict=True)))
    lengths = np.array([len(batch.steps) for batch in batches])
    links = joined.steps[:, :LINKS]
    links += (links != NONE) * np.repeat(lengths.cumsum() - lengths, lengths)[:, None]
    return joined


def backpropagate(net: Network, batch: Batch, keep: np.ndarray, gradient: Network) -> float:
    """Return the batch's -log P(tree, words), and add its gradient to `gradient`.

    `keep` (steps, hidden) is the dropout mask on the features that the output layer sees.
    """
    history = forward(net, batch.steps)
    features = history * keep
    errors = aligned(*history.shape)

    def output(name: str, rows: slice, steps: np.ndarray | slice, targets: np.ndarray) -> float:
        weights, inputs = getattr(net, name)[rows], features[steps]
        scores = inputs @ weights.T
        scores -= scores.max(axis=1, keepdims=True)
        chosen = np.arange(len(targets)), targets
        loss = -scores[chosen].sum()
        np.exp(scores, out=scores)
        mass = scores.sum(axis=1, keepdims=True)
        scores /= mass
        scores[chosen] -= 1
        getattr(gradient, name)[rows] += scores.T @ inputs
        errors[steps] += scores @ weights
        return float(loss + np.log(mass).sum())

    projects = np.flatnonzero(batch.decisions >= PROJECT)
    predicts = np.flatnonzero(batch.decisions == PREDICT)
    tags, pairs = batch.words[:, TAG], batch.words[:, PAIR]
    first_tag = FIRST_LABEL + net.labels
    loss = output("choices", slice(FIRST_LABEL), slice(None), np.minimum(batch.decisions, PROJECT))
    loss += output(
        "choices", slice(FIRST_LABEL, first_tag), projects, batch.decisions[projects] - PROJECT
    )
    loss += output("choices", slice(first_tag, None), predicts, tags)
    for tag in np.unique(tags):
        start, end = net.starts[tag : tag + 2]
        if end - start > 1:
            loss += output(
                "words", slice(start, end), predicts[tags == tag], pairs[tags == tag] - start
            )

    errors *= keep
    transposed = aligned(*net.links.shape)
    transposed[:] = net.links.transpose(0, 2, 1)
    _backward(gradient, transposed, batch.steps, history, errors)
    for link in np.flatnonzero(net.reads[:LINKS] != NONE):
        readers = np.flatnonzero(batch.steps[:, link] != NONE)
        gradient.links[link] += errors[readers].T @ history[batch.steps[readers, link]]
    return loss


@kernel(fastmath=FAST)
def _backward(
    gradient: Network, links: np.ndarray, steps: np.ndarray, history: np.ndarray, errors: np.ndarray
) -> None:
    """Turn `errors` at the features into errors before the tanh, passing each down its links."""
    hidden = history.shape[1]
    for step in range(len(steps) - 1, -1, -1):
        for j in range(hidden):
            errors[step, j] *= np.float32(1) - history[step, j] * history[step, j]
        for column in range(LINKS, COLUMNS):
            if gradient.reads[column] != NONE and steps[step, column] != NONE:
                row = gradient.reads[column] + steps[step, column]
                for j in range(hidden):
                    gradient.symbols[row, j] += errors[step, j]
        for link in range(LINKS):
            other = steps[step, link]
            if gradient.reads[link] != NONE and other != NONE:
                for i in range(hidden):
                    total = np.float32(0)
                    for j in range(hidden):
                        total += links[link, i, j] * errors[step, j]
                    errors[other, i] += total
