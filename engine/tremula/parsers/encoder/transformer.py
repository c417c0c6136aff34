"""One layer of BERT (Devlin et al. 2019), in NumPy.

The states of several sequences lie one after another in one (pieces, size) array, so nothing is
padded, and nearly all the time goes to a few large matrix products.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel


class Affine(NamedTuple):
    weight: np.ndarray  # (outputs, inputs), or (size,) for a normalisation.
    bias: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        y = (self.weight @ x.T).T  # For one sentence, BLAS is faster this way round.
        y += self.bias
        return y


class Layer(NamedTuple):
    query: Affine
    key: Affine
    value: Affine
    merge: Affine
    first_norm: Affine
    widen: Affine
    narrow: Affine
    second_norm: Affine

    def fits(self, size: int) -> bool:
        wide = len(self.widen.bias)
        shapes = [*[(size, size)] * 4, (size,), (wide, size), (size, wide), (size,)]
        return all(
            part.weight.shape == shape and part.bias.shape == shape[:1]
            for part, shape in zip(self, shapes, strict=True)
        )


def forward(
    layer: Layer, x: np.ndarray, sequences: Sequence[slice], heads: int, epsilon: float
) -> np.ndarray:
    """The next states. A piece attends only to those of its own sequence."""
    queries, keys, values = (
        part(x).reshape(len(x), heads, -1).swapaxes(0, 1)
        for part in (layer.query, layer.key, layer.value)
    )
    queries *= queries.shape[2] ** -0.5
    attended = np.empty((len(x), heads, queries.shape[2]), np.float32)
    for rows in sequences:
        weights = queries[:, rows] @ keys[:, rows].swapaxes(1, 2)
        attended[rows] = (softmax(weights) @ values[:, rows]).swapaxes(0, 1)
    x = normalised(layer.merge(attended.reshape(x.shape)) + x, layer.first_norm, epsilon)
    wide = gelu(layer.widen(x))
    return normalised(layer.narrow(wide) + x, layer.second_norm, epsilon)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Over the last axis."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def normalised(x: np.ndarray, norm: Affine, epsilon: float) -> np.ndarray:
    """Layer normalisation of each row, in place."""
    x -= x.mean(axis=1, keepdims=True)
    x *= (np.einsum("ij,ij->i", x, x)[:, None] / x.shape[1] + epsilon) ** -0.5
    x *= norm.weight
    x += norm.bias
    return x


def gelu(x: np.ndarray) -> np.ndarray:
    """x times the normal distribution function of x, in place."""
    _gelu(x.ravel("K"))
    return x


_f32 = np.float32


@kernel(fastmath={"contract"})
def _gelu(values: np.ndarray) -> None:
    """Abramowitz and Stegun's 7.1.28 gives erfc to 3e-7 with no call, so the loop vectorises."""
    for i in range(len(values)):
        x = values[i]
        z = min(abs(x) * _f32(0.7071067812), _f32(6))
        p = (_f32(0.0000430638) * z + _f32(0.0002765672)) * z + _f32(0.0001520143)
        p = ((p * z + _f32(0.0092705272)) * z + _f32(0.0422820123)) * z + _f32(0.0705230784)
        p = _f32(1) / (p * z + _f32(1))
        for _ in range(4):
            p *= p
        values[i] = max(x, _f32(0)) - _f32(0.5) * abs(x) * p
