"""The tags of the encoder's head, behind the interface of the linear tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.files import FilePath
from tremula.lists.methods import DEFAULT_SIGMA, KBEST, ONE_BEST, PERTURB, Method
from tremula.lists.noise import MULTIPLICATIVE, Noise, perturb
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.encoder.transformer import softmax
from tremula.tagger import viterbi
from tremula.tagger.model import Tagger
from tremula.tagger.taglist import TagList, Tags, Words
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

HEAD = "head"


@dataclass(frozen=True, eq=False)
class HeadTagger(Tagger):
    """It scores each word's tags by themselves. Noise falls on the last layer's weights."""

    reader: Reader = field(kw_only=True, repr=False)

    @classmethod
    def of(cls, reader: Reader, sentences: int, seed: int) -> Self:
        no_weights: Any = None
        return cls(UNIVERSAL_TAGS, False, sentences, seed, no_weights, reader=reader)

    def tag(self, forms: Words, *, given: Sequence[str] = ()) -> Tags:
        return self.taglist(forms, Method(ONE_BEST, 1), given=given)[0]

    def probabilities(self, forms: Words) -> np.ndarray:
        """(n, tags): of each of `tags`, for each word."""
        return softmax(self.reader.tagged(self._words(forms, ())).scores)

    def taglist(self, forms: Words, method: Method, *, given: Sequence[str] = ()) -> TagList:
        states, scores = self.reader.tagged(self._words(forms, given))
        scores = scores.copy()
        for row, tag in zip(scores, given, strict=False):
            if tag != "_":
                row[np.array(self.tags) != tag] = -np.inf
        if method.kind == ONE_BEST:
            method, paths = Method(ONE_BEST, 1), scores.argmax(axis=1)[None]
        elif method.kind == KBEST:
            transitions = np.zeros((len(self.tags) + 1, len(self.tags)), np.float32)
            method, paths = Method(KBEST, method.k), viterbi.kbest(scores, transitions, method.k)
        elif method.kind == PERTURB and not isinstance(method.sigma, tuple):
            sigma = DEFAULT_SIGMA if method.sigma is None else method.sigma
            noise = Noise(method.noise or MULTIPLICATIVE, sigma, method.seed)
            weights = self.reader.head.weights["tags.weight"]
            changes = (perturb(weights, noise, k) - weights for k in range(method.k))
            paths = np.array([(scores + states @ change.T).argmax(axis=1) for change in changes])
            method = Method(PERTURB, method.k, noise.kind, sigma, method.seed)
        else:
            raise InputError("The tagger makes 1-best, K-best and perturbed lists, with one sigma")
        return TagList(paths, self.tags, forms, method, "encoder", self.column)

    def _words(self, forms: Words, given: Sequence[str]) -> Sequence[str]:
        words = (forms if isinstance(forms, Sentence) else Sentence.from_words(forms)).forms
        if len(given) not in (0, len(words)):
            raise InputError(f"There are {len(given)} given tags for {len(words)} words")
        if unknown := set(given) - {"_", *self.tags}:
            raise InputError(f"The tagger was not trained on the tag {min(unknown)!r}")
        return words

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta, arrays = self.reader.stored()
        return {HEAD: meta, "sentences": self.sentences, "seed": self.seed}, arrays

    def save(self, path: FilePath) -> None:
        raise InputError("The encoder's tagger can be saved only as part of a model")


def any_tagger(meta: dict[str, Any], arrays: Arrays) -> Tagger:
    """The tagger that gave these in `stored`, whether a head or a linear one."""
    if HEAD not in meta:
        return Tagger.restore(meta, arrays)
    reader = Reader.restore(meta[HEAD], arrays)
    return HeadTagger.of(reader, int(meta["sentences"]), int(meta["seed"]))
