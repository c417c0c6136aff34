"""Finding what is worth drawing first."""

from collections.abc import Sequence

import numpy as np

from tremula.klist import KList
from tremula.methods import Method
from tremula.model import Model
from tremula.treebank import Sentence

_LENGTHS = range(10, 16)  # long enough for doubt, and short enough for a screen
_CANDIDATES = 12


def ambiguous_sentence(model: Model, sentences: Sequence[Sentence], method: Method) -> int:
    """The index of an early sentence of middling length that has a closely contested word."""
    fitting = [index for index, sentence in enumerate(sentences) if len(sentence) in _LENGTHS]

    def contest(index: int) -> float:
        return _runners_up(sentences[index], method.klist(model, sentences[index])).max()

    return max(fitting[:_CANDIDATES], key=contest, default=0)


def ambiguous_word(sentence: Sentence, trees: KList) -> int:
    """The number of the word whose second head is likeliest."""
    return 1 + int(_runners_up(sentence, trees).argmax())


def _runners_up(sentence: Sentence, trees: KList) -> np.ndarray:
    """Each word's second marginal. Punctuation's doubts interest nobody, and count as none."""
    return np.sort(trees.marginals[:, 1:], axis=0)[-2] * (np.array(sentence.tags) != "PUNCT")
