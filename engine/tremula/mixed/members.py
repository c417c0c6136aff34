"""Training the mixed parser's shift-reduce members."""

from dataclasses import replace

import numpy as np

from tremula.parallel import stage
from tremula.parser import Lesson
from tremula.shift_reduce.parser import ShiftReduce
from tremula.shift_reduce.templates import RICH_DELEXICALISED, RICH_LEXICALISED

_SMALL = 2_000  # Sentences. Up to here, perceptrons differ enough to be worth averaging.
_RUNS, _EPOCHS = 4, 6
_MOST_FEATURES = {True: 70_000, False: 350_000}  # By `delex`. The rest have tiny weights.


def train_member(lesson: Lesson, backward: bool) -> ShiftReduce:
    """The mean of perceptrons that met the sentences in other orders: a Bayes point machine."""
    templates = RICH_DELEXICALISED if lesson.delex else RICH_LEXICALISED
    runs = _RUNS if len(lesson.sentences) <= _SMALL else 1
    epochs = lesson.epochs or (_EPOCHS if len(lesson.sentences) <= 20_000 else None)
    keys, weights = [], []
    for run in range(runs):
        progress = stage(lesson.progress, run, runs) or lesson.progress
        one = replace(lesson, seed=lesson.seed * runs + run, epochs=epochs, progress=progress)
        parser = ShiftReduce.train_with(templates, one, backward)
        keys.append(parser.keys)
        weights.append(parser.weights)
    merged, places = np.unique(np.concatenate(keys), return_inverse=True)
    total = np.stack([np.bincount(places, w, len(merged)) for w in np.concatenate(weights).T], 1)
    mean = np.rint(total / runs).astype(np.int16)
    largest = np.argsort(-np.abs(total).sum(axis=1), kind="stable")[: _MOST_FEATURES[lesson.delex]]
    kept = np.sort(largest)
    return ShiftReduce(templates, merged[kept], mean[kept], backward)
