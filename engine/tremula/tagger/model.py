"""A trained tagger: its lists, its training and its file."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from tremula.base import archive
from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source
from tremula.base.limits import MAX_TAGS, MAX_WORDS, check_epochs, check_seed, check_whole
from tremula.base.parallel import Progress
from tremula.lists.methods import DEFAULT_K, DEFAULT_SIGMA, KBEST, ONE_BEST, PERTURB, Method
from tremula.lists.noise import MULTIPLICATIVE, check_kind
from tremula.tagger import features, perceptron, viterbi
from tremula.tagger.taglist import TagList, Tags, Words
from tremula.tagger.weights import Lattice, WeightNoise, Weights, decode, score, sparse
from tremula.text import treebank
from tremula.text.treebank import Sentence

EPOCHS = 12
_KIND, _VERSION = "tagger", 1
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

    @property
    def column(self) -> int:
        return treebank.XPOS if self.xpos else treebank.UPOS

    def tag(self, forms: Words, *, given: Sequence[str] = ()) -> Tags:
        """The best sequence."""
        return self.taglist(forms, _BEST, given=given)[0]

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
        lattice = self._lattice(forms.forms if isinstance(forms, Sentence) else forms, given)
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

    def fill(self, sentence: Sentence, known: Collection[str] = ()) -> Sentence:
        """The sentence with a UPOS tag for each word that had none, or one of another tag set.

        The tags in `known`, such as those that the parser was trained on, stay too.
        """
        if self.xpos:
            raise InputError("This tagger gives XPOS tags, and the parser needs UPOS")
        sentence = treebank.without_foreign_tags(sentence, {*self.tags, *known})
        if "_" not in sentence.tags:
            return sentence
        best = self.tag(sentence.forms, given=self.known(sentence.tags))
        tags = [new if old == "_" else old for old, new in zip(sentence.tags, best, strict=True)]
        return treebank.with_tags(sentence, tags)

    def known(self, tags: Sequence[str]) -> Tags:
        """The tags, with "_" for each that the tagger was not trained on."""
        return tuple(tag if tag in self.tags else "_" for tag in tags)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta = {"tags": self.tags, "xpos": self.xpos, "sentences": self.sentences}
        keys, starts, tags, values = self.weights
        return meta | {"seed": self.seed}, {
            "gaps": np.diff(keys, prepend=np.uint32(0)),  # Small numbers compress better.
            "counts": np.diff(starts).astype(np.uint8),
            "tags": tags,
            "values": values.astype(np.float16),
        }

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        tags = tuple(map(str, meta["tags"]))
        gaps, counts, numbers, values = (
            arrays[name].astype(kind, casting="safe").ravel()
            for name, kind in (("gaps", "u4"), ("counts", "u1"), ("tags", "u1"), ("values", "f4"))
        )
        starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        # The kernels do not check their indices.
        if not (
            0 < len(tags) <= MAX_TAGS
            and len(counts) == len(tags) + 1 + len(gaps)
            and starts[-1] == len(numbers) == len(values)
            and (numbers < len(tags)).all()
            and np.isfinite(values).all()
        ):
            raise ValueError
        weights = Weights(np.cumsum(gaps, dtype=np.uint32), starts, numbers, values)
        return cls(tags, bool(meta["xpos"]), int(meta["sentences"]), int(meta["seed"]), weights)

    def save(self, path: FilePath) -> None:
        archive.save(path, _KIND, _VERSION, *self.stored())

    def _lattice(self, forms: Sequence[str], given: Sequence[str]) -> Lattice:
        if isinstance(forms, str):
            raise InputError("The tagger takes a list of words, not one string")
        if not isinstance(forms, Collection) or not all(isinstance(form, str) for form in forms):
            raise InputError("The tagger takes a Sentence, or a list of words as strings")
        check_whole("The number of words", len(forms), 1, MAX_WORDS)
        rows = self.weights.rows(features.keys(forms))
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
        decode(self.weights, lattice, noise, paths)
        return paths


def load(source: Source) -> Tagger:
    """The tagger that `Tagger.save` wrote."""
    with archive.opened(source, _KIND, _VERSION) as (meta, arrays):
        return Tagger.restore(meta, arrays)


def gold_tags(sentence: Sentence, xpos: bool = False) -> Tags:
    """The sentence's own tags, or an InputError if a word has none."""
    tags = treebank.xpos_of(sentence) if xpos else sentence.tags
    if "_" in tags:
        cause = f"{'XPOS' if xpos else 'UPOS'} is missing, and every word needs a tag to learn from"
        raise treebank.error_at(sentence, cause, tags.index("_"))
    return tags


def train(
    sentences: Iterable[Sentence],
    *,
    xpos: bool = False,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Tagger:
    """Train on the sentences' UPOS tags, or on their XPOS. They need no trees."""
    seed = check_seed(seed)
    epochs = check_epochs(epochs)
    sentences = treebank.checked_sentences(sentences)
    if not sentences:
        raise InputError("There are no sentences to train on")
    names, gold = np.unique([t for s in sentences for t in gold_tags(s, xpos)], return_inverse=True)
    size = len(names)
    if size > MAX_TAGS:
        raise InputError(f"There are {size:,} different tags, over the limit of {MAX_TAGS}")
    fired = np.concatenate([features.keys(sentence.forms) for sentence in sentences])
    keys, rows = np.unique(fired, return_inverse=True)
    starts = np.cumsum([0, *map(len, sentences)])
    examples = perceptron.Examples((rows + size + 1).astype(np.int32), gold, starts)
    learner = perceptron.Learner(*np.zeros((2, size + 1 + len(keys), size), np.float32))
    rng = np.random.default_rng(seed)
    for epoch in range(epochs):
        order = rng.permutation(len(sentences))
        perceptron.learn(learner, examples, order, epoch * len(sentences))
        if progress:
            progress(epoch + 1, epochs)
    weights = sparse(keys, learner.averaged(epochs * len(sentences)))
    return Tagger(tuple(names.tolist()), xpos, len(sentences), int(seed), weights)
