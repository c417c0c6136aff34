"""Relations from the head, chosen within UD's rules as the linear labeller's are."""

from collections.abc import Sequence

import numpy as np

from tremula.parsers.encoder.reader import Reader
from tremula.parsers.labeller.labeller import Labeller, checked_heads
from tremula.parsers.labeller.relations import OUTER_SUBJECTS, RELATIONS, universal
from tremula.text.treebank import Sentence

_POINTS = 1000  # For each nat. The search takes whole numbers.
_TEMPERATURE = 1.2  # The head is too sure of itself. Chosen on dev sets.
_OUTER = 0.01  # The share of subjects that are outer ones, which the head does not tell apart.


class HeadLabeller(Labeller):
    """The head knows only UD's universal relations.

    `linear` gives their subtypes, and all the relations of a treebank that is not UD.
    """

    def __init__(self, reader: Reader, linear: Labeller) -> None:
        super().__init__(
            linear.templates, linear.weights, linear.scheme, linear._features.plain_forms
        )
        self.reader, self._is_ud = reader, self.scheme.ud
        names = [family[0] for family in self.scheme.families]
        self._known = np.array([universal(name) in RELATIONS for name in names])
        self._columns = [
            RELATIONS.index(universal(name)) if known else 0
            for name, known in zip(names, self._known, strict=True)
        ]
        self._shares = np.array([_OUTER if name in OUTER_SUBJECTS else 1 for name in names])
        if self._is_ud:
            self._temperature = _POINTS * _TEMPERATURE

    def probabilities(self, sentence: Sentence, heads: np.ndarray | Sequence[int]) -> np.ndarray:
        """(n, relations): of each of `RELATIONS`, for each word that is not on the root."""
        numbers = checked_heads(sentence, heads)
        return self.reader.head.relation_probabilities(self.reader.analysis(sentence), numbers)

    def _weighed(self, scores: np.ndarray, sentence: Sentence, heads: np.ndarray) -> np.ndarray:
        if not self._is_ud:
            return scores
        chances = self.probabilities(sentence, heads)[:, self._columns] * self._shares
        # A relation of the treebank's own wins where the linear labeller chooses it.
        chances[:, ~self._known] = 2 * (
            scores.argmax(axis=1)[:, None] == np.flatnonzero(~self._known)
        )
        return np.ascontiguousarray(_POINTS * np.log(chances + 1e-12), scores.dtype)
