"""One sentence's arcs, weighed against the heads that a model finds likely."""

from typing import NamedTuple

import numpy as np

from tremula.text.treebank import Sentence

RIVALS = 3

# Chosen on dev data, with errors planted by benchmarks/review.py.
_SLIP = 0.03
_BLIND_SPOT = 0.1
_PRIOR_ODDS = 0.05


class Verdict(NamedTuple):
    """Arrays have a row for each word."""

    sentence: Sentence  # With the tree that was judged.
    parsed: bool  # Whether that tree is the model's, because the file had none.
    doubt: np.ndarray
    confidence: np.ndarray  # The model's, in the word's head.
    rivals: np.ndarray  # Up to RIVALS other heads, likeliest first,
    rival_confidence: np.ndarray  # and the model's confidence in each. It may be 0.

    def rivals_of(self, word: int) -> list[tuple[int, float]]:
        """The rivals worth showing for the word with this ID, each with its confidence."""
        rivals, shares = self.rivals[word - 1].tolist(), self.rival_confidence[word - 1].tolist()
        return [(head, share) for head, share in zip(rivals, shares, strict=True) if share >= 0.01]


def of_parse(sentence: Sentence, confidence: np.ndarray) -> Verdict:
    """The model's own arc is as doubtful as it is unlikely."""
    own, rivals, shares = _split(confidence, sentence.gold())
    return Verdict(sentence, True, 1 - own, own, rivals, shares)


def of_annotation(sentence: Sentence, confidence: np.ndarray, prior: np.ndarray) -> Verdict:
    """Bayes' rule, roughly, on two accounts of how a head came to be in the file.

    Either the likeliest rival is right, and the annotator took a usual-looking head or slipped;
    or the head is right, and the model knows it or has a blind spot for a usual-looking head.
    """
    heads = sentence.gold()
    own, rivals, shares = _split(confidence, heads)
    usual = prior[heads, np.arange(1, len(heads) + 1)]
    wrong = _PRIOR_ODDS * shares[:, 0] * (usual + _SLIP)
    right = own + _BLIND_SPOT * usual
    return Verdict(sentence, False, wrong / (wrong + right), own, rivals, shares)


def _split(confidence: np.ndarray, heads: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    words = np.arange(len(heads))
    others = confidence[:, 1:].T.copy()
    own = others[words, heads]
    others[words, heads] = others[words, words + 1] = 0
    rivals = np.argsort(-others, kind="stable")[:, :RIVALS].astype(np.int32)
    return own, rivals, np.take_along_axis(others, rivals, axis=1)
