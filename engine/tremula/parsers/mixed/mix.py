"""How the members' trees make one list, and choosing that on dev data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from tremula.base.limits import MAX_SIGMA
from tremula.lists import metrics
from tremula.lists.klist import KList

Shares = tuple[int, int, int]


@dataclass(frozen=True)
class Mix:
    shares: Shares  # Of the forward, backward and graph parsers.
    sigma: float  # The strength of multiplicative noise on the shift-reduce members.
    gumbel: float  # The scale of the noise on the graph member's arcs, at that sigma.

    def __post_init__(self) -> None:
        scales = (self.sigma, self.gumbel)
        if (
            len(self.shares) != 3
            or not all(1 <= share <= 1000 for share in self.shares)
            or not all(0 < s <= MAX_SIGMA for s in scales)
        ):
            raise ValueError("The mix is out of range")


@lru_cache(16)
def schedule(shares: Sequence[int], k: int) -> np.ndarray:
    """(k,): the member that gives each tree. Every beginning of the list has the right shares."""
    # As in Sainte-Laguë's method of allotting seats, a member's tree i is due at (i + ½) / share.
    due = (np.arange(k)[:, None] + 0.5) / shares
    return np.argsort(due.ravel(), kind="stable")[:k] % len(shares)


def interleave(shares: Sequence[int], k: int, draw: Callable[[int, int], np.ndarray]) -> np.ndarray:
    """(k, n): the list, given `draw(member, count)` for a member's first trees."""
    counts, places = _allotted(shares, k)
    trees = np.concatenate([draw(member, count) for member, count in enumerate(counts) if count])
    return trees.take(places, axis=0)


@lru_cache(16)
def _allotted(shares: Sequence[int], k: int) -> tuple[list[int], np.ndarray]:
    """How many trees each member gives, and where each of the list is when theirs are joined."""
    order = schedule(shares, k)
    return np.bincount(order).tolist(), np.argsort(np.argsort(order, kind="stable"))


_K, _MOST = 100, 50
_SHARES = ((1, 1, 1), (2, 2, 1), (1, 1, 2), (2, 1, 2), (1, 2, 2))
_FACTORS = (0.7, 1.4)


def tuned(
    start: Mix, golds: Sequence[np.ndarray], sample: Callable[[int, float, int], list[np.ndarray]]
) -> Mix:
    """The mix with the most right heads in its MOM and oracle trees together.

    `sample(member, scale, count)` gives a member's trees for each dev sentence. Dev sets are small,
    so a setting changes only for a gain of more than its standard error.
    """
    sampled = cache(sample)

    @cache
    def right(mix: Mix) -> np.ndarray:
        lists = [sampled(i, s, _MOST) for i, s in enumerate((mix.sigma, mix.sigma, mix.gumbel))]
        return np.array(
            [_right(mix.shares, gold, trees) for gold, *trees in zip(golds, *lists, strict=True)]
        )

    def best(current: Mix, others: Sequence[Mix]) -> Mix:
        def sure_gain(mix: Mix) -> float:
            gains = right(mix) - right(current)
            return float(gains.mean() - gains.std() / np.sqrt(len(gains)))

        return max([current, *others], key=sure_gain) if len(golds) >= 20 else current

    mix = best(start, [replace(start, sigma=round(start.sigma * f, 2)) for f in _FACTORS])
    mix = best(mix, [replace(mix, gumbel=round(mix.gumbel * f, 2)) for f in _FACTORS])
    return best(mix, [replace(mix, shares=shares) for shares in _SHARES])


def _right(shares: Shares, gold: np.ndarray, members: Sequence[np.ndarray]) -> int:
    trees = KList.parsed(interleave(shares, _K, lambda member, count: members[member][:count]))
    return int(metrics.correct(trees.mom(), gold) + metrics.correct(trees.heads, gold).max())
