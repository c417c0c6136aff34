"""Which sentences each experiment of Doitch et al. (2019) trains, tunes and tests on."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tremula.base.parallel import Item
from tremula.models.corpora import Corpus, Split
from tremula.text.treebank import Sentence

LIGHT = (
    *("Danish-DDT", "Estonian-EDT", "Greek-GDT", "Hungarian-Szeged", "Indonesian-GSD"),
    *("Korean-GSD", "Latvian-LVTB", "Old_Church_Slavonic-PROIEL", "Persian-Seraji"),
    *("Turkish-IMST", "Turkish-PUD", "Urdu-UDTB", "Vietnamese-VTB"),
)
LIGHT_SENTENCES = 300
TRAINED_ON = {"Turkish-PUD": "Turkish-IMST"}
"""Corpora of the light experiment that have no training file, and whose they use."""

CROSS_TRAIN_SENTENCES = 1000
CROSS_DEV_SENTENCES = 100
FOLDS = 6
_LEFT_OUT_LANGUAGES = ("Hindi", "Japanese", "Urdu")  # As in the paper.
_LEFT_OUT_CORPORA = ("Italian-ParTUT",)  # Not one of the paper's test sets.


def light_sample(train: Sequence[Item], seed: int = 0) -> list[Item]:
    return sample(train, LIGHT_SENTENCES, seed)


def in_cross(corpora: Iterable[Corpus]) -> list[Corpus]:
    return [
        corpus
        for corpus in corpora
        if corpus.language not in _LEFT_OUT_LANGUAGES and corpus.id not in _LEFT_OUT_CORPORA
    ]


def in_full(corpora: Iterable[Corpus]) -> list[Corpus]:
    return [c for c in corpora if c.has("train") and c.has("dev") and c.has("test")]


def folds(corpora: Iterable[Corpus]) -> dict[str, list[str]]:
    """Groups of languages, held out together by the parsers that are slow to train."""
    languages = sorted({corpus.language for corpus in corpora})
    return {f"fold-{i + 1}": languages[i::FOLDS] for i in range(min(FOLDS, len(languages)))}


def sources(corpora: Iterable[Corpus], targets: Iterable[str]) -> list[Corpus]:
    """The corpora that a cross-lingual model for the languages `targets` may learn from."""
    barred = set(targets)
    return [corpus for corpus in in_cross(corpora) if corpus.language not in barred]


@lru_cache(256)
def cross_part(corpus: Corpus, split: Split) -> list[Sentence]:
    """A source's share of the training or dev data. Kept, since every other language needs it."""
    if not corpus.has(split):
        return []
    sentences = corpus.read(split)
    if split == "dev":
        return sentences[:CROSS_DEV_SENTENCES]
    return sample(sentences, CROSS_TRAIN_SENTENCES, seed=2019)


def sample(sentences: Sequence[Item], size: int, seed: int) -> list[Item]:
    if len(sentences) <= size:
        return list(sentences)
    return random.Random(seed).sample(sentences, size)
