"""The small network above the encoder, in NumPy. `network.py` is its twin in PyTorch, to train.

A BiLSTM gives the tags. A second one also reads the tags that the input has, and gives a biaffine
score for each arc (Dozat and Manning 2017) and the scores of its relations.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.limits import MAX_HEAD_ARC_SIZE, MAX_HEAD_WEIGHTS
from tremula.parsers.encoder.transformer import softmax
from tremula.parsers.labeller.relations import RELATIONS
from tremula.text.treebank import UNIVERSAL_TAGS

NO_TAG = len(UNIVERSAL_TAGS)
REACH = 20
"""Each signed length of an arc has a bias of its own, up to this many words."""

_TAG_NUMBERS = {tag: number for number, tag in enumerate(UNIVERSAL_TAGS)}
_DIRECTIONS = ("l0", "l0_reverse")


class Sizes(NamedTuple):
    inputs: int
    hidden: int = 320
    arc: int = 128
    relation: int = 256

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Every array of a head, by PyTorch's name for it."""
        inputs, hidden, arc, relation = self
        shapes: dict[str, tuple[int, ...]] = {
            "mean": (inputs,),
            "scale": (inputs,),
            "given.weight": (NO_TAG + 1, hidden),
            "root": (hidden,),
            "biaffine": (arc, arc),
            "lengths": (2 * REACH + 2,),
        }
        for name, shape in {
            "narrow": (hidden, inputs),
            "tags": (NO_TAG, hidden),
            "arc_head": (arc, hidden),
            "arc_dependent": (arc, hidden),
            "relation_head": (relation, hidden),
            "relation_dependent": (relation, hidden),
            "relations": (len(RELATIONS), relation),
        }.items():
            shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
        for lstm in ("lower", "upper"):
            for way in _DIRECTIONS:
                shapes[f"{lstm}.weight_ih_{way}"] = (2 * hidden, hidden)
                shapes[f"{lstm}.weight_hh_{way}"] = (2 * hidden, hidden // 2)
                shapes[f"{lstm}.bias_ih_{way}"] = shapes[f"{lstm}.bias_hh_{way}"] = (2 * hidden,)
        return shapes


class Tagged(NamedTuple):
    states: np.ndarray  # (n, hidden)
    scores: np.ndarray  # (n, tags): unnormalised log probabilities.


class Analysis(NamedTuple):
    """All that trees need of a sentence. The root is row 0 of each array."""

    heads: np.ndarray  # (n+1, arc): each word as a head,
    dependents: np.ndarray  # and as a dependent.
    relation_heads: np.ndarray  # (n+1, relation)
    relation_dependents: np.ndarray


def tag_numbers(tags: Iterable[str]) -> np.ndarray:
    """Each tag's place in `UNIVERSAL_TAGS`, or `NO_TAG`."""
    return np.array([_TAG_NUMBERS.get(tag, NO_TAG) for tag in tags])


def length_classes(words: int) -> np.ndarray:
    """(n+1, n+1), [head, dependent]: each arc's place in `lengths`. The root's have the last."""
    places = np.arange(words + 1)
    classes = np.clip(places[:, None] - places, -REACH, REACH) + REACH
    classes[0] = 2 * REACH + 1
    return classes


class Head:
    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        """Raises ValueError if the arrays do not make a head."""
        self.weights = {name: np.asarray(array, np.float32) for name, array in weights.items()}
        sized = ("mean", "root", "biaffine", "relation_head.bias")
        self.sizes = Sizes(*(len(weights[name]) for name in sized))
        if {name: array.shape for name, array in weights.items()} != self.sizes.shapes():
            raise ValueError("The head's arrays do not fit together")
        if self.sizes.hidden % 2 or 0 in self.sizes:
            raise ValueError("The head's sizes are out of range")
        if not all((abs(a) < 1e4).all() for a in self.weights.values()):
            raise ValueError("The head's weights are out of range")

    def tag(self, vectors: np.ndarray) -> Tagged:
        """From the encoder's (n, inputs)."""
        x = (vectors - self.weights["mean"]) * self.weights["scale"]
        x = _rectified(self._linear("narrow", x))
        x += self._bilstm("lower", x)
        return Tagged(x, self._linear("tags", x))

    def analyse(self, tagged: Tagged, given: np.ndarray) -> Analysis:
        """`given` is the `tag_numbers` of the input."""
        x = np.vstack([self.weights["root"], tagged.states + self.weights["given.weight"][given]])
        x += self._bilstm("upper", x)
        return Analysis(
            _rectified(self._linear("arc_head", x)),
            _rectified(self._linear("arc_dependent", x)),
            self._linear("relation_head", x),
            self._linear("relation_dependent", x),
        )

    def arc_scores(self, analysis: Analysis) -> np.ndarray:
        """(n+1, n+1) of float64, [head, dependent]. Arcs that cannot be are -inf."""
        scores = analysis.heads @ self.weights["biaffine"] @ analysis.dependents.T
        scores = (scores + self.weights["lengths"][length_classes(len(scores) - 1)]).astype(float)
        scores[:, 0] = -np.inf
        np.fill_diagonal(scores, -np.inf)
        return scores

    def relation_probabilities(self, analysis: Analysis, heads: np.ndarray) -> np.ndarray:
        """(n, relations): of each word's relation to its head in this tree."""
        pairs = analysis.relation_heads[heads] + analysis.relation_dependents[1:]
        return softmax(self._linear("relations", _rectified(pairs)))

    def _linear(self, name: str, x: np.ndarray) -> np.ndarray:
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _bilstm(self, name: str, x: np.ndarray) -> np.ndarray:
        halves = []
        for way, step in zip(_DIRECTIONS, (1, -1), strict=True):
            inward, recurrent, *biases = (
                self.weights[f"{name}.{part}_{way}"]
                for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
            )
            halves.append(_lstm(x[::step] @ inward.T + sum(biases), recurrent)[::step])
        return np.hstack(halves)

    def stored(self) -> Arrays:
        """A matrix is kept as a byte for each weight and a unit for each row."""
        arrays = {}
        for name, array in self.weights.items():
            arrays[name] = array
            if array.ndim == 2:
                # A float16 times a byte is exact, so storing a head twice changes nothing.
                units = np.maximum(abs(array).max(axis=1) / 127, 1e-4).astype(np.float16)
                arrays[name] = np.rint(array / units[:, None]).clip(-127, 127).astype(np.int8)
                arrays[f"{name}.units"] = units
        return arrays

    @classmethod
    def restore(cls, arrays: Arrays) -> Self:
        # A stored byte becomes four, and noise on weights draws the biaffine matrix many times.
        size = sum(array.size for array in arrays.values())
        if size > MAX_HEAD_WEIGHTS or len(arrays["biaffine"]) > MAX_HEAD_ARC_SIZE:
            limit = f"{MAX_HEAD_WEIGHTS:,} weights, or {MAX_HEAD_ARC_SIZE} numbers for an arc"
            raise InputError(f"The head is over the limit of {limit}")
        return cls(
            {
                name: array * _units(arrays, name) if array.ndim == 2 else array
                for name, array in arrays.items()
                if not name.endswith(".units")
            }
        )


def _units(arrays: Arrays, name: str) -> np.ndarray:
    return arrays[f"{name}.units"].astype(np.float32)[:, None]


def _rectified(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0.1 * x)


def _lstm(inputs: np.ndarray, recurrent: np.ndarray) -> np.ndarray:
    """(n, size), from what the input adds to each gate, (n, 4 * size), in PyTorch's order."""
    states = np.empty((len(inputs), recurrent.shape[1]), np.float32)
    state = cell = np.zeros(recurrent.shape[1], np.float32)
    for word, row in enumerate(inputs):
        gates = (row + recurrent @ state).reshape(4, -1)
        admit, keep, _, show = 0.5 + 0.5 * np.tanh(0.5 * gates)  # The logistic function.
        cell = keep * cell + admit * np.tanh(gates[2])
        states[word] = state = show * np.tanh(cell)
    return states
