"""The signs that a word's annotation is wrong. Each grows with the doubt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tremula.review.opinion import CELLS, Opinion, contest
from tremula.review.variation import Variant

OWN, OUTSIDE, SECOND = "own", "outside", "second"
SEATS = (OWN, OUTSIDE, SECOND)
"""The judges: trained on the rest of the file, trained elsewhere, and added by the user."""

IS_WORD = "is a word"

_QUESTIONS = (*CELLS, "head for its relation")
_DIFFERS = "{} differs elsewhere"
_LEAST_CHANCE, _LEAST_RIVAL, _LEAST_USUAL = 1e-6, 0.02, 0.003  # They keep logarithms finite.


class Facts(NamedTuple):
    """What the file itself says of each word."""

    variants: Mapping[str, Sequence[Variant]]
    breaches: np.ndarray  # Whether its relation breaks one of UD's rules.
    crossings: np.ndarray  # Whether its arc crosses another.
    usual: np.ndarray  # The arc's probability, going by its shape alone.
    fits: np.ndarray  # (n, n+1): the chance of the word's relation under each head.

    def signs(self) -> dict[str, np.ndarray]:
        return {
            **{
                _DIFFERS.format(cell): np.array([each.against for each in variants])
                for cell, variants in self.variants.items()
            },
            **{
                f"{cell} lacks support": np.array([1 - each.support for each in variants])
                for cell, variants in self.variants.items()
            },
            "breaks a rule": self.breaches.astype(float),
            "crosses an arc": self.crossings.astype(float),
            "rare shape": -np.log(self.usual + _LEAST_USUAL),
        }


class Evidence(NamedTuple):
    """The last axis of each array is the words."""

    contests: Mapping[str, np.ndarray]  # By seat: (_QUESTIONS, own and rival's chance), or NaN.
    facts: Mapping[str, np.ndarray]

    @classmethod
    def of(
        cls,
        opinions: Mapping[str, Opinion],
        values: Sequence[np.ndarray],
        facts: Facts,
        punctuation: np.ndarray,
    ) -> "Evidence":
        no_say = np.full((2, len(punctuation)), np.nan)
        contests = {}
        for seat, opinion in opinions.items():
            # A slip of the hand changes the head, and leaves a relation that suits the old one.
            suited = opinion.head * facts.fits
            suited /= suited.sum(axis=1, keepdims=True)
            pairs = zip((*opinion, suited), (*values, values[0]), strict=True)
            contests[seat] = np.array([no_say if p is None else contest(p, v) for p, v in pairs])
        return cls(contests, facts.signs() | {IS_WORD: 1.0 - punctuation})

    @property
    def panel(self) -> str:
        return " + ".join(seat for seat in SEATS if seat in self.contests)

    def is_contested(self) -> np.ndarray:
        """(cells, words): whether a judge, or another place in the file, has an alternative."""
        rivals = np.array(list(self.contests.values()))[:, : len(CELLS), 1]
        differs = [self.facts[_DIFFERS.format(cell)] > 0 for cell in CELLS]
        return np.logical_or((rivals > 0).any(axis=0), differs)

    def signs(self) -> dict[str, np.ndarray]:
        """Where a judge has no say, the others' mean stands in. If none has, nothing is amiss."""
        stack = np.array(list(self.contests.values()))
        voices = (~np.isnan(stack)).sum(axis=0)
        means = np.where(voices, np.nansum(stack, axis=0) / voices.clip(min=1), [[1.0], [0.0]])
        signs = dict(self.facts)
        for seat, contests in self.contests.items():
            filled = np.where(np.isnan(contests), means, contests)
            for cell, (own, rival) in zip(_QUESTIONS, filled, strict=True):
                signs[f"{seat}: unlikely {cell}"] = -np.log(own + _LEAST_CHANCE)
                signs[f"{seat}: rival {cell}"] = np.log(rival + _LEAST_RIVAL)
        return signs


def crossings(heads: np.ndarray, punctuation: np.ndarray) -> np.ndarray:
    """Whether each word's arc crosses that of a word that is not punctuation."""
    words = np.arange(1, len(heads) + 1)
    left, right = np.minimum(heads, words)[:, None], np.maximum(heads, words)[:, None]
    crosses = (left < left.T) & (right > left.T) & (right < right.T)
    return (crosses | crosses.T)[:, ~punctuation].any(axis=1)
