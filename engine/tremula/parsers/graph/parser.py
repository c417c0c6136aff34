"""The first-order graph parser: a linear model of arcs, and the best spanning tree."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.limits import check_templates
from tremula.base.stopping import slices
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.lists.spanning import best_tree
from tremula.parsers.graph.arc_noise import ARC_NOISES, GAUSSIAN, GUMBEL
from tremula.parsers.graph.arc_parser import ArcParser
from tremula.parsers.graph.features import SPARE, compile_templates, lay_out, words_of
from tremula.parsers.graph.likelihood import Learner
from tremula.parsers.graph.scoring import LANES, fill_noise, fill_scores
from tremula.parsers.graph.templates import BY_SOURCE, DELEXICALISED, FOR_TEXT, LEXICALISED
from tremula.parsers.parser import TrainingSet
from tremula.text.treebank import Sentence, known_heads

UNIT = 1 / 128
"""Weights are whole multiples of this, and are kept as int8."""

_BATCH_ARCS = 1 << 22
_ADAPTING_EPOCHS, _ADAPTING_RATE = 4, 0.005  # At the usual rate, a few hard words do harm.


class Graph(ArcParser):
    """`weights` is the table that features hash into, in UNITs."""

    adapts = True
    noises = (*WEIGHT_NOISES, *ARC_NOISES)
    # An arc sums hundreds of small weights, whose multiplicative noise largely cancels.
    sigmas = MappingProxyType({MULTIPLICATIVE: 1.5, ADDITIVE: 0.06, GUMBEL: 0.7, GAUSSIAN: 1.0})
    learns_from_partial = True

    def __init__(self, templates: Sequence[str], weights: np.ndarray) -> None:
        self.templates, self.weights = tuple(templates), weights
        bits = (len(weights) - SPARE).bit_length() - 1
        self._features, self._letters = compile_templates(self.templates, bits)

    @classmethod
    def train(cls, data: TrainingSet) -> Self:
        templates, bits = (DELEXICALISED, 19) if data.delex else (LEXICALISED, 22)
        if data.for_text:
            templates = (*BY_SOURCE, *FOR_TEXT) if data.borrows else FOR_TEXT
        features, letters = compile_templates(templates, bits)
        examples = [(words_of(s, letters), known_heads(s)) for s in data.sentences]
        learner = Learner(features, examples)
        return data.run_epochs(
            default_epochs(data.size),
            learner.learn,
            lambda: cls(templates, _quantised(learner.averaged())),
        )

    def adapted(self, data: TrainingSet) -> Self:
        examples = [(words_of(s, self._letters), known_heads(s)) for s in data.sentences]
        learner = Learner(self._features, examples, self.weights * UNIT, _ADAPTING_RATE)
        return data.run_epochs(
            _ADAPTING_EPOCHS,
            learner.learn,
            lambda: type(self)(self.templates, _quantised(learner.averaged())),
        )

    def scores(self, sentence: Sentence) -> np.ndarray:
        words = words_of(sentence, self._letters)
        scores = np.empty((len(sentence) + 1, len(sentence) + 1))
        fill_scores(self._features, words, self.weights, scores)
        return scores * UNIT

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        if noise.kind in ARC_NOISES:
            return super().sample(sentence, k, noise)
        scores, words = self.matrix(sentence), words_of(sentence, self._letters)
        layout = lay_out(self._features, words)
        multiplicative = noise.kind == MULTIPLICATIVE
        sigmas = noise.sigmas(len(self.templates)) * np.float32(UNIT if multiplicative else 1)
        step = max(_BATCH_ARCS // scores.size // LANES, 1) * LANES
        trees = []
        for first in range(0, k, step):
            count = min(step, k - first)
            sums = np.zeros((*scores.shape, count + -count % LANES), np.float32)
            drawn = (multiplicative, sigmas, noise.seed, first)
            for heads in slices(len(sums), _BATCH_ARCS // 8 // sums[0].size):
                part = heads.start, sums[: heads.stop]
                fill_noise(self._features, words, layout, self.weights, drawn, *part)
            trees.append(best_tree(scores + sums.transpose(2, 0, 1)[:count]))
        return np.concatenate(trees)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {"templates": self.templates}, {"weights": self.weights}

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        weights = arrays["weights"]
        if weights.dtype != np.int8 or weights.shape not in {(2**b + SPARE,) for b in range(1, 29)}:
            raise ValueError("The table of weights has the wrong size")
        return cls(check_templates(meta["templates"]), weights)


def default_epochs(sentences: int) -> int:
    return 10 if sentences <= 50 else 4 if sentences <= 2_000 else 3 if sentences <= 20_000 else 1


def _quantised(weights: np.ndarray) -> np.ndarray:
    units = np.clip(np.rint(weights / UNIT), -127, 127).astype(np.int8)
    # In a crowded table most weights are the least, and dropping them costs no accuracy.
    if np.count_nonzero(units) > len(units) // 16:
        units *= np.abs(units) > 1
    return units
