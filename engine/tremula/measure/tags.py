"""What lists of tag sequences achieve, on one sentence or on a corpus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.parallel import Progress, ordered_map
from tremula.lists.methods import Method
from tremula.tagger.model import Tagger
from tremula.tagger.taglist import TagList, Tags
from tremula.text import treebank
from tremula.text.treebank import Sentence


class Scores(NamedTuple):
    """Accuracies are percentages of the words that have gold tags, and NaN if none has.

    Diversity is a mean over sentences.
    """

    vote_accuracy: float
    oracle_accuracy: float
    distinct_sequences: float
    pairwise_distance: float


def accuracy(tags: Sequence[str], gold: Sequence[str]) -> float:
    return 100 * sum(a == b for a, b in zip(tags, gold, strict=True)) / len(gold)


def scores(lists: Iterable[TagList], golds: Iterable[Tags | None]) -> Scores:
    right, words, diversity = np.zeros(2), 0, []
    for sequences, gold in zip(lists, golds, strict=True):
        diversity.append(sequences.diversity()[:2])
        if gold is not None:
            vote, oracle = accuracy(sequences.vote(), gold), sequences.accuracy(gold).max()
            right += len(gold) * np.array([vote, oracle])
            words += len(gold)
    return Scores(*(right / (words or np.nan)).tolist(), *np.mean(diversity, axis=0).tolist())


def evaluate(
    tagger: Tagger,
    sentences: Sequence[Sentence],
    method: Method,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Scores:
    lists = ordered_map(lambda s: tagger.taglist(s, method), sentences, threads, progress)
    golds = (treebank.tags_in(s, tagger.column) for s in sentences)
    return scores(lists, (None if "_" in gold else gold for gold in golds))
