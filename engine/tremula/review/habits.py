"""What a file shows by itself, with no parser: its labels, its repeats, and UD's rules."""

from collections.abc import Sequence

import numpy as np

from tremula.models.model import Model
from tremula.parsers.labeller import choice
from tremula.parsers.labeller.relations import OUTER_SUBJECTS, RELATIONS, universal
from tremula.parsers.labeller.scheme import scheme_of
from tremula.review.opinion import Inventory
from tremula.review.variation import Variation
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

_NAMES = (*RELATIONS, *OUTER_SUBJECTS)
_NUMBERS = {name: number for number, name in enumerate(_NAMES)}
_SAMPLE = 150  # Sentences that show which of UD's rules the file does not follow.


class Habits:
    def __init__(self, annotated: Sequence[Sentence], models: Sequence[Model] = ()) -> None:
        self.inventory = Inventory.of(annotated, models)
        self.variation = Variation(annotated)
        self.is_ud = self.inventory.is_ud
        sample = annotated[:: 1 + len(annotated) // _SAMPLE] if self.is_ud else ()
        self._options = choice.options_of(_NAMES, scheme_of(sample).exempt)

    def breaches(self, sentence: Sentence) -> np.ndarray:
        """The fewest words whose relations must change for the tree to keep UD's rules."""
        if not self.is_ud:
            return np.zeros(len(sentence), bool)
        names = (name if name in OUTER_SUBJECTS else universal(name) for name in sentence.deprels)
        numbers, heads = np.array([_NUMBERS.get(name, -1) for name in names]), sentence.gold()
        points = (numbers[:, None] == np.arange(len(_NAMES))).astype(np.int32)
        kept = choice.best_valid(points, sentence, heads.copy(), self._options)
        return (kept != numbers) & (numbers >= 0) & (heads > 0)


def punctuation_of(sentence: Sentence) -> np.ndarray:
    """Whether each word is punctuation. The relation tells, where the tag is not a UPOS tag."""
    return np.array(
        [
            tag == "PUNCT" or (tag not in UNIVERSAL_TAGS and deprel.lower() == "punct")
            for tag, deprel in zip(sentence.tags, sentence.deprels, strict=True)
        ]
    )
