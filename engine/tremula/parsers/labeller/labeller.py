"""The labeller that every model carries."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.parsers.labeller import perceptron
from tremula.parsers.labeller.features import DELEXICALISED, LEXICALISED, compile_templates, keys_of
from tremula.parsers.labeller.relations import RELATIONS, UNLABELLED, number_of
from tremula.text.treebank import Sentence

MAX_SENTENCES = 15_000
"""A larger training set is sampled down to this."""

DELEXICALISED_SIZE = 75_000
LEXICALISED_SIZE = 500_000


class Labeller:
    """With no arguments it has learned nothing, and calls every arc `root` or `dep`."""

    def __init__(self, templates: Sequence[str] = (), weights: np.ndarray | None = None) -> None:
        self.templates = tuple(templates)
        self.weights = np.zeros(perceptron.RUN, np.int8) if weights is None else weights
        self._features = compile_templates(self.templates)

    @classmethod
    def train(cls, sentences: Sequence[Sentence], delex: bool = False, seed: int = 0) -> Self:
        """Learn from the gold trees of the sentences, as far as they have relations."""
        random = np.random.default_rng(seed)
        labelled = [s for s in sentences if any(number_of(deprel) > 0 for deprel in s.deprels)]
        if not labelled:
            return cls()
        chosen = [labelled[i] for i in random.permutation(len(labelled))[:MAX_SENTENCES]]
        templates = DELEXICALISED if delex else LEXICALISED
        features = compile_templates(templates)
        keys = np.concatenate([keys_of(features, s, s.gold()) for s in chosen])
        relations = np.array([number_of(deprel) for s in chosen for deprel in s.deprels])
        known = (relations != UNLABELLED) & (np.concatenate([s.gold() for s in chosen]) != 0)
        if not known.any():
            return cls()
        size = DELEXICALISED_SIZE if delex else LEXICALISED_SIZE
        weights = perceptron.learn(keys[known], relations[known], features.plain, size, random)
        return cls(templates, weights)

    def label(self, sentence: Sentence, heads: np.ndarray | Sequence[int]) -> tuple[str, ...]:
        """Each word's relation to its head: `root` exactly where the head is 0."""
        n, numbers = len(sentence), np.asarray(heads)
        fits = numbers.shape == (n,) and numbers.dtype.kind in "iu"
        listed = numbers.tolist()
        if not fits or min(listed) < 0 or max(listed) > n:
            raise InputError(f"The tree must give each of the {n} words a head from 0 to {n}")
        features = self._features
        width = features.plain if sentence.feats.count("_") == n else features.templates
        best = perceptron.predict(keys_of(features, sentence, numbers), width, self.weights)
        pairs = zip(listed, best.tolist(), strict=True)
        return tuple([RELATIONS[relation] if head else "root" for head, relation in pairs])

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {"templates": self.templates}, {"labeller": self.weights}

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        """Raises ValueError if they do not fit: kernels do not check their indices."""
        weights = arrays["labeller"]
        if weights.dtype != np.int8 or weights.ndim != 1 or len(weights) < perceptron.RUN:
            raise ValueError("These are not a labeller's weights")
        return cls(meta["templates"], weights)
