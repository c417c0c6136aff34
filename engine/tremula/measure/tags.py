"""What lists of tag sequences achieve, on one sentence or on a corpus."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.notes import note
from tremula.base.parallel import Progress, ordered_map
from tremula.lists.methods import Method
from tremula.tagger.model import Tagger
from tremula.tagger.taglist import TagList, Tags
from tremula.tagger.training import gold_tags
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
    return scores(lists, (gold_of(tagger, sentence) for sentence in sentences))


def gold_of(tagger: Tagger, sentence: Sentence) -> Tags | None:
    """The tags to score the tagger against, if the sentence has them."""
    if _of_another_set(tagger, sentence):
        note("Sentences whose UPOS column holds another tag set than the tagger's are not scored.")
        return None
    tags = treebank.tags_in(sentence, tagger.column)
    return None if "_" in tags else tags


def check_gold(tagger: Tagger, sentence: Sentence) -> None:
    """Raise InputError where `gold_of` would give None."""
    gold_tags(sentence, tagger.xpos)
    if words := _of_another_set(tagger, sentence):
        cause = (
            f"The tag {sentence.tags[words[0]]!r:.40} is not a UPOS tag. If the column holds "
            "another tag set, such as Penn's, this tagger cannot be scored against it"
        )
        raise treebank.error_at(sentence, cause, words[0])


def _of_another_set(tagger: Tagger, sentence: Sentence) -> list[int]:
    """A tagger of another tag set is let off: there, an unknown tag may only be a rare one."""
    gives_upos = not tagger.xpos and set(tagger.tags) <= set(treebank.UNIVERSAL_TAGS)
    return treebank.foreign_tags(sentence) if gives_upos else []
