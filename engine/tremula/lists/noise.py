"""Gaussian noise on a model's weights (Doitch et al. 2019, Eqs. 6 and 7).

The noise is counter-based: the draw for a weight in sample k is a hash of (seed, weight, k). So
it is the same wherever the weight is used, whatever K and the thread count are, and only the
weights that a sentence touches are ever drawn.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from tremula.base.errors import InputError
from tremula.base.jit import kernel
from tremula.base.limits import MAX_SIGMA, check_seed

MULTIPLICATIVE = "multiplicative"
ADDITIVE = "additive"
WEIGHT_NOISES = (MULTIPLICATIVE, ADDITIVE)

Sigma = float | tuple[float, ...]
"""A standard deviation: one for all weights, or one for each of the parser's feature templates."""


@dataclass(frozen=True)
class Noise:
    """Additive noise makes a weight `w + sigma*z`, and multiplicative noise `w * (1 + sigma*z)`."""

    kind: str
    sigma: Sigma
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", checked_sigma(self.sigma))
        object.__setattr__(self, "seed", check_seed(self.seed))

    def sigmas(self, templates: int) -> np.ndarray:
        """(templates,): the sigma of each feature template."""
        if isinstance(self.sigma, tuple) and len(self.sigma) != templates:
            raise InputError(
                f"Give one sigma, or one for each of {templates} templates, not {len(self.sigma)}"
            )
        return np.full(templates, self.sigma, np.float32)


def checked_sigma(sigma: float | Iterable[float]) -> Sigma:
    if type(sigma) is float and 0 <= sigma <= MAX_SIGMA:  # The abstract types are slow to check.
        return sigma
    values = tuple(sigma) if isinstance(sigma, Iterable) else (sigma,)
    for value in values:
        if not isinstance(value, Real) or not 0 <= value <= MAX_SIGMA:
            raise InputError(f"Sigma must be a number from 0 to {MAX_SIGMA:g}, not {value}")
    return tuple(map(float, values)) if isinstance(sigma, Iterable) else float(sigma)


def check_kind(kind: str, offered: Iterable[str] = WEIGHT_NOISES) -> None:
    if kind not in offered:
        raise InputError(f"The noise must be {' or '.join(offered)}, not {kind!r}")


def perturb(weights: np.ndarray, noise: Noise, k: int) -> np.ndarray:
    """Sample k of a dense array of weights, each known by its flat index."""
    check_kind(noise.kind)
    z = normals(np.arange(weights.size), noise.seed, k).reshape(weights.shape)
    spread = weights if noise.kind == MULTIPLICATIVE else 1
    return weights + noise.sigmas(1) * spread * z


def normals(ids: np.ndarray, seed: int, k: int) -> np.ndarray:
    """The standard normal z of each of the weights `ids` in sample k."""
    z = np.empty(ids.shape, np.float32)
    _fill_normals(ids.astype(np.int64).ravel(), seed, k, z.ravel())
    return z


@kernel
def _fill_normals(ids: np.ndarray, seed: int, k: int, z: np.ndarray) -> None:
    for i in range(len(ids)):
        z[i] = gaussian(stream(seed, ids[i]), k)


ODD = 0x3F58476D1CE4E5B9
"""Multiplying by it spreads a number over the high bits, which is a cheaper hash than `mix`."""


@kernel
def mix(value: int | np.integer) -> np.uint64:
    """SplitMix64's output function: a bijection that spreads each bit over all the others."""
    x = np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@kernel
def stream(seed: int, weight: int) -> np.uint64:
    """The key of one weight's draws, for `uniform` and `gaussian`."""
    return mix(mix(seed) ^ np.uint64(weight))


# What follows is 32-bit arithmetic with no branch, table or library call, so that a loop over k
# vectorises, and gives the same bits on every machine.
_f32 = np.float32


@intrinsic
def _hash(typing: Any, key: Any, k: Any) -> Any:
    """24 well-mixed bits, signed and odd. In IR, because numba would widen each step to 64 bits."""

    def emit(context: Any, code: Any, signature: Any, args: Any) -> Any:
        word = ir.IntType(32)
        low, k = code.trunc(args[0], word), code.trunc(args[1], word)
        high = code.trunc(code.lshr(args[0], args[0].type(32)), word)

        def fold(x: Any, shift: int) -> Any:
            return code.xor(x, code.lshr(x, word(shift)))

        x = code.add(low, code.mul(k, word(0x9E3779B9)))
        x = code.mul(fold(x, 16), word(0x7FEB352D))
        x = code.mul(code.add(fold(x, 15), high), word(0x846CA68B))
        x = code.mul(fold(x, 16), word(0x2C1B3C6D))
        return code.or_(code.ashr(x, word(8)), word(1))

    return types.int32(types.uint64, types.int64), emit


@kernel(forceinline=True)
def uniform(key: np.uint64, k: int) -> np.float32:
    """Draw k of a stream, uniform on the open interval (-1, 1)."""
    return _f32(_hash(key, k)) * _f32(2.0**-23)


@kernel(forceinline=True)
def gaussian(key: np.uint64, k: int) -> np.float32:
    """Draw k of a stream, standard normal.

    After Giles (2010), the normal quantile is x times a smooth function of -log(1 - x²). The
    polynomials are least-squares fits, good to 0.2% out to the last quantile, at 5.3 deviations.
    """
    x = uniform(key, k)
    bits = _f32((_f32(1) - x) * (_f32(1) + x)).view(np.int32)
    # Read as an integer, a float is nearly its own logarithm; the mantissa gives the correction.
    m = _f32(np.int32(bits & 0x7FFFFF)) * _f32(2.0**-23)
    correction = m * (_f32(1) - m) * (_f32(0.42086454) - _f32(0.15638611) * m)
    s = np.sqrt(_f32(np.int32((131 << 23) - bits)) * _f32(2.0**-23) - correction)
    p = (_f32(0.02046969) * s - _f32(0.3304443)) * s + _f32(1.9451955)
    return x * ((p * s - _f32(3.57985827)) * s + _f32(2.94878133))
