"""Teaching a trained tagger more, from sentences in which only some words have tags."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tremula.tagger import perceptron
from tremula.tagger.model import Tagger
from tremula.tagger.weights import sparse
from tremula.text import treebank
from tremula.text.treebank import Sentence

_EPOCHS = 4
_FINER = 10  # An update is this many times smaller than a typical weight.


def adapted(tagger: Tagger, sentences: Sequence[Sentence], seed: int = 0) -> Tagger:
    """A copy that has learned from the tags in the sentences' cells, where it knows those tags."""
    numbers = {tag: number for number, tag in enumerate(tagger.tags)}
    cells = (tag for s in sentences for tag in treebank.cells_of(s, tagger.column))
    gold = np.array([numbers.get(tag, perceptron.UNTAGGED) for tag in cells])
    fired = np.concatenate([tagger.feature_keys(sentence.forms) for sentence in sentences])
    old, before = tagger.weights, len(numbers) + 1
    keys = np.union1d(old.keys.sorted, fired[fired != 0])

    dense = np.zeros((before + len(keys), len(numbers)), np.float32)
    moved = np.append(np.arange(before), before + np.searchsorted(keys, old.keys.sorted))
    dense[np.repeat(moved, np.diff(old.starts)), old.tags] = _FINER * old.values

    rows = np.where(fired == 0, -1, before + np.searchsorted(keys, fired)).astype(np.int32)
    examples = perceptron.Examples(rows, gold, np.cumsum([0, *map(len, sentences)]))
    learner, random = perceptron.Learner(dense, np.zeros_like(dense)), np.random.default_rng(seed)
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(_EPOCHS)])
    perceptron.learn(learner, examples, order, 0)
    return replace(tagger, weights=sparse(keys, learner.averaged(len(order)), most=dense.size))
