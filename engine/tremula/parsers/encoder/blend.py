"""How the encoder's trees and the linear parsers' make one list, and choosing that on dev data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from tremula.base.limits import MAX_SIGMA
from tremula.lists import metrics
from tremula.lists.klist import KList
from tremula.lists.noise import MULTIPLICATIVE, Noise
from tremula.lists.spanning import best_tree
from tremula.parsers.encoder.parser import EncoderParser
from tremula.parsers.graph.arc_noise import GAUSSIAN
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.scored import ScoredSentence
from tremula.text.treebank import Sentence


@dataclass(frozen=True)
class Blend:
    share: int  # The encoder's, in percent of a list.
    gaussian: float  # The sigma on its arcs. Gumbel noise would waste more trees on absurd heads.
    linear: float  # The linear parsers' sigma, as a multiple of their own.
    weight: float  # That of their scores beside the encoder's, in the 1-best and K-best trees.

    def __post_init__(self) -> None:
        if not (
            self.share in range(1, 100)
            and all(0.05 <= scale <= MAX_SIGMA / 5 for scale in (self.gaussian, self.linear))
            and 0 < self.weight <= 10
        ):
            raise ValueError("The blend is out of range")

    @property
    def shares(self) -> tuple[int, int]:
        return self.share, 100 - self.share

    def scores(self, encoder: np.ndarray, linear: np.ndarray) -> np.ndarray:
        """A weighted mean, which is about as sure of itself as its parts are."""
        return (encoder + self.weight * linear) / (1 + self.weight)


ADAPTED = Blend(70, gaussian=1.6, linear=1.0, weight=0.25)
"""For a model that was trained without dev sentences."""

_SHARES = (50, 60, 70, 80)
_GAUSSIANS = (0.7, 1.0, 1.3, 1.6, 1.9)
_LINEARS = (0.7, 1.0)
_WEIGHTS = (0.05, 0.12, 0.25, 0.5, 1.0)


class Case:
    """A tagged sentence with its two parsers, whose samples are drawn once for all the blends."""

    def __init__(
        self, encoder: EncoderParser, linear: Mixed, sentence: Sentence, draw: int = 0
    ) -> None:
        self.encoder, self.linear, self.sentence = encoder, linear, ScoredSentence.of(sentence)
        self._seeds = 2 * draw + 1, 2 * draw
        self._drawn: dict[Noise, np.ndarray] = {}

    def trees(self, blend: Blend) -> KList:
        """A list as the blend would make it, though in another order."""
        sigma = blend.linear * self.linear.sigmas[MULTIPLICATIVE]
        noises = (
            Noise(GAUSSIAN, blend.gaussian, self._seeds[0]),
            Noise(MULTIPLICATIVE, min(sigma, MAX_SIGMA), self._seeds[1]),
        )
        mosts = max(_SHARES), 100 - min(_SHARES)
        for parser, noise, most in zip((self.encoder, self.linear), noises, mosts, strict=True):
            if noise not in self._drawn:
                self._drawn[noise] = parser.sample(self.sentence, most, noise)
        parts = zip(noises, blend.shares, strict=True)
        return KList.parsed(np.concatenate([self._drawn[noise][:count] for noise, count in parts]))

    def best(self, blend: Blend) -> np.ndarray:
        scores = self.encoder.matrix(self.sentence), self.linear.scores(self.sentence)
        return best_tree(blend.scores(*scores))


def tuned(
    dev: Sequence[Case], bonus: Callable[[Blend], float] = lambda blend: 0, least: float = 0
) -> Blend:
    """The blend with the highest sum of MOM UAS, oracle UAS and `bonus`.

    The sigma on the encoder's arcs is at `least` this.
    """
    words = sum(len(case.sentence) for case in dev)

    def worth(blend: Blend) -> float:
        right = 0
        for case in dev:
            trees, gold = case.trees(blend), case.sentence.gold()
            right += int(
                metrics.correct(trees.mom(), gold) + metrics.correct(trees.heads, gold).max()
            )
        return 100 * right / words + bonus(blend)

    def right_at_best(blend: Blend) -> int:
        return sum(int(metrics.correct(case.best(blend), case.sentence.gold())) for case in dev)

    grid = product(_SHARES, [sigma for sigma in _GAUSSIANS if sigma >= least], _LINEARS)
    chosen = max((Blend(*settings, ADAPTED.weight) for settings in grid), key=worth)
    return max((replace(chosen, weight=weight) for weight in _WEIGHTS), key=right_at_best)
