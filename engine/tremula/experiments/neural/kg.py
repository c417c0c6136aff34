"""The greedy transition-based BiLSTM parser of Kiperwasser and Goldberg (2016), unlabelled.

The sizes are those of their Table 2. They train a sentence at a time; here the BiLSTM reads a
batch, the transitions run compiled, and the steps that were wrong share one backward pass.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import nn

from tremula.experiments.neural import arc_hybrid
from tremula.experiments.neural.arc_hybrid import BAD, GOOD, MARGIN, SLOTS
from tremula.experiments.neural.training import Fit, fit
from tremula.lists import metrics
from tremula.parsers.encoder.batching import Batch, batches, low_precision
from tremula.parsers.shift_reduce.transitions import lift
from tremula.text.treebank import Sentence

_WORD, _TAG, _LSTM, _HIDDEN = 100, 25, 125, 100
_ALPHA = 0.25  # A word seen c times is dropped with probability alpha / (alpha + c).
_UNKNOWN, _ROOT = 0, 1
_PARSE_WORDS = 2000


class KG(nn.Module):
    """Knows the words and tags of `sentences`; if `delex`, only the tags."""

    def __init__(self, sentences: Sequence[Sentence], delex: bool, dropout: float) -> None:
        super().__init__()
        counts = Counter(() if delex else (f.lower() for s in sentences for f in s.forms))
        self.words = {word: i for i, word in enumerate(counts, 2)}
        self.tags = {t: i for i, t in enumerate(sorted({t for s in sentences for t in s.tags}), 2)}
        self.drop_chance = torch.tensor([0, 0, *(_ALPHA / (_ALPHA + c) for c in counts.values())])
        word_size = 0 if delex else _WORD
        self.word_vectors = nn.Embedding(len(self.words) + 2, word_size)
        self.tag_vectors = nn.Embedding(len(self.tags) + 2, _TAG)
        # Small, so that the random vectors of rare words do not drown the tags.
        nn.init.normal_(self.word_vectors.weight, std=0.02)
        self.lstm = nn.LSTM(word_size + _TAG, _LSTM, num_layers=2, bidirectional=True)
        self.dropout = nn.Dropout(dropout)
        self.first = nn.Linear(2 * _LSTM, SLOTS * _HIDDEN)
        self.empty = nn.Parameter(torch.zeros(1, SLOTS, _HIDDEN))
        self.last = nn.Linear(_HIDDEN, 3)

    def forward(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        """`Scorer.parts` for sentences of one length."""
        tags = _numbered([s.tags for s in sentences], self.tags)
        vectors = self.tag_vectors(tags)
        if self.words:
            words = _numbered([[f.lower() for f in s.forms] for s in sentences], self.words)
            if self.training:
                words[torch.rand(words.shape) < self.drop_chance[words]] = _UNKNOWN
            vectors = torch.cat([self.dropout(self.word_vectors(words)), vectors], -1)
        with low_precision():
            parts = self.first(self.dropout(self.lstm(vectors)[0].transpose(0, 1)))
        return torch.cat([parts.float().reshape(-1, SLOTS, _HIDDEN), self.empty])

    def loss(
        self, sentences: Sequence[Sentence], gold: np.ndarray, rng: np.random.Generator
    ) -> torch.Tensor:
        """The hinge loss between the best right and the best wrong action, summed over steps."""
        parts = self(sentences)
        chance = rng.random((len(gold), 2 * gold.shape[1]))
        steps = torch.from_numpy(
            arc_hybrid.walk(self._scorer(parts), np.empty_like(gold), gold, chance)
        )
        scores = self.last(parts[steps[:, :SLOTS], torch.arange(SLOTS)].sum(1).tanh())
        good, bad = scores.gather(1, steps[:, [GOOD, BAD]]).T
        return (MARGIN + bad - good).sum()

    @torch.no_grad()
    def parse(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """Each sentence's heads, numbered as in CoNLL-U."""
        trees: dict[int, np.ndarray] = {}
        for batch in batches(sentences, _PARSE_WORDS):
            n = len(sentences[batch[0]])
            heads = np.empty((len(batch), n), np.int32)
            scorer = self._scorer(self([sentences[i] for i in batch]))
            arc_hybrid.walk(scorer, heads, heads[:0], np.empty((0, 0)))
            trees.update(zip(batch, (heads + 1) % (n + 1), strict=True))
        return [trees[i] for i in range(len(sentences))]

    def uas(self, sentences: Sequence[Sentence]) -> float:
        gold = np.concatenate([sentence.gold() for sentence in sentences])
        return metrics.uas(np.concatenate(self.parse(sentences)), gold)

    def _scorer(self, parts: torch.Tensor) -> arc_hybrid.Scorer:
        tensors = parts, self.last.weight, self.last.bias
        return arc_hybrid.Scorer(*(tensor.detach().numpy() for tensor in tensors))


def train(
    sentences: Sequence[Sentence],
    dev: Sequence[Sentence],
    *,
    delex: bool,
    epochs: int,
    batch_words: int,
    rate: float,
    dropout: float,
    seed: int = 0,
) -> tuple[KG, Fit]:
    """The parser after the epoch with the best UAS on `dev`."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    parser = KG(sentences, delex, dropout)
    gold = [_projective(sentence) for sentence in sentences]

    def loss(batch: Batch) -> torch.Tensor:
        return parser.loss([sentences[i] for i in batch], np.stack([gold[i] for i in batch]), rng)

    return parser, fit(
        parser,
        sentences,
        loss,
        lambda: parser.uas(dev),
        epochs=epochs,
        batch_words=batch_words,
        rate=rate,
        rng=rng,
    )


def _projective(sentence: Sentence) -> np.ndarray:
    """The gold tree with crossing arcs lifted, numbered as the transitions number it."""
    heads = sentence.gold().copy()
    lift(heads)
    return (heads - 1) % (len(heads) + 1)


def _numbered(rows: Sequence[Sequence[str]], numbers: dict[str, int]) -> torch.Tensor:
    """(n + 1, batch), with the root last."""
    return torch.tensor([[*(numbers.get(x, _UNKNOWN) for x in row), _ROOT] for row in rows]).T
