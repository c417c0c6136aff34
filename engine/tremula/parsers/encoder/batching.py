"""What makes PyTorch fast on a processor: batches with no padding, and bfloat16 arithmetic."""

from collections import defaultdict
from collections.abc import Sequence, Sized
from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np
import torch

from tremula.parsers.encoder.encoder import Encoder
from tremula.parsers.encoder.transformer import Affine, Layer

Batch = list[int]

_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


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
    return torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16)


def in_bulk(encoder: Encoder) -> Encoder:
    """The same encoder with its matrix products in `low_precision`, for whole treebanks."""
    layers = (Layer(*(_Rounded(*part) for part in layer)) for layer in encoder.checkpoint.layers)
    return Encoder(encoder.checkpoint._replace(layers=tuple(layers))) if _HAS_BFLOAT16 else encoder


class _Rounded(Affine):
    @cached_property
    def _rounded(self) -> list[torch.Tensor]:
        return [torch.tensor(array, dtype=torch.bfloat16) for array in self]

    def __call__(self, x: np.ndarray) -> np.ndarray:
        rounded = torch.from_numpy(x).bfloat16()
        return torch.nn.functional.linear(rounded, *self._rounded).float().numpy()
