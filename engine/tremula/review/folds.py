"""Dividing a file so that no sentence is judged by a model that trained on it, or on a copy."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from tremula.text.attributes import attributes
from tremula.text.treebank import Sentence

FOLDS = 5
MAX_TRAINING_SENTENCES = 4_000
"""The most sentences that one fold's model trains on, which bounds the time for a large file."""


class Fold(NamedTuple):
    judged: list[int]  # Places in the file.
    training_set: list[Sentence]  # Annotated sentences of the other folds.


def folds(sentences: Sequence[Sentence], seed: int) -> list[Fold]:
    """Sentences with the same words, whatever their case, tags or trees, share a fold."""
    copies: dict[bytes, list[int]] = {}
    for place, sentence in enumerate(sentences):
        copies.setdefault(attributes(sentence, "w").tobytes(), []).append(place)
    chance = random.Random(seed)
    groups = chance.sample(list(copies.values()), len(copies))
    # Annotated ones are dealt out first, so that each fold has its share of them.
    groups.sort(key=lambda group: all(sentences[place].heads is None for place in group))
    result = []
    for fold in range(min(FOLDS, len(groups))):
        others = [
            sentences[p] for i, group in enumerate(groups) if i % FOLDS != fold for p in group
        ]
        training_set = [sentence for sentence in others if sentence.heads is not None]
        judged = sorted(place for group in groups[fold::FOLDS] for place in group)
        result.append(
            Fold(
                judged, chance.sample(training_set, min(len(training_set), MAX_TRAINING_SENTENCES))
            )
        )
    return result
