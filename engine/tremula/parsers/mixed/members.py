"""Training the mixed parser's shift-reduce members."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tremula.base.parallel import stage
from tremula.parsers.parser import TrainingSet
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.parsers.shift_reduce.templates import (
    BY_SOURCE,
    FOR_TEXT,
    RICH_DELEXICALISED,
    RICH_LEXICALISED,
)

_SMALL = 2_000  # Sentences. Up to here, perceptrons differ enough to be worth averaging.
_RUNS, _EPOCHS = 4, 6
_MARGIN = 30  # For each wrong arc. It keeps the parser from leaning on a few, fallible features.
_MOST_FEATURES = {True: 70_000, False: 350_000}  # By `delex`. The rest have tiny weights.


def train_member(data: TrainingSet, backward: bool) -> ShiftReduce:
    """The mean of perceptrons that met the sentences in other orders: a Bayes point machine."""
    templates, margin = _templates(data), _MARGIN if data.for_text else 0
    runs = _RUNS if data.size <= _SMALL else 1
    epochs = data.epochs or (_EPOCHS if data.size <= 20_000 else None)
    keys, weights = [], []
    for run in range(runs):
        progress = stage(data.progress, run, runs) or data.progress
        one = replace(data, seed=data.seed * runs + run, epochs=epochs, progress=progress)
        parser = ShiftReduce.train_with(templates, one, backward, margin)
        keys.append(parser.keys)
        weights.append(parser.weights)
    merged, places = np.unique(np.concatenate(keys), return_inverse=True)
    total = np.stack([np.bincount(places, w, len(merged)) for w in np.concatenate(weights).T], 1)
    mean = np.rint(total / runs).astype(np.int16)
    largest = np.argsort(-np.abs(total).sum(axis=1), kind="stable")[: _MOST_FEATURES[data.delex]]
    kept = np.sort(largest)
    return ShiftReduce(templates, merged[kept], mean[kept], backward)


def _templates(data: TrainingSet) -> Sequence[str]:
    if data.for_text:
        return FOR_TEXT + BY_SOURCE if data.borrows else FOR_TEXT
    return RICH_DELEXICALISED if data.delex else RICH_LEXICALISED
