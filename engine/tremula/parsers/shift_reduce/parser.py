"""The parser that the rest of Tremula sees."""

from collections.abc import Iterator, Sequence
from typing import Any, Self
from uuid import uuid4

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.jit import with_fixed_types
from tremula.base.limits import check_templates
from tremula.base.stopping import checkpoint
from tremula.lists.constraints import mirrored
from tremula.lists.noise import MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.parsers.parser import Parser, TrainingSet
from tremula.parsers.scored import attributes_of, constraints_of, once, unconstrained
from tremula.parsers.shift_reduce.beams import most_lanes
from tremula.parsers.shift_reduce.decode import decode
from tremula.parsers.shift_reduce.features import compile_templates, template_of
from tremula.parsers.shift_reduce.fixed_arcs import NO_RULES, crossing, rules_of
from tremula.parsers.shift_reduce.kbest import best_trees
from tremula.parsers.shift_reduce.lanes import LANES
from tremula.parsers.shift_reduce.noisy_weights import Samples
from tremula.parsers.shift_reduce.perceptron import Perceptron
from tremula.parsers.shift_reduce.sampler import Room, new_room, sample
from tremula.parsers.shift_reduce.score_function import add_score
from tremula.parsers.shift_reduce.templates import DELEXICALISED, LEXICALISED
from tremula.parsers.shift_reduce.transitions import BEAM
from tremula.parsers.shift_reduce.weights import table_of
from tremula.parsers.shift_reduce.workspace import for_thread, new_workspace
from tremula.text.fixed import named, refusal
from tremula.text.treebank import FREE, Sentence, known_heads

KBEST_BEAM = 64
_ADAPTING_EPOCHS, _ADAPTING_STEP = 4, 0.04  # The step is a share of the mean weight.

_decode, _sample = with_fixed_types(decode), with_fixed_types(sample)


class ShiftReduce(Parser):
    """`weights` (F, 3) belong to the hashed features `keys` (F,).

    A `backward` parser reads each sentence from its last word to its first.
    """

    noises = WEIGHT_NOISES
    has_gradient = True
    adapts = True
    learns_from_partial = True
    delex_reads = "tags"

    def __init__(
        self, templates: Sequence[str], keys: np.ndarray, weights: np.ndarray, backward: bool
    ) -> None:
        self.templates = tuple(templates)
        self.keys, self.weights, self.backward = keys, weights, backward
        self._features, self._letters = compile_templates(self.templates)
        self._table = table_of(keys, weights)
        self._serial = uuid4().int

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        # The table is built afresh: the kernels need it to start on a cache line, and a copy of
        # an array starts anywhere.
        return type(self), (self.templates, self.keys, self.weights, self.backward)

    @classmethod
    def train(cls, data: TrainingSet) -> Self:
        return cls.train_with(DELEXICALISED if data.delex else LEXICALISED, data)

    @classmethod
    def train_with(
        cls, templates: Sequence[str], data: TrainingSet, backward: bool = False, margin: int = 0
    ) -> Self:
        features, letters = compile_templates(templates)
        examples = [
            (_values(sentence, letters, backward), _turned(known_heads(sentence), backward))
            for sentence in data.sentences
        ]
        perceptron = Perceptron(features, examples, BEAM, margin)
        return data.run_epochs(
            default_epochs(data.size),
            perceptron.learn,
            lambda: cls(templates, *perceptron.averaged(), backward),
        )

    def adapted(self, data: TrainingSet) -> Self:
        examples = [
            (_values(s, self._letters, self.backward), _turned(known_heads(s), self.backward))
            for s in data.sentences
        ]
        perceptron = Perceptron(self._features, examples, BEAM)
        step = _ADAPTING_STEP * np.abs(self.weights).sum() / max(self.weights.size, 1)
        perceptron.start_from(self.keys, self.weights, max(round(step), 1))
        return data.run_epochs(
            _ADAPTING_EPOCHS,
            perceptron.learn,
            lambda: type(self)(self.templates, *perceptron.averaged(), self.backward),
        )

    @once
    def parse(self, sentence: Sentence) -> np.ndarray:
        if (whole := _wholly_fixed(sentence)) is not None:
            return whole
        heads, work = np.empty(len(sentence), np.int32), for_thread(new_workspace, BEAM)
        fits = _decode(self._features, self._table, *self._input(sentence), work, heads)
        assert fits, "At this beam the chart has room for any sentence"
        return _turned(heads, self.backward)

    def kbest(self, sentence: Sentence, k: int, beam: int = KBEST_BEAM) -> np.ndarray:
        if (whole := _wholly_fixed(sentence)) is not None:
            return whole[None]
        heads, work = np.empty(len(sentence), np.int32), for_thread(new_workspace, beam)
        if not _decode(self._features, self._table, *self._input(sentence), work, heads):
            return self.kbest(sentence, k, beam // 2)
        return _turned(best_trees(work, len(sentence), k), self.backward)

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        if (whole := _wholly_fixed(sentence)) is not None:
            return np.tile(whole, (k, 1))
        heads = np.empty((k, len(sentence)), np.int32)
        for _ in self._fill(heads, sentence, noise, LANES):
            pass
        return _turned(heads, self.backward)

    def sample_with_score(
        self, sentence: Sentence, k: int, noise: Noise
    ) -> tuple[np.ndarray, np.ndarray]:
        heads, score = np.empty((k, len(sentence)), np.int32), np.zeros(len(self.templates))
        for room, goal, samples in self._fill(heads, sentence, noise, 64):
            read = np.zeros(len(self._table), np.int64)
            add_score(self._features, self._table, room, goal, samples, read, score)
        return _turned(heads, self.backward), score

    def check_fixed(self, sentence: Sentence) -> None:
        if words := self.cannot_hold(sentence):
            cause = (
                f"the fixed arc{'s' * (len(words) > 1)} of {named(sentence, words)} would cross "
                "another, and the shift-reduce parser makes only projective trees. "
                "Use the mixed or the graph parser"
            )
            raise refusal(sentence, words[0], cause)

    @once
    def cannot_hold(self, sentence: Sentence) -> list[int]:
        """The words whose fixed arcs leave it no tree."""
        if not (constraints := constraints_of(sentence)) or FREE not in constraints.heads:
            return []
        return [int(place) + 1 for place in np.flatnonzero(crossing(constraints))]

    def _input(self, sentence: Sentence) -> tuple[np.ndarray, np.ndarray]:
        rules = self._rules(sentence) if constraints_of(sentence) else NO_RULES
        return _values(unconstrained(sentence), self._letters, self.backward), rules

    @once
    def _rules(self, sentence: Sentence) -> np.ndarray:
        self.check_fixed(sentence)  # The kernels rely on it.
        constraints = constraints_of(sentence)
        assert constraints
        return rules_of(constraints.mirrored() if self.backward else constraints)

    def _fill(
        self, heads: np.ndarray, sentence: Sentence, noise: Noise, lanes: int
    ) -> Iterator[tuple[Room, int, Samples]]:
        """Sample into `heads`, at most so many `lanes` at once. Yields each search and its goal."""
        values, rules = self._input(sentence)
        room, sigmas = for_thread(new_room), noise.sigmas(len(self.templates))
        lanes = min(lanes, most_lanes(len(sentence)))
        for first in range(0, len(heads), lanes):
            checkpoint()
            trees = heads[first : first + lanes]
            name = hash((self._serial, noise.kind, sigmas.tobytes(), noise.seed, first, len(trees)))
            samples = Samples(
                noise.kind == MULTIPLICATIVE, sigmas, noise.seed, first, len(trees), name
            )
            goal = _sample(self._features, self._table, values, rules, samples, room, trees)
            yield room, goal, samples

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        weights = self.weights.T.astype(np.int16, order="C")
        meta = {"templates": self.templates, "backward": self.backward}
        return meta, {"key_gaps": np.diff(self.keys, prepend=np.int32(0)), "weights": weights}

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        keys = np.cumsum(arrays["key_gaps"], dtype=np.int32)
        weights = arrays["weights"].T.astype(np.int16, casting="safe")
        templates = template_of(keys)
        if (
            weights.shape != (len(keys), 3)
            or not ((templates >= 0) & (templates < len(meta["templates"]))).all()
        ):
            raise ValueError("The weights do not fit the templates")
        return cls(check_templates(meta["templates"]), keys, weights, bool(meta["backward"]))


def default_epochs(sentences: int) -> int:
    return 10 if sentences <= 20_000 else 2


def _wholly_fixed(sentence: Sentence) -> np.ndarray | None:
    """The tree, if every head is fixed. It needs no search, and so may have crossing arcs."""
    constraints = constraints_of(sentence)
    return constraints.heads.copy() if constraints and FREE not in constraints.heads else None


def _values(sentence: Sentence, letters: str, backward: bool) -> np.ndarray:
    values = attributes_of(sentence, letters)
    return values[::-1].copy() if backward else values


def _turned(heads: np.ndarray, backward: bool) -> np.ndarray:
    return mirrored(heads) if backward else heads
