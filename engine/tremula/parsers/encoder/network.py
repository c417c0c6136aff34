"""Training a head. This needs PyTorch; `head.py` runs the result without it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, leaky_relu

from tremula.base.parallel import Progress
from tremula.parsers.encoder.batching import batches, low_precision
from tremula.parsers.encoder.head import NO_TAG, REACH, Head, Sizes, length_classes, tag_numbers
from tremula.parsers.labeller.relations import RELATIONS, universal
from tremula.text.treebank import FREE, UPOS, Sentence, cells_of, known_heads

_DROPOUT = 0.2
_BLANKED = 0.05  # The share of a tagged sentence's tags that is left out.
_WARM_UP = 0.04
_RELATION_NUMBERS = {name: number for number, name in enumerate(RELATIONS)}
_UNKNOWN = FREE


class Schedule(NamedTuple):
    epochs: int
    batch_words: int
    rate: float  # The highest learning rate.
    tagged: float  # The share of the sentences that are read with their tags.


class Network(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        inputs, hidden, arc, relation = sizes
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("scale", torch.ones(inputs))
        self.narrow = nn.Linear(inputs, hidden)
        self.lower = nn.LSTM(hidden, hidden // 2, batch_first=True, bidirectional=True)
        self.tags = nn.Linear(hidden, NO_TAG)
        self.given = nn.Embedding(NO_TAG + 1, hidden)
        self.root = nn.Parameter(0.3 * torch.randn(hidden))
        self.upper = nn.LSTM(hidden, hidden // 2, batch_first=True, bidirectional=True)
        self.arc_head, self.arc_dependent = nn.Linear(hidden, arc), nn.Linear(hidden, arc)
        self.biaffine = nn.Parameter(0.2 * torch.eye(arc))
        self.lengths = nn.Parameter(-torch.arange(-REACH, REACH + 2.0).abs().log1p())
        self.relation_head = nn.Linear(hidden, relation)
        self.relation_dependent = nn.Linear(hidden, relation)
        self.relations = nn.Linear(relation, len(RELATIONS))
        nn.init.normal_(self.given.weight, std=0.2)

    def forward(
        self, vectors: Tensor, given: Tensor, heads: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """For each word of (batch, n): the scores of its tags, its heads and its relations."""
        x = torch.addcmul(-self.mean * self.scale, vectors, self.scale)
        x = leaky_relu(self.narrow(self._drop(x)), 0.1)
        x = x + self.lower(self._drop(x))[0]
        tags = self.tags(self._drop(x))
        x = torch.cat([self.root.expand(len(x), 1, -1), x + self.given(given)], 1)
        x = self._drop(x + self.upper(self._drop(x))[0])
        as_head = leaky_relu(self.arc_head(x), 0.1) @ self.biaffine
        arcs = as_head @ leaky_relu(self.arc_dependent(x), 0.1).mT
        arcs = arcs + self.lengths[torch.from_numpy(length_classes(heads.shape[1]))]
        arcs = arcs.masked_fill(torch.eye(x.shape[1], dtype=torch.bool), -torch.inf)
        above = self.relation_head(x.gather(1, heads[..., None].expand(-1, -1, x.shape[2])))
        pairs = leaky_relu(above + self.relation_dependent(x[:, 1:]), 0.1)
        return tags, arcs.mT[:, 1:], self.relations(pairs)

    def _drop(self, x: Tensor) -> Tensor:
        """One mask for all the words of a sentence (Gal and Ghahramani 2016)."""
        return x * nn.functional.dropout(torch.ones_like(x[:, :1]), _DROPOUT, self.training)


def network_of(head: Head) -> Network:
    network = Network(head.sizes)
    network.load_state_dict({name: torch.tensor(array) for name, array in head.weights.items()})
    return network


def train(
    sentences: Sequence[Sentence],
    vectors: Sequence[np.ndarray],
    schedule: Schedule,
    start: Head | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> Head:
    """A new head, or `start` trained further. `vectors` are the encoder's, for each sentence."""
    random = np.random.default_rng(seed)
    answers = [_answers(sentence) for sentence in sentences]
    steps = [
        order[batch]
        for order in (random.permutation(len(sentences)) for _ in range(schedule.epochs))
        for groups in [batches([sentences[i] for i in order], schedule.batch_words)]
        for batch in (groups[group] for group in random.permutation(len(groups)))
    ]
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network = network_of(start) if start else _new_network(vectors)
        optimiser = torch.optim.AdamW(
            network.parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )
        for step, batch in enumerate(steps):
            done = (step + 0.5) / len(steps)
            optimiser.param_groups[0]["lr"] = schedule.rate * min(done / _WARM_UP, 1 - done)
            optimiser.zero_grad()
            inputs = torch.from_numpy(np.stack([vectors[i] for i in batch])).float()
            wanted = torch.from_numpy(np.stack([answers[i] for i in batch]))
            loss = _loss(network, inputs, wanted, schedule.tagged)
            (loss / schedule.batch_words).backward()
            optimiser.step()
            if progress:
                progress(step + 1, len(steps))
    trained = Head({name: value.numpy() for name, value in network.state_dict().items()})
    return Head.restore(trained.stored())  # Rounded now, so that saving it changes no tree.


def _new_network(vectors: Sequence[np.ndarray]) -> Network:
    """Its inputs are standardised: a few of an encoder's dimensions dwarf all the others."""
    words = np.concatenate(vectors[:: len(vectors) // 1000 + 1], dtype=np.float32)
    network = Network(Sizes(words.shape[1]))
    network.mean = torch.from_numpy(words.mean(axis=0))
    network.scale = torch.from_numpy(0.5 / (words.std(axis=0) + 1e-3))
    return network


def _answers(sentence: Sentence) -> np.ndarray:
    """(3, n): tags, heads and relations. A tag that the file lacks was guessed, and is left out."""
    heads = known_heads(sentence)
    tags = np.where(np.equal(cells_of(sentence, UPOS), "_"), NO_TAG, tag_numbers(sentence.tags))
    relations = [_RELATION_NUMBERS.get(universal(deprel), _UNKNOWN) for deprel in sentence.deprels]
    return np.array([tags, heads, np.where(heads == FREE, _UNKNOWN, relations)], np.int64)


def _loss(network: Network, vectors: Tensor, answers: Tensor, tagged: float) -> Tensor:
    tags, heads, relations = answers.unbind(1)
    shown = (torch.rand(len(tags), 1) < tagged) & (torch.rand(tags.shape) > _BLANKED)
    with low_precision():
        scores = network(vectors, torch.where(shown, tags, NO_TAG), heads.clamp(min=0))
    targets = ((tags, NO_TAG), (heads, _UNKNOWN), (relations, _UNKNOWN))
    return sum(
        cross_entropy(s.flatten(0, 1).float(), t.flatten(), ignore_index=none, reduction="sum")
        for s, (t, none) in zip(scores, targets, strict=True)
    )
