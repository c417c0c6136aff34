"""Which sentences the heads learn from. Encoding is slow, so each language gives a sample."""

import random
from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import accumulate

from tremula.experiments import protocols
from tremula.models.corpora import Corpus, Split
from tremula.text.treebank import Sentence

MAIN_TREEBANKS = (
    *("English-EWT", "German-GSD", "Spanish-GSD", "French-GSD", "Russian-GSD"),
    *("Finnish-TDT", "Turkish-IMST", "Chinese-GSDSimp", "Arabic-PUD"),
)
"""A language's treebanks differ in their conventions. For the app's languages, these come first."""

MAIN_WORDS, OTHER_WORDS = 30_000, 3_000
CROSS_WORDS = 2_800
SPLITTER_WORDS = 4_000
MAIN_DEV_WORDS, OTHER_DEV_WORDS, CROSS_DEV_WORDS, LIGHT_DEV_WORDS = 1_500, 300, 200, 600
MAIN_TEST_WORDS, OTHER_TEST_WORDS, CROSS_TEST_WORDS, LIGHT_TEST_WORDS = 1_500, 300, 600, 1_200
UNSEEN_WORDS = 1_500
FEWEST_SENTENCES = 100
"""A language with fewer training sentences is left out, and stands for the unseen languages."""

_LONGEST = 80  # Words. Longer sentences are too few to fill a batch.


def languages(corpora: Iterable[Corpus]) -> dict[str, list[Corpus]]:
    groups: dict[str, list[Corpus]] = {}
    for corpus in corpora:
        groups.setdefault(corpus.language, []).append(corpus)
    return groups


def main(corpora: Iterable[Corpus]) -> list[Corpus]:
    return [corpus for corpus in corpora if corpus.id in MAIN_TREEBANKS]


def for_shipping(corpora: Sequence[Corpus]) -> list[Sentence]:
    """The share of one language's treebanks in the shipped head's training."""
    first = _shuffled(main(corpora), "train")
    rest = _shuffled([c for c in corpora if c.id not in MAIN_TREEBANKS], "train")
    if len(first + rest) < FEWEST_SENTENCES:
        return []
    return _first(first + rest, MAIN_WORDS if first else OTHER_WORDS)


def for_cross(corpora: Sequence[Corpus]) -> list[Sentence]:
    """A sample of what one language gives the linear parsers of the cross experiment."""
    sentences = [s for corpus in corpora for s in protocols.cross_part(corpus, "train")]
    return _first(random.Random(0).sample(sentences, len(sentences)), CROSS_WORDS)


def for_tuning(corpora: Sequence[Corpus], words: int) -> list[Sentence]:
    """A sample of one language's dev sentences."""
    return _first(_shuffled(main(corpora) or corpora, "dev"), words)


def for_testing(corpus: Corpus, words: int) -> list[Sentence]:
    """A sample of a corpus's test sentences, of any length."""
    sentences = _shuffled([corpus], "test")
    return sentences[: _fitting(sentences, words)]


def for_splitting(corpora: Sequence[Corpus]) -> list[Sentence]:
    """Sentences in the order of their file, from which the splitter learns where they end."""
    trainable = [corpus for corpus in corpora if corpus.has("train")]
    return _first((main(trainable) or trainable)[0].read("train"), SPLITTER_WORDS)


def unseen(corpus: Corpus, split: Split) -> list[Sentence]:
    """These corpora have only a test file. Its first third stands in for a dev file."""
    sentences = corpus.read("test") if corpus.has("test") else []
    third = len(sentences) // 3
    return _first(sentences[:third] if split == "dev" else sentences[third:], UNSEEN_WORDS)


def bare(sentence: Sentence) -> Sentence:
    """The words and the gold tree, with no tags or morphology to parse them by."""
    return Sentence.from_words(sentence.forms, None, sentence.gold(), sentence.deprels)


def _shuffled(corpora: Sequence[Corpus], split: Split) -> list[Sentence]:
    sentences = [s for corpus in corpora if corpus.has(split) for s in corpus.read(split)]
    return random.Random(0).sample(sentences, len(sentences))


def _first(sentences: Sequence[Sentence], words: int) -> list[Sentence]:
    usable = [s for s in sentences if s.heads is not None and len(s) <= _LONGEST]
    return usable[: _fitting(usable, words)]


def _fitting(sentences: Sequence[Sentence], words: int) -> int:
    return bisect(list(accumulate(map(len, sentences))), words)
