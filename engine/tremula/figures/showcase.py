"""Finding what is worth drawing first."""

from collections.abc import Sequence

import numpy as np

from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.models.model import Model
from tremula.text.treebank import Sentence

_LENGTHS = range(10, 16)  # long enough for doubt, and short enough for a screen
_CANDIDATES = 12
_CONTENT_TAGS = ("ADJ", "NOUN", "PROPN", "VERB")


def ambiguous_sentence(model: Model, sentences: Sequence[Sentence], method: Method) -> int:
    """The index of an early sentence with one close contest and little other doubt.

    Gold trees play no part, so the first thing that a visitor sees is not picked for being right.
    """
    fitting = [index for index, sentence in enumerate(sentences) if len(sentence) in _LENGTHS]

    def contest(index: int) -> float:
        trees = model.klist(sentences[index], method)
        doubt = 1 - trees.support(trees.mom()).mean()
        return _runners_up(sentences[index], trees).max() - doubt

    return max(fitting[:_CANDIDATES], key=contest, default=0)


def ambiguous_word(sentence: Sentence, trees: KList) -> int:
    """The number of the most closely contested word."""
    return 1 + int(_runners_up(sentence, trees).argmax())


def _runners_up(sentence: Sentence, trees: KList) -> np.ndarray:
    """Each word's second marginal, halved for words whose attachment changes no meaning."""
    weights = np.where(np.isin(sentence.tags, _CONTENT_TAGS), 1, 0.5)
    return weights * np.sort(trees.marginals[:, 1:], axis=0)[-2]
