"""The multilingual parser: one list from the encoder parser and the three linear parsers.

The encoder parser is the more accurate, but it is sure of one reading even where a sentence has
two. The linear parsers know less, and so still offer the other.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays, inside, nested
from tremula.base.limits import MAX_SEED, MAX_SIGMA
from tremula.lists.calibration import Calibration
from tremula.lists.klist import KList
from tremula.lists.noise import MULTIPLICATIVE, WEIGHT_NOISES, Noise
from tremula.parsers.encoder.blend import ADAPTED, Blend, Case, tuned
from tremula.parsers.encoder.parser import EncoderParser
from tremula.parsers.graph.arc_noise import ARC_NOISES, GAUSSIAN, GUMBEL
from tremula.parsers.graph.arc_parser import ArcParser
from tremula.parsers.mixed.mix import interleave, schedule
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.parser import TrainingSet
from tremula.text.attributes import partly_bare
from tremula.text.treebank import Sentence

ENCODER = "encoder"


class Multilingual(ArcParser):
    """A perturbed list interleaves the members' trees. All else follows from their summed scores.

    Noise on weights falls on the shift-reduce members, and noise on arcs on the encoder. Either
    way, the other members get their usual noise, which grows in step with sigma.
    """

    noises = (*WEIGHT_NOISES, *ARC_NOISES)
    learns_sigma = True
    calibration = Calibration((0.7, 0.03, 0.03, 0.15), prior=0.01)
    needs_encoder = True
    adapts = True
    learns_from_partial = True

    def __init__(self, encoder: EncoderParser, linear: Mixed, blend: Blend) -> None:
        self.encoder, self.linear, self.blend = encoder, linear, blend
        self.reader = encoder.reader
        self.members = {ENCODER: encoder, **linear.members}
        self.sigmas = {
            **{kind: round(blend.linear * linear.sigmas[kind], 2) for kind in WEIGHT_NOISES},
            GUMBEL: round(blend.gaussian / 1.4, 2),
            GAUSSIAN: blend.gaussian,
        }

    @classmethod
    def train(cls, data: TrainingSet) -> Self:
        """Adapt the shipped head, and train linear parsers. Dev sentences choose the blend."""
        encoder = EncoderParser.train(data.part(0, 2))
        bare = partly_bare(data.sentences)  # Typed text has no morphology.
        linear = Mixed.train(replace(data.part(1, 2), sentences=bare))
        cases = [Case(encoder, linear, sentence) for sentence in data.dev]
        return cls(encoder, linear, tuned(cases) if len(cases) >= 20 else ADAPTED)

    def adapted(self, data: TrainingSet) -> Self:
        encoder = self.encoder.adapted(data.part(0, 2))
        return type(self)(encoder, self.linear.adapted(data.part(1, 2)), self.blend)

    def scores(self, sentence: Sentence) -> np.ndarray:
        return self.blend.scores(self.encoder.matrix(sentence), self.linear.scores(sentence))

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        # Members that draw noise on arcs would otherwise draw the same.
        own = replace(noise, seed=noise.seed ^ (MAX_SEED // 3))
        if noise.kind in WEIGHT_NOISES:
            sigma = float(noise.sigmas(1)[0]) * self.blend.gaussian / self.sigmas[noise.kind]
            own = replace(own, kind=GAUSSIAN, sigma=min(sigma, MAX_SIGMA))

        def draw(member: int, count: int) -> np.ndarray:
            if member == 0:
                return self.encoder.sample(sentence, count, own)
            return self.linear.sample(sentence, count, self._for_linear(noise))

        return interleave(self.blend.shares, k, draw)

    def _for_linear(self, noise: Noise) -> Noise:
        if noise.kind in WEIGHT_NOISES:
            return noise
        sigma = float(noise.sigmas(1)[0]) * self.sigmas[MULTIPLICATIVE] / self.sigmas[noise.kind]
        return Noise(MULTIPLICATIVE, min(sigma, MAX_SIGMA), noise.seed)

    def sources(self, k: int) -> Sequence[str]:
        return self._with_encoder(self.linear.sources(k))

    def sources_for(self, sentence: Sentence, k: int) -> Sequence[str]:
        return self._with_encoder(self.linear.sources_for(sentence, k))

    def _with_encoder(self, sources: Sequence[str]) -> Sequence[str]:
        linear, k = iter(sources), len(sources)
        return [next(linear) if turn else ENCODER for turn in schedule(self.blend.shares, k)]

    def votes(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """The encoder's exact marginals, and then the linear parsers' votes."""
        others = [place for place, source in enumerate(trees.sources) if source != ENCODER]
        linear = self.linear.votes(sentence, trees.take(others) if others else trees)
        return np.concatenate([self.encoder.votes(sentence, trees), linear])

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta, arrays = {"blend": asdict(self.blend)}, Arrays()
        for name, member in ((ENCODER, self.encoder), ("linear", self.linear)):
            meta[name], own = member.stored()
            arrays |= nested(name, own)
        return meta, arrays

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        return cls(
            EncoderParser.restore(meta[ENCODER], inside(ENCODER, arrays)),
            Mixed.restore(meta["linear"], inside("linear", arrays)),
            Blend(**meta["blend"]),
        )
