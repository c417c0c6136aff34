"""The lists that the viewer plays through: more and more noise, or more and more trees."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from tremula.base.limits import MAX_SIGMA
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.viewer.data import Data, frame

MOST_WORK = 30_000
"""Words times K. Beyond this, twenty more lists would take too long, and sigma gets no steps."""

_SIGMA_STEPS = 20
_REACH = 2.5  # Times the usual sigma.
_LENGTHS = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 3000)


def sigmas(usual: float, chosen: float) -> list[float]:
    """Round numbers in even steps, from 0 to well past the usual sigma, and the chosen one."""
    top = min(max(_REACH * usual, chosen) or 1, MAX_SIGMA)
    unit = 10.0 ** math.floor(math.log10(top / _SIGMA_STEPS))
    step = next(size * unit for size in (1, 2, 2.5, 5, 10) if size * unit * _SIGMA_STEPS >= top)
    even = (float(f"{i * step:.4g}") for i in range(math.ceil(top / step - 1e-9) + 1))
    return sorted({*even, float(chosen)})


def affordable(trees: KList) -> bool:
    """Whether the list has a sigma, and is small enough to be made again at each step."""
    has_sigma = bool(trees.method and isinstance(trees.method.sigma, float))
    return has_sigma and trees.heads.size <= MOST_WORK


def through_sigma(make: Callable[[Method], KList], method: Method, values: Sequence[float]) -> Data:
    """A frame of the first list at each sigma. The seed stays, so the draws are the same."""
    lists = (make(replace(method, sigma=sigma)) for sigma in values)
    return {"values": list(values), "frames": [[frame(trees, trees.mom()) for trees in lists]]}


def through_k(lists: Sequence[KList]) -> Data:
    """A frame of each list at each length. A shorter list is the beginning of a longer one."""
    longest = max(map(len, lists))
    values = [k for k in _LENGTHS if k < longest] + [longest]
    frames = [[frame(cut, cut.mom()) for cut in map(trees.first, values)] for trees in lists]
    return {"values": values, "frames": frames}
