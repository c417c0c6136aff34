"""The lists that the viewer plays through: more and more noise, or more and more trees."""

import math
from collections.abc import Sequence
from dataclasses import replace

from tremula.base.limits import MAX_SIGMA
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.models.model import Model
from tremula.viewer.data import Data, frame, model_of, sigma_of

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


def axes(trees: KList) -> list[str]:
    """What a list can be played through. Sigma takes its model, and tags that stay the same."""
    if trees.is_selection:
        return []
    remade = isinstance(trees.maker, Model) and trees.heads.size <= MOST_WORK and not trees.tags
    return ["sigma"] * (remade and sigma_of(trees) is not None) + ["k"] * (len(trees) > 1)


def of_lists(lists: Sequence[KList]) -> Data:
    """For each axis of the first list, its values, and a frame of each list that changes."""
    makers = {"sigma": lambda: _through_sigma(lists[0]), "k": lambda: _through_k(lists)}
    return {axis: makers[axis]() for axis in axes(lists[0])}


def _through_sigma(trees: KList) -> Data:
    """The seed stays, so the draws are the same."""
    model, method = model_of(trees), trees.method or Method()
    values = sigmas(model.sigma(method.noise), sigma_of(trees) or 0)
    methods = (replace(method, sigma=sigma) for sigma in values)
    lists = (model.klist(trees.words(), one, fixed=trees.fixed) for one in methods)
    return {"values": values, "frames": [[frame(one, one.mom()) for one in lists]]}


def _through_k(lists: Sequence[KList]) -> Data:
    """A shorter list is the beginning of a longer one."""
    longest = max(map(len, lists))
    values = [k for k in _LENGTHS if k < longest] + [longest]
    frames = [[frame(cut, cut.mom()) for cut in map(trees.first, values)] for trees in lists]
    return {"values": values, "frames": frames}
