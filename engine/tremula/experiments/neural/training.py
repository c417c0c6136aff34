"""What training the two networks has in common."""

import copy
from collections import defaultdict
from collections.abc import Callable, Sequence, Sized
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np
import torch

Batch = list[int]

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Fit(NamedTuple):
    epoch: int  # The one that was kept, from 1.
    dev_score: float


def batches(sentences: Sequence[Sized], words: int) -> list[Batch]:
    """Indices of sentences of one length, about `words` words at a time.

    With no padding there is nothing to mask, and PyTorch can use its fused LSTM.
    """
    by_length = defaultdict(list)
    for index, sentence in enumerate(sentences):
        by_length[len(sentence)].append(index)
    return [
        part.tolist()
        for length, group in by_length.items()
        for part in np.array_split(group, min(len(group), -(-length * len(group) // words)))
    ]


def low_precision() -> AbstractContextManager[object]:
    """bfloat16 arithmetic where the processor has it. Elsewhere it is slower than float32."""
    return torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16)


def fit(
    network: torch.nn.Module,
    sentences: Sequence[Sized],
    loss: Callable[[Batch], torch.Tensor],
    dev_score: Callable[[], float],
    *,
    epochs: int,
    batch_words: int,
    rate: float,
    rng: np.random.Generator,
) -> Fit:
    """Train by Adam, at a rate that falls to zero, and keep the epoch with the best dev score."""
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    best, kept = Fit(0, -np.inf), network.state_dict()
    for epoch in range(epochs):
        network.train()
        order = rng.permutation(len(sentences))
        groups = batches([sentences[i] for i in order], batch_words)
        for step, group in enumerate(rng.permutation(len(groups))):
            optimiser.param_groups[0]["lr"] = rate * (1 - (epoch + step / len(groups)) / epochs)
            optimiser.zero_grad()
            loss(order[groups[group]].tolist()).backward()
            optimiser.step()
        network.eval()
        if (score := dev_score()) > best.dev_score:
            best, kept = Fit(epoch + 1, score), copy.deepcopy(network.state_dict())
    network.load_state_dict(kept)
    return best
