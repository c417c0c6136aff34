"""The encoder parser: a biaffine score for each arc, and the best spanning tree."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from tremula.base.archive import Arrays, inside, nested
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.lists.calibration import Calibration
from tremula.lists.klist import KList
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES, Noise, normals
from tremula.lists.spanning import best_tree
from tremula.parsers.encoder import hub, reader
from tremula.parsers.encoder.head import Head
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.graph.arc_noise import ARC_NOISES, GAUSSIAN, GUMBEL
from tremula.parsers.graph.arc_parser import ArcParser
from tremula.parsers.parser import TrainingSet
from tremula.parsers.scored import unconstrained
from tremula.text.treebank import Sentence

TEMPERATURES = (0.2, 10.0)

_EXACT_VOTES = 10_000  # An exact marginal counts as if it came from a list of this length.
_BATCH = 25  # Samples of the last layer that are drawn and used together.
_RATE, _GENTLE_RATE = 1e-3, 1e-4  # At the first, a few hard words undo what the head knows.
_ADAPTED_TEMPERATURE = 1.4  # Typical of the light corpora's dev sets.


class EncoderParser(ArcParser):
    """The head's scores are divided by `temperature`, because it is too sure of itself.

    Noise on weights falls on the last layer: the biaffine matrix.
    """

    noises = (*WEIGHT_NOISES, *ARC_NOISES)
    sigmas: Mapping[str, float] = MappingProxyType(
        {MULTIPLICATIVE: 1.5, ADDITIVE: 0.06, GUMBEL: 1.0, GAUSSIAN: 1.4}
    )
    calibration = Calibration((0.95,), prior=0.01)
    needs_encoder = True
    adapts = True
    learns_from_partial = True

    def __init__(self, reader: Reader, temperature: float = 1.0) -> None:
        if not TEMPERATURES[0] <= temperature <= TEMPERATURES[1]:
            raise ValueError("The temperature is out of range")
        self.reader, self.temperature = reader, temperature

    @classmethod
    def train(cls, data: TrainingSet) -> Self:
        """Train the shipped head further. Dev sentences choose the temperature."""
        parser = cls(reader.shipped())._trained(data, _RATE)
        scores = [parser.scores(sentence) for sentence in data.dev]
        return cls(parser.reader, best_temperature(scores, data.dev))

    def adapted(self, data: TrainingSet) -> Self:
        require_torch()
        return self._trained(data, _GENTLE_RATE)

    def _trained(self, data: TrainingSet, rate: float) -> Self:
        encoding, learning = data.part(0, 2).progress, data.part(1, 2).progress
        vectors = hub.encoder().encode_all([s.forms for s in data.sentences], encoding)
        start = self.reader.head
        head = adapted(start, data.sentences, vectors, data.epochs, data.seed, learning, rate)
        return type(self)(Reader(head), self.temperature)

    def scores(self, sentence: Sentence) -> np.ndarray:
        return self.reader.head.arc_scores(self.reader.analysis(sentence)) / self.temperature

    def sample(self, sentence: Sentence, k: int, noise: Noise) -> np.ndarray:
        if noise.kind in ARC_NOISES:
            return super().sample(sentence, k, noise)
        scores, analysis = self.matrix(sentence), self.reader.analysis(unconstrained(sentence))
        weights = self.reader.head.weights["biaffine"]
        heads = analysis.heads * (noise.sigmas(1) / np.float32(self.temperature))
        trees = []
        for first in range(0, k, _BATCH):
            # A whole batch is multiplied even if less is needed, so that K changes no sample.
            z = _normals(len(weights), noise.seed, first)
            change = heads @ (z * weights if noise.kind == MULTIPLICATIVE else z)
            trees.append(best_tree(scores + (change @ analysis.dependents.T)[: k - first]))
        return np.concatenate(trees)

    def votes(self, sentence: Sentence, trees: KList) -> np.ndarray:
        """The exact marginals, which rank even the arcs that won in every sample."""
        return _EXACT_VOTES * self.marginals(sentence)[None]

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        meta, arrays = self.reader.stored()
        return meta | {"temperature": self.temperature}, nested("head", arrays)

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        return cls(Reader.restore(meta, inside("head", arrays)), float(meta["temperature"]))


def adapted(
    start: Head,
    sentences: Sequence[Sentence],
    vectors: Sequence[np.ndarray],
    epochs: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    rate: float = _RATE,
) -> Head:
    """A head trained further, on one treebank and its `vectors`."""
    from tremula.parsers.encoder import network

    words = sum(map(len, sentences))
    usual = 6 if words <= 20_000 else 4 if words <= 200_000 else 2
    schedule = network.Schedule(epochs or usual, batch_words=300, rate=rate, tagged=0.5)
    return network.train(sentences, vectors, schedule, start, seed, progress)


@lru_cache(8)
def _normals(size: int, seed: int, first: int) -> np.ndarray:
    """(_BATCH, size, size). Every sentence meets the same draws, so they are kept."""
    ids = np.arange(size * size).reshape(size, size)
    return np.array([normals(ids, seed, k) for k in range(first, first + _BATCH)])


def best_temperature(scores: Sequence[np.ndarray], dev: Sequence[Sentence]) -> float:
    """The temperature at which each word's gold head is likeliest among its possible heads."""
    from scipy.optimize import minimize_scalar  # Slow to import, and parsing does not need it.

    if sum(map(len, dev)) < 200:  # These are too few to tell.
        return _ADAPTED_TEMPERATURE
    gaps = [
        (matrix[:, 1:] - matrix[s.gold(), np.arange(1, len(s) + 1)]).T
        for matrix, s in zip(scores, dev, strict=True)
    ]
    sizes = np.concatenate([np.full(len(words), words.shape[1]) for words in gaps])
    flat, starts = np.concatenate(gaps, axis=None), np.cumsum(sizes) - sizes

    def loss(temperature: float) -> float:
        return float(np.logaddexp.reduceat(flat / temperature, starts).sum())

    return round(float(minimize_scalar(loss, bounds=TEMPERATURES, options={"xatol": 5e-3}).x), 2)


def check_adaptable(delex: bool) -> None:
    if delex:
        raise InputError("The encoder reads the words, so it cannot be trained without them")
    require_torch()
    hub.encoder()


def require_torch() -> None:
    if not find_spec("torch"):
        raise InputError('This needs PyTorch. In Tremula\'s folder, run: pip install ".[neural]"')
