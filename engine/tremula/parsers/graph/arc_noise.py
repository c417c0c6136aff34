"""Noise on the arcs' scores, which needs nothing of a parser but its score matrix.

Gumbel noise on whole trees would give exact samples (the Gumbel-max trick). On arcs it gives
exact samples of each word's head, but not of the tree: compare it with `gibbs`.
"""

import numpy as np

from tremula.base.errors import InputError
from tremula.base.jit import kernel
from tremula.base.stopping import slices
from tremula.lists.noise import MULTIPLICATIVE, Noise, gaussian, stream, uniform
from tremula.lists.spanning import best_tree

GUMBEL, GAUSSIAN = ARC_NOISES = ("gumbel", "gaussian")

_BATCH_ARCS = 1 << 16


def perturbed_trees(scores: np.ndarray, k: int, noise: Noise) -> np.ndarray:
    """(k, n): the best tree under each of the first k samples of the noise."""
    batches = slices(k, _BATCH_ARCS // scores.size)
    return np.concatenate([best_tree(perturbed(scores, batch, noise)) for batch in batches])


def perturbed(scores: np.ndarray, samples: range, noise: Noise) -> np.ndarray:
    """(len(samples), n+1, n+1): the noisy scores. Barred arcs stay barred.

    Sigma is the scale of Gumbel noise. The kinds of weight noise take each score as a weight.
    """
    if isinstance(noise.sigma, tuple):
        raise InputError("Noise on arcs takes one sigma, not one for each template")
    flat = np.ascontiguousarray(scores, np.float64).ravel()
    spread = np.full(flat.shape, noise.sigma)
    if noise.kind == MULTIPLICATIVE:
        spread *= np.where(np.isfinite(flat), flat, 0)
    noisy = np.empty((len(samples), len(flat)))
    keys = np.empty(len(flat), np.uint64)
    _perturb(flat, spread, noise.kind == GUMBEL, noise.seed, samples.start, keys, noisy)
    return noisy.reshape(-1, *scores.shape)


@kernel
def _perturb(
    scores: np.ndarray,
    spread: np.ndarray,
    is_gumbel: bool,
    seed: int,
    first: int,
    keys: np.ndarray,
    noisy: np.ndarray,
) -> None:
    arcs = len(scores)
    for arc in range(arcs):
        keys[arc] = stream(seed, (arcs << 32) + arc)
    for i in range(len(noisy)):
        row = noisy[i]
        if is_gumbel:
            for arc in range(arcs):
                row[arc] = scores[arc] + spread[arc] * _gumbel(keys[arc], first + i)
        else:
            for arc in range(arcs):
                row[arc] = scores[arc] + spread[arc] * gaussian(keys[arc], first + i)


_f32 = np.float32


@kernel(forceinline=True)
def _gumbel(key: np.uint64, k: int) -> np.float32:
    return -_log(-_log(_f32(0.5) + _f32(0.5) * uniform(key, k)))


@kernel(forceinline=True)
def _log(x: np.float32) -> np.float32:
    """The logarithm to six digits, with no library call, so that a loop around it vectorises."""
    bits = _f32(x).view(np.int32)
    exponent = np.int32(np.int32(bits - 0x3F3504F3) >> 23)  # Leaves a mantissa from √½ to √2.
    mantissa = np.int32(bits - (exponent << 23)).view(np.float32)
    r = (mantissa - _f32(1)) / (mantissa + _f32(1))
    s = r * r
    series = ((_f32(2 / 7) * s + _f32(2 / 5)) * s + _f32(2 / 3)) * s + _f32(2)
    return r * series + _f32(exponent) * _f32(0.6931471805599453)
