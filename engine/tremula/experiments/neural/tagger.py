"""The BiLSTM tagger of Doitch et al. (2019, section 7), with noise on its last layer only."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from tremula.base.limits import check_k
from tremula.experiments.neural.training import Fit, fit
from tremula.lists.noise import MULTIPLICATIVE, Noise, perturb
from tremula.measure.tags import accuracy
from tremula.parsers.encoder.batching import Batch, batches, low_precision
from tremula.tagger import TagList, viterbi
from tremula.tagger.taglist import Tags

_LSTM, _DENSE = 128, 512
_DROPOUT = 0.33
_BATCH_WORDS = 600


class Tagged(NamedTuple):
    """Sentences to learn from: each one's word vectors (n, size), and its tags."""

    vectors: Sequence[np.ndarray]
    tags: Sequence[Tags]


class Output(NamedTuple):
    """The last layer. It turns a sentence's hidden vectors (n, size) into tags, word by word."""

    weights: np.ndarray  # (size + 1, tags). The last row is the bias.
    tags: Tags

    def best(self, hidden: np.ndarray) -> TagList:
        return TagList(_apply(self.weights, hidden).argmax(axis=1)[None], self.tags)

    def kbest(self, hidden: np.ndarray, k: int) -> TagList:
        k = check_k(k)
        free = np.zeros((len(self.tags) + 1, len(self.tags)), np.float32)
        return TagList(viterbi.kbest(_apply(self.weights, hidden), free, k), self.tags)

    def samples(
        self, sentences: Sequence[np.ndarray], k: int, sigma: float, seed: int = 0
    ) -> Iterator[TagList]:
        """Each sentence's best tags under the same k draws of multiplicative noise."""
        k = check_k(k)
        noise = Noise(MULTIPLICATIVE, sigma, seed)
        drawn = np.hstack([perturb(self.weights, noise, sample) for sample in range(k)])
        # Several sentences at a time, since one is too little work for a product this wide.
        for start in range(0, len(sentences), 32):
            group = sentences[start : start + 32]
            scores = _apply(drawn, np.concatenate(group)).reshape(-1, k, len(self.tags))
            for numbers in np.split(scores.argmax(axis=2), np.cumsum([*map(len, group)])[:-1]):
                yield TagList(numbers.T, self.tags)


def _apply(weights: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    return hidden @ weights[:-1] + weights[-1]


class BiLSTMTagger(nn.Module):
    def __init__(self, size: int, tags: Tags) -> None:
        super().__init__()
        self.tags = tags
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(size, _LSTM, bidirectional=True, batch_first=True)
        self.dense = nn.Linear(2 * _LSTM, _DENSE)
        self.last = nn.Linear(_DENSE, len(tags))

    def forward(self, sentences: Sequence[np.ndarray]) -> torch.Tensor:
        """(batch, n, size): what the last layer reads, for sentences of one length."""
        vectors = self.dropout(torch.from_numpy(np.stack(sentences)).float())
        with low_precision():
            return self.dense(self.dropout(self.lstm(vectors)[0])).relu().float()

    @torch.no_grad()
    def hidden(self, sentences: Sequence[np.ndarray]) -> list[np.ndarray]:
        """What `output` reads, for each sentence."""
        found: dict[int, np.ndarray] = {}
        for batch in batches(sentences, _BATCH_WORDS):
            found.update(zip(batch, self([sentences[i] for i in batch]).numpy(), strict=True))
        return [found[i] for i in range(len(sentences))]

    def output(self) -> Output:
        weights = torch.cat([self.last.weight.T, self.last.bias[None]])
        return Output(weights.detach().numpy(), self.tags)

    def accuracy(self, data: Tagged) -> float:
        output = self.output()
        tags = [tag for hidden in self.hidden(data.vectors) for tag in output.best(hidden)[0]]
        return accuracy(tags, [tag for gold in data.tags for tag in gold])


def train(data: Tagged, dev: Tagged, epochs: int, seed: int = 0) -> tuple[BiLSTMTagger, Fit]:
    """The tagger after the epoch with the best accuracy on `dev`."""
    torch.manual_seed(seed)
    tags = tuple(sorted({tag for gold in data.tags for tag in gold}))
    tagger = BiLSTMTagger(data.vectors[0].shape[1], tags)
    numbers = [torch.tensor([tags.index(tag) for tag in gold]) for gold in data.tags]

    def loss(batch: Batch) -> torch.Tensor:
        scores = tagger.last(tagger([data.vectors[i] for i in batch])).flatten(0, 1)
        gold = torch.cat([numbers[i] for i in batch])
        return nn.functional.cross_entropy(scores, gold, reduction="sum")

    return tagger, fit(
        tagger,
        data.tags,
        loss,
        lambda: tagger.accuracy(dev),
        epochs=epochs,
        batch_words=_BATCH_WORDS,
        rate=2e-3,
        rng=np.random.default_rng(seed),
    )
