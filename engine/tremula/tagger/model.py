"""A trained tagger: its lists and its file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tremula.base import archive
from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source
from tremula.base.limits import MAX_TAGS, MAX_WORDS, check_whole
from tremula.base.stopping import slices
from tremula.lists.methods import DEFAULT_K, DEFAULT_SIGMA, KBEST, ONE_BEST, PERTURB, Method
from tremula.lists.noise import MULTIPLICATIVE, check_kind
from tremula.parsers.labeller.chances import softened
from tremula.tagger import features, features_v1, viterbi
from tremula.tagger.index import from_gaps, gaps_of
from tremula.tagger.lexicon import Lexicon
from tremula.tagger.spelling import spell
from tremula.tagger.taglist import TagList, Tags, Words
from tremula.tagger.weights import Lattice, WeightNoise, Weights, decode, score
from tremula.text import treebank
from tremula.text.columns import fits_a_cell
from tremula.text.labels import check_labels
from tremula.text.treebank import Sentence

_KIND, _VERSION = "tagger", 2
_SCORES_AT_ONCE = 200_000  # About a tenth of a second's work.
_BEST = Method(ONE_BEST, 1)


@dataclass(frozen=True, eq=False)
class Tagger:
    """Made by `train` or `load`. It tags a sentence's `forms`, and needs nothing else of it.

    `given` holds a tag for each word that must have it, and "_" for the others.
    """

    tags: Tags
    xpos: bool  # Whether the tags are those of the XPOS column rather than UPOS.
    sentences: int  # How many it was trained on.
    seed: int
    weights: Weights = field(repr=False)
    lexicon: Lexicon | None = field(default=None, repr=False)  # A tagger of version 1 has none.

    @property
    def column(self) -> int:
        return treebank.XPOS if self.xpos else treebank.UPOS

    def tag(self, forms: Words, *, given: Sequence[str] = ()) -> Tags:
        """The best sequence."""
        [path] = self._decode(self._lattice(forms, given), 1, WeightNoise()).tolist()
        return tuple([self.tags[number] for number in path])

    def sample(
        self,
        forms: Words,
        k: int = DEFAULT_K,
        *,
        noise: str = MULTIPLICATIVE,
        sigma: float = DEFAULT_SIGMA,
        seed: int = 0,
        given: Sequence[str] = (),
    ) -> TagList:
        """The best sequence under each of k draws of noise on the weights."""
        return self.taglist(forms, Method(PERTURB, k, noise, sigma, seed), given=given)

    def kbest(self, forms: Words, k: int = DEFAULT_K, *, given: Sequence[str] = ()) -> TagList:
        """Exactly the k best sequences, best first; fewer if the sentence has no more."""
        return self.taglist(forms, Method(KBEST, k), given=given)

    def taglist(self, forms: Words, method: Method, *, given: Sequence[str] = ()) -> TagList:
        """The list that a `Method` describes, for a sentence or for its words."""
        lattice = self._lattice(forms, given)
        if method.kind == ONE_BEST:
            method, paths = _BEST, self._decode(lattice, 1, WeightNoise())
        elif method.kind == KBEST:
            score(self.weights, lattice, WeightNoise(), 0)
            transitions, emissions = np.split(lattice.scores, [len(self.tags) + 1])
            method, paths = Method(KBEST, method.k), viterbi.kbest(emissions, transitions, method.k)
        elif method.kind == PERTURB and not isinstance(method.sigma, tuple):
            kind = MULTIPLICATIVE if method.noise is None else method.noise
            sigma = DEFAULT_SIGMA if method.sigma is None else method.sigma
            check_kind(kind)
            spread = float(np.float32(sigma))
            spreads = (0.0, spread) if kind == MULTIPLICATIVE else (spread, 0.0)
            method = Method(PERTURB, method.k, kind, sigma, method.seed)
            paths = self._decode(lattice, method.k, WeightNoise(*spreads, method.seed))
        else:
            raise InputError("The tagger makes 1-best, K-best and perturbed lists, with one sigma")
        return TagList(paths, self.tags, forms, method, _KIND, self.column)

    def probabilities(self, forms: Words) -> np.ndarray:
        """(n, tags): of each of `tags`, for each word, between its neighbours' best tags."""
        lattice, start = self._lattice(forms, ()), len(self.tags)
        [path] = self._decode(lattice, 1, WeightNoise())
        transitions, scores = np.split(lattice.scores.astype(float), [start + 1])
        scores += transitions[[start, *path[:-1]]]
        scores[:-1] += transitions[:start, path[1:]].T
        # On dev sets, the best temperature falls about so with the size of the training set.
        return softened(scores, 40 * max(self.sentences, 1) ** -0.18)

    def fill(self, sentence: Sentence, known: Collection[str] = ()) -> Sentence:
        """The sentence with a UPOS tag for each word that had none, or one of another tag set.

        The tags in `known`, such as those that the parser was trained on, stay too.
        """
        if self.xpos:
            raise InputError("This tagger gives XPOS tags, and the parser needs UPOS")
        sentence = treebank.without_foreign_tags(sentence, {*self.tags, *known})
        if "_" not in sentence.tags:
            return sentence
        if sentence.tags.count("_") == len(sentence):
            return treebank.with_tags(sentence, self.tag(sentence))
        best = self.tag(sentence, given=self.known(sentence.tags))
        tags = [new if old == "_" else old for old, new in zip(sentence.tags, best, strict=True)]
        return treebank.with_tags(sentence, tags)

    def known(self, tags: Sequence[str]) -> Tags:
        """The tags, with "_" for each that the tagger was not trained on."""
        return tuple(tag if tag in self.tags else "_" for tag in tags)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta = {"tags": self.tags, "xpos": self.xpos, "sentences": self.sentences}
        keys, starts, tags, values = self.weights
        arrays = {
            "gaps": gaps_of(keys),
            "counts": np.diff(starts).astype(np.uint8),
            "tags": tags,
            "values": values.astype(np.float16),
        }
        if self.lexicon:
            arrays |= {"words": gaps_of(self.lexicon.keys), "classes": self.lexicon.classes}
        return meta | {"seed": self.seed, "features": 2 if self.lexicon else 1}, arrays

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        tags = tuple(map(str, meta["tags"]))
        check_labels("tag", tags)
        keys = from_gaps(arrays["gaps"])
        counts, numbers, values = (
            arrays[name].astype(kind, casting="safe").ravel()
            for name, kind in (("counts", "u1"), ("tags", "u1"), ("values", "f4"))
        )
        starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        # The kernels do not check their indices.
        if not (
            0 < len(tags) <= MAX_TAGS
            and all(map(fits_a_cell, tags))
            and len(counts) == len(tags) + 1 + len(keys.sorted)
            and starts[-1] == len(numbers) == len(values)
            and (numbers < len(tags)).all()
            and np.isfinite(values).all()
        ):
            raise ValueError
        lexicon = None
        if meta.get("features", 1) != 1:
            classes = arrays["classes"].astype(np.uint16, casting="safe").ravel()
            lexicon = Lexicon(from_gaps(arrays["words"]), classes)
            if meta["features"] != 2 or len(classes) != len(lexicon.keys.sorted):
                raise ValueError
        facts = bool(meta["xpos"]), int(meta["sentences"]), int(meta["seed"])
        return cls(tags, *facts, Weights(keys, starts, numbers, values), lexicon)

    def save(self, path: FilePath) -> None:
        archive.save(path, _KIND, _VERSION, *self.stored())

    def feature_keys(self, forms: Sequence[str]) -> np.ndarray:
        """(n, templates): the features that this tagger was trained with."""
        if self.lexicon:
            return features.keys(spell(forms), self.lexicon)
        return features_v1.keys(forms)

    def _lattice(self, forms: Words, given: Sequence[str]) -> Lattice:
        if isinstance(forms, Sentence):
            forms = forms.forms
        elif isinstance(forms, str):
            raise InputError("The tagger takes a list of words, not one string")
        elif isinstance(forms, Collection) and all(isinstance(form, str) for form in forms):
            check_whole("The number of words", len(forms), 1, MAX_WORDS)
        else:
            raise InputError("The tagger takes a Sentence, or a list of words as strings")
        rows = self.weights.rows(self.feature_keys(forms))
        if len(given) not in (0, len(forms)):
            raise InputError(f"There are {len(given)} given tags for {len(forms)} words")
        base = np.zeros((len(rows), len(self.tags)), np.float32)
        for row, tag in enumerate(given, len(self.tags) + 1):
            if tag in self.tags:
                base[row] = -np.inf
                base[row, self.tags.index(tag)] = 0
            elif tag != "_":
                raise InputError(f"The tagger was not trained on the tag {tag!r}")
        return Lattice(rows, base, np.empty_like(base))

    def _decode(self, lattice: Lattice, k: int, noise: WeightNoise) -> np.ndarray:
        paths = np.empty((k, len(lattice.rows) - len(self.tags) - 1), np.int32)
        for part in slices(k, _SCORES_AT_ONCE // lattice.scores.size):
            decode(self.weights, lattice, noise, paths, part.start, part.stop)
        return paths


def load(source: Source) -> Tagger:
    """The tagger that `Tagger.save` wrote."""
    with archive.opened(source, _KIND, _VERSION) as (meta, arrays):
        return Tagger.restore(meta, arrays)
