"""The labeller that every model carries."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.limits import check_templates
from tremula.base.notes import note
from tremula.parsers.labeller import choice, perceptron
from tremula.parsers.labeller.chances import softened, temperature
from tremula.parsers.labeller.features import (
    DELEXICALISED,
    LEXICALISED,
    WITH_BORROWED,
    compile_templates,
    keys_of,
)
from tremula.parsers.labeller.relations import without_subtype
from tremula.parsers.labeller.scheme import UNIVERSAL, Scheme, check_relations, scheme_of
from tremula.text.attributes import source_of
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Sentence

MAX_SENTENCES = 15_000
"""A larger training set is sampled down to this."""

_DELEXICALISED_SETTINGS = perceptron.Settings(size=75_000, margin=40)
_LEXICALISED_SETTINGS = perceptron.Settings(size=500_000, margin=100)


class Labeller:
    """With no arguments it has learned nothing, and calls every arc `root` or `dep`."""

    def __init__(
        self,
        templates: Sequence[str] = (),
        weights: np.ndarray | None = None,
        scheme: Scheme | None = None,
        plain_forms: bool = True,
    ) -> None:
        self.templates = tuple(templates)
        self.scheme = scheme or Scheme()
        self.weights = np.zeros(self.scheme.columns, np.int8) if weights is None else weights
        self._features = compile_templates(self.templates, plain_forms)

    @classmethod
    def train(cls, sentences: Sequence[Sentence], delex: bool = False, seed: int = 0) -> Self:
        """Learn from the gold trees of the sentences, as far as they have relations."""
        check_relations(sentences)
        random = np.random.default_rng(seed)
        labelled = [s for s in sentences if set(s.deprels) - {"_", "root"}]
        chosen = [labelled[i] for i in random.permutation(len(labelled))[:MAX_SENTENCES]]
        scheme = scheme_of(chosen)
        if scheme.exempt:
            note(
                f"The training sentences mostly use {', '.join(scheme.exempt)} in ways that UD's "
                "validator rejects today, so the model will too."
            )
        if scheme.columns == 1:  # There is nothing to choose between.
            return cls(scheme=scheme)
        lexicalised = WITH_BORROWED if any(map(source_of, chosen)) else LEXICALISED
        templates = DELEXICALISED if delex else lexicalised
        features = compile_templates(templates)
        keys = np.concatenate([keys_of(features, s, s.gold()) for s in chosen])
        settings = _DELEXICALISED_SETTINGS if delex else _LEXICALISED_SETTINGS
        examples = _examples(scheme, chosen)
        weights = perceptron.learn(keys, examples, features.plain, scheme.columns, settings, random)
        return cls(templates, weights, scheme)

    def adapted(self, sentences: Sequence[Sentence], seed: int = 0) -> "Labeller":
        """A linear labeller that has gone on to learn those relations that are in its scheme."""
        features, scheme = self._features, self.scheme
        examples = _examples(scheme, sentences)
        if not (self.templates and len(examples.word)):
            return self
        keys = np.concatenate([keys_of(features, s, s.gold()) for s in sentences])
        widths = np.repeat(list(map(self._width, sentences)), list(map(len, sentences)))
        random = np.random.default_rng(seed)
        weights = perceptron.adapt(keys, examples, widths, scheme.columns, self.weights, random)
        return Labeller(self.templates, weights, scheme, features.plain_forms)

    def label(
        self, sentence: Sentence, heads: np.ndarray | Sequence[int], fixed: Fixed = NOTHING
    ) -> tuple[str, ...]:
        """Each word's relation to its head, chosen for the whole tree if the scheme is UD."""
        chosen = self._chosen(sentence, heads, fixed.deprels)
        return fixed.labelled(sentence, heads, chosen) if fixed.deprels else chosen

    def _chosen(
        self, sentence: Sentence, heads: np.ndarray | Sequence[int], fixed: Mapping[int, str]
    ) -> tuple[str, ...]:
        numbers, scheme = checked_heads(sentence, heads), self.scheme
        keys = keys_of(self._features, sentence, numbers)
        evidence = keys, self._width(sentence), self.weights, scheme.bounds
        scores = self._weighed(perceptron.family_scores(*evidence), sentence, numbers)
        if scheme.ud:
            given = {w: (scheme.family_of(d), scheme.family_of("dep")) for w, d in fixed.items()}
            families = choice.best_valid(scores, sentence, numbers, scheme.options, given)
        else:
            families = scores.argmax(axis=1)
        families[numbers == 0] = len(scheme.families)
        if scheme.columns == len(scheme.families):  # No family has a second member.
            return tuple([scheme.members[family][0] for family in families.tolist()])
        members = perceptron.best_members(*evidence, families)
        pairs = zip(families.tolist(), members.tolist(), strict=True)
        return tuple([scheme.members[family][member] for family, member in pairs])

    def chances(self, sentence: Sentence, heads: np.ndarray | Sequence[int]) -> np.ndarray:
        """(n, families): the probability of each of the scheme's families, if the heads are right.

        Each word is taken by itself, without UD's rules. Its row means nothing on the root.
        """
        numbers, width = checked_heads(sentence, heads), self._width(sentence)
        keys = keys_of(self._features, sentence, numbers)
        scores = perceptron.family_scores(keys, width, self.weights, self.scheme.bounds)
        return softened(self._weighed(scores, sentence, numbers), self._temperature)

    def confidence(
        self, sentence: Sentence, heads: np.ndarray, deprels: Sequence[str]
    ) -> np.ndarray:
        """(n,): the chance of each word's relation, subtype aside, if its head is right."""
        names = np.array([without_subtype(family[0]) for family in self.scheme.families])
        is_own = np.array(list(map(without_subtype, deprels)))[:, None] == names
        return np.where(heads, (self.chances(sentence, heads) * is_own).sum(axis=1), 1)

    @cached_property
    def _temperature(self) -> float:
        return temperature(self.weights, self._features.lexical)

    def without_rules(self) -> Self:
        """The same labeller, but giving each word its own best relation, valid or not."""
        loose = copy(self)
        loose.scheme = replace(self.scheme, ud=False)
        return loose

    def _width(self, sentence: Sentence) -> int:
        """How many of the templates apply to the sentence."""
        bare = sentence.feats.count("_") == len(sentence)
        return self._features.plain if bare else self._features.templates

    def _weighed(self, scores: np.ndarray, sentence: Sentence, heads: np.ndarray) -> np.ndarray:
        """(n, families): the scores to choose by, given the perceptron's."""
        return scores

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta: dict[str, Any] = {"templates": self.templates, "scheme": asdict(self.scheme)}
        meta["plain_forms"] = self._features.plain_forms
        return meta, {"labeller": self.weights}

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        """Raises ValueError if they do not fit: kernels do not check their indices."""
        if "scheme" in meta:
            kept = meta["scheme"]
            families = tuple(map(tuple, kept["families"]))
            scheme = Scheme(families, tuple(kept["roots"]), bool(kept["ud"]), tuple(kept["exempt"]))
        else:  # Version 1 of the model file, where no templates meant that nothing was learned.
            scheme = UNIVERSAL if meta["templates"] else Scheme()
        weights = arrays["labeller"]
        if weights.dtype != np.int8 or weights.ndim != 1 or len(weights) < scheme.columns:
            raise ValueError("These are not a labeller's weights")
        return cls(
            check_templates(meta["templates"]), weights, scheme, bool(meta.get("plain_forms"))
        )


def checked_heads(sentence: Sentence, heads: np.ndarray | Sequence[int]) -> np.ndarray:
    n, numbers = len(sentence), np.asarray(heads)
    fits = numbers.shape == (n,) and numbers.dtype.kind in "iu"
    listed = numbers.tolist()
    if not fits or min(listed) < 0 or max(listed) > n:
        raise InputError(f"The tree must give each of the {n} words a head from 0 to {n}")
    return numbers.astype(np.int32, order="C")


def _examples(scheme: Scheme, sentences: Sequence[Sentence]) -> perceptron.Examples:
    """A choice of family for each labelled word, and of member where its family has several."""
    numbers = [number for s in sentences for place in scheme.places(s) for number in place]
    family, member = np.array(numbers).reshape(-1, 2).T
    count, low, high = len(scheme.families), scheme.bounds[family], scheme.bounds[family + 1]
    words = np.arange(len(family))
    of_family = np.stack([words, family, np.zeros_like(words), np.full_like(words, count)])
    of_member = np.stack([words, low + member, low, high])
    known = family >= 0
    both = of_family[:, known & (family < count)], of_member[:, known & (high > low)]
    return perceptron.Examples(*np.ascontiguousarray(np.hstack(both)))
