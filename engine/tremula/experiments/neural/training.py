"""What training the two networks has in common."""

import copy
from collections.abc import Callable, Sequence, Sized
from typing import NamedTuple

import numpy as np
import torch

from tremula.parsers.encoder.batching import Batch, batches


class Fit(NamedTuple):
    epoch: int  # The one that was kept, from 1.
    dev_score: float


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
