"""Training and tuning heads. Each is kept in the run's folder, so that it is trained once."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tremula.experiments.multilingual import readings
from tremula.experiments.multilingual.store import Store
from tremula.lists.calibration import fit
from tremula.lists.klist import KList
from tremula.lists.methods import DEFAULT_K, Method
from tremula.lists.noise import MULTIPLICATIVE, Noise
from tremula.models.model import Model
from tremula.models.multilingual import Tuning
from tremula.parsers.encoder import blend, reader
from tremula.parsers.encoder.blend import Blend, Case
from tremula.parsers.encoder.head import Head
from tremula.parsers.encoder.multilingual import Multilingual
from tremula.parsers.encoder.parser import EncoderParser, best_temperature
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.mixed.parser import Mixed
from tremula.text.treebank import Sentence

SHIPPED_SCHEDULE = (8, 600, 2e-3, 0.3)  # The fields of a `network.Schedule`.
CROSS_SCHEDULE = (8, 400, 2e-3, 0.9)  # The cross experiment gives gold tags.

READINGS_WEIGHT = 0.5
"""In tuning, two points on either kind of benchmark sentence are worth one of UAS."""

_DRAWS = 8  # Of each benchmark sentence. They are so few that one draw would decide by luck.


def trained(
    path: Path,
    languages: Callable[[], Sequence[Sequence[Sentence]]],
    schedule: tuple[int, int, float, float],
    store: Store,
) -> Head:
    """A head that learned from the sentences of each of some languages."""
    if not path.is_file():
        from tremula.parsers.encoder import network

        parts = languages()
        vectors = [words for part in parts for words in store.add(part)]
        sentences = [sentence for part in parts for sentence in part]
        Reader(network.train(sentences, vectors, network.Schedule(*schedule))).save(path)
    return reader.load(path).head


class Members(NamedTuple):
    """What parses the sentences of one language."""

    reader: Reader
    linear: Model

    def case(self, sentence: Sentence, temperature: float, draw: int = 0) -> Case:
        assert isinstance(self.linear.parser, Mixed)
        return Case(EncoderParser(self.reader, temperature), self.linear.parser, sentence, draw)


def tuned(
    dev: Sequence[tuple[Members, Sentence]],
    examples: Sequence[tuple[Members, readings.Example]] = (),
    least_sigma: float = 0,
) -> Tuning:
    """The temperature, then the blend, then the confidence. All the sentences have tags."""
    sentences = [sentence for _, sentence in dev]
    scores = [EncoderParser(members.reader).scores(sentence) for members, sentence in dev]
    temperature = best_temperature(scores, sentences)
    cases = [members.case(sentence, temperature) for members, sentence in dev]
    shown = [
        (e, members.case(e.sentence, temperature, draw))
        for members, e in examples
        for draw in range(_DRAWS)
    ]

    def bonus(candidate: Blend) -> float:
        lists = ((example, case.trees(candidate)) for example, case in shown)
        return READINGS_WEIGHT * sum(readings.percentages(lists).values())

    chosen = blend.tuned(cases, bonus, least_sigma)
    votes = [_votes(Multilingual(case.encoder, case.linear, chosen), case) for case in cases]
    golds = [sentence.gold() for sentence in sentences]
    return Tuning(temperature, chosen, fit(votes, golds), fit([v[:1] for v in votes], golds))


def _votes(parser: Multilingual, case: Case) -> np.ndarray:
    heads = parser.sample(
        case.sentence, DEFAULT_K, Noise(MULTIPLICATIVE, parser.sigmas[MULTIPLICATIVE])
    )
    trees = KList.parsed(heads, case.sentence, Method(), parser.sources(DEFAULT_K))
    return parser.votes(case.sentence, trees)
