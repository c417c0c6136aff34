"""Training a tagger, and finding the mistakes that it would make on its own training sentences."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_TAGS, check_epochs, check_seed
from tremula.base.parallel import Progress, stage
from tremula.tagger import features, perceptron
from tremula.tagger.lexicon import lexicon_of, word_keys
from tremula.tagger.model import Tagger
from tremula.tagger.spelling import spell
from tremula.tagger.taglist import Tags
from tremula.tagger.weights import sparse
from tremula.text import treebank
from tremula.text.labels import check_learnable
from tremula.text.treebank import Sentence

EPOCHS = 8
_FOLDS, _FOLD_EPOCHS = 5, 4
_LEXICON_FOLDS = 2 * _FOLDS
_RELATED_WEIGHT = 0.3  # What a word of another treebank counts for in the lexicon.
# Treebanks of one language disagree on some tags. Each has a copy of these templates to itself
# (Daumé 2007), so that the shared weights need not compromise.
_PRIVATE = [
    features.TEMPLATES.index(name)
    for name in (
        *("bias", "word", "shape", "class", "end2", "end3", "start4"),
        *("word tag-1", "word tag+1"),
    )
]


def train(
    sentences: Iterable[Sentence],
    *,
    xpos: bool = False,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Progress | None = None,
) -> Tagger:
    """Train on the sentences' UPOS tags, or on their XPOS. They need no trees."""
    seed, epochs = check_seed(seed), check_epochs(epochs)
    sentences = treebank.checked_sentences(sentences)
    for sentence in sentences:
        known_tags(sentence, xpos)
    return Trainer([sentences], xpos, seed).tagger(epochs, progress)


def gold_tags(sentence: Sentence, xpos: bool = False) -> Tags:
    """The sentence's own tags, or an InputError if a word has none."""
    tags = treebank.xpos_of(sentence) if xpos else sentence.tags
    if "_" in tags:
        cause = f"{'XPOS' if xpos else 'UPOS'} is missing, and every word needs a tag to learn from"
        raise treebank.error_at(sentence, cause, tags.index("_"))
    return tags


def known_tags(sentence: Sentence, xpos: bool = False) -> Tags:
    """As `gold_tags`, but it is enough that one word has a tag."""
    tags = treebank.xpos_of(sentence) if xpos else sentence.tags
    if set(tags) == {"_"}:
        cause = f"{'XPOS' if xpos else 'UPOS'} is missing, so there is no tag to learn from"
        raise treebank.error_at(sentence, cause)
    check_learnable("tag", sentence, tags)
    return tags


class Trainer:
    """Learns from treebanks of one language, and follows the conventions of the first.

    Words whose tag is _ are only context for the others.
    """

    def __init__(
        self, treebanks: Sequence[Sequence[Sentence]], xpos: bool = False, seed: int = 0
    ) -> None:
        sentences = [sentence for each in treebanks for sentence in each]
        if not sentences:
            raise InputError("There are no sentences to train on")
        listed = [tag for s in sentences for tag in (treebank.xpos_of(s) if xpos else s.tags)]
        self._tags, self._xpos, self._seed = tuple(sorted(set(listed) - {"_"})), xpos, seed
        if len(self._tags) > MAX_TAGS:
            cause = f"There are {len(self._tags):,} different tags, over the limit of {MAX_TAGS}"
            raise InputError(cause)
        numbers = {tag: number for number, tag in enumerate(self._tags)}
        gold = np.array([numbers.get(tag, perceptron.UNTAGGED) for tag in listed])
        lengths = list(map(len, sentences))
        sources = np.repeat(np.repeat(range(len(treebanks)), list(map(len, treebanks))), lengths)
        # A fold is a run of sentences, since a new text has new names and topics too.
        self._folds = np.concatenate(
            [np.arange(len(each)) * _LEXICON_FOLDS // max(len(each), 1) for each in treebanks]
        )
        fired = self._features(sentences, gold, np.where(sources == 0, 1, _RELATED_WEIGHT))
        self._keys = np.unique(fired[fired != 0])
        self._shared = len(self._tags) + 1 + len(self._keys)
        rows = np.searchsorted(self._keys, fired).astype(np.int32) + len(self._tags) + 1
        rows[fired == 0] = -1
        # Each private row is named by its treebank and by the shared row of which it is a copy.
        copied = rows[:, _PRIVATE if len(treebanks) > 1 else []]
        self._private, places = np.unique(
            (sources[:, None] * self._shared + copied)[copied >= 0], return_inverse=True
        )
        copied[copied >= 0] = self._shared + places
        starts = np.cumsum([0, *lengths])
        rows = np.ascontiguousarray(np.hstack([rows, copied]))
        self._examples = perceptron.Examples(rows, gold, starts)

    def tagger(self, epochs: int = EPOCHS, progress: Progress | None = None) -> Tagger:
        count = len(self._folds)
        weights = sparse(self._keys, self._learned(np.arange(count), epochs, progress))
        return Tagger(self._tags, self._xpos, count, self._seed, weights, self._lexicon)

    def jackknifed(self, progress: Progress | None = None) -> list[Tags]:
        """Each sentence's tags, from a tagger that was trained without its fold."""
        rows, gold, starts = self._examples
        shared = perceptron.Examples(rows[:, : len(features.TEMPLATES)].copy(), gold, starts)
        numbers = gold.clip(min=0).astype(np.int32)
        for fold in range(_FOLDS):
            inside = self._folds * _FOLDS // _LEXICON_FOLDS == fold
            if inside.any() and not inside.all():
                others = np.flatnonzero(~inside)
                weights = self._learned(others, _FOLD_EPOCHS, stage(progress, fold, _FOLDS))
                perceptron.predict(weights, shared, np.flatnonzero(inside), numbers)
        tags = [self._tags[number] for number in numbers.tolist()]
        return [tuple(tags[start:end]) for start, end in pairwise(starts.tolist())]

    def _features(
        self, sentences: Sequence[Sentence], gold: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """Each fold sees the lexicon of the others, or the tagger would trust it too much."""
        spellings = [spell(sentence.forms) for sentence in sentences]
        words = np.concatenate(list(map(word_keys, spellings)))
        folds = np.repeat(self._folds, list(map(len, sentences)))
        words, gold, weights, folds = (
            each[gold != perceptron.UNTAGGED] for each in (words, gold, weights, folds)
        )
        self._lexicon = lexicon_of(words, gold, weights)
        lexicons = [
            lexicon_of(words[folds != fold], gold[folds != fold], weights[folds != fold])
            for fold in range(_LEXICON_FOLDS)
        ]
        pairs = zip(spellings, self._folds, strict=True)
        return np.concatenate([features.keys(spelling, lexicons[fold]) for spelling, fold in pairs])

    def _learned(self, chosen: np.ndarray, epochs: int, progress: Progress | None) -> np.ndarray:
        """The shared rows of weights, with the first treebank's private ones added to them."""
        size = self._shared + len(self._private)
        learner = perceptron.Learner(*np.zeros((2, size, len(self._tags)), np.float32))
        random = np.random.default_rng(self._seed)
        for epoch in range(epochs):
            order = random.permutation(chosen)
            perceptron.learn(learner, self._examples, order, epoch * len(chosen))
            if progress:
                progress(epoch + 1, epochs)
        shared, private = np.split(learner.averaged(epochs * len(chosen)), [self._shared])
        first = self._private < self._shared
        shared[self._private[first]] += private[first]
        return shared
