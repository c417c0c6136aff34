"""The one model behind all of the splitter's choices: a conditional random field over paths.

An edge is a choice, such as a token or the end of a sentence. Its score is a prior, which comes
from the fixed patterns, plus the weights of its features. With no weights, the patterns decide.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.text.splitter.features import SLOTS

UNIT = 1 / 32  # A stored weight is a byte that counts these.
_NEGLIGIBLE = 0.003  # Skipping smaller gradients saves most of the time, and most of the weights.
_SHARED, _OWN = 0, 1


class Edges(NamedTuple):
    """Edges that have the same templates. Each leads to a node with a higher number."""

    sources: np.ndarray
    targets: np.ndarray
    priors: np.ndarray
    slots: np.ndarray  # (edges, templates)


class Lattice(NamedTuple):
    """Edges in the order of their targets. Edge e has the features `slots[firsts[e]:lasts[e]]`."""

    sources: np.ndarray
    targets: np.ndarray
    priors: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray
    slots: np.ndarray
    pieces: np.ndarray  # Piece p has the edges pieces[p] to pieces[p + 1], and a path of its own.
    order: np.ndarray  # Each edge's number among those that were given to `lattice`.


def lattice(*groups: Edges) -> Lattice:
    sources, targets, priors = (np.concatenate([group[i] for group in groups]) for i in range(3))
    widths = np.concatenate([np.full(len(g.slots), g.slots.shape[1]) for g in groups])
    lasts = np.cumsum(widths)
    order = np.argsort(targets, kind="stable")
    sources, targets = sources[order].astype(np.int64), targets[order].astype(np.int64)
    # A piece ends where no later edge reaches back past it.
    earliest = np.minimum.accumulate(sources[::-1])[::-1]
    pieces = np.append(np.flatnonzero(earliest >= np.append(0, targets)[:-1]), len(order))
    slots = np.concatenate([group.slots.ravel() for group in groups])
    priors = priors[order].astype(np.float32)
    firsts = (lasts - widths)[order]
    return Lattice(sources, targets, priors, firsts, lasts[order], slots, pieces, order)


def choices(places: np.ndarray, priors: np.ndarray, slots: np.ndarray) -> Lattice:
    """At each place, one of its candidates or none. The edges for none come after the others."""
    distinct = np.unique(places)
    nothing = np.empty((len(distinct), 0), np.int32)
    none = Edges(distinct, distinct + 1, np.zeros(len(distinct)), nothing)
    return lattice(Edges(places, places + 1, priors, slots), none)


def chosen_or_none(places: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The edges of `choices` that are taken if these candidates are."""
    return np.append(chosen, ~np.isin(np.unique(places), places[chosen]))


def best(paths: Lattice, weights: np.ndarray) -> np.ndarray:
    """Whether each edge is on the best path, in the order in which the edges were given."""
    taken = np.zeros(len(paths.order), bool)
    nodes = paths.targets.max(initial=0) + 1
    _viterbi(paths, weights, np.empty(nodes), np.empty(nodes, np.int64), taken)
    return taken


class Examples(NamedTuple):
    """A lattice to learn from. The arrays follow the order in which its edges were given."""

    paths: Lattice
    gold: np.ndarray  # Whether the edge is on the right path.
    foreign: np.ndarray  # Whether it is from a treebank whose conventions are not to be followed.


class _Scratch(NamedTuple):
    scores: np.ndarray  # Of each edge.
    forward: np.ndarray  # The log of the total weight of the paths that lead to each node.
    backward: np.ndarray


class Learner:
    """AdaGrad, with three weights for each feature (Daumé III, 2007).

    One is shared, one serves only the splitter's own treebanks, and one only the foreign ones. So
    foreign treebanks teach what all agree on, and their own conventions stay in the third.
    """

    def __init__(self, seed: int) -> None:
        self._table = np.zeros((SLOTS, 2, 3), np.float32)  # Weights, and sums of squared gradients.
        self._rng = np.random.default_rng(seed)

    def epoch(self, examples: Examples, rate: float) -> None:
        paths = examples.paths
        nodes = paths.targets.max(initial=0) + 1
        scratch = _Scratch(np.empty(len(paths.order)), np.empty(nodes), np.empty(nodes))
        order = self._rng.permutation(len(paths.pieces) - 1)
        _learn(examples, order, self._table, rate, scratch)

    def weights(self, most: int, foreign_share: float) -> np.ndarray:
        """The `most` largest, as bytes. The foreign weights replace this share of the own ones."""
        used = np.flatnonzero(self._table[:, 1, _SHARED])
        shared, own, foreign = self._table[used, 0].T
        weights = shared + own + foreign_share * (foreign - own)
        if len(used) > most:
            weights[np.argpartition(np.abs(weights), -most)[:-most]] = 0
        table = np.zeros(SLOTS, np.int8)
        table[used] = np.round(weights / UNIT).clip(-127, 127)
        return table


@kernel
def _viterbi(
    paths: Lattice, weights: np.ndarray, totals: np.ndarray, back: np.ndarray, taken: np.ndarray
) -> None:
    for piece in range(len(paths.pieces) - 1):
        low, high = paths.pieces[piece], paths.pieces[piece + 1]
        start, node = paths.sources[low], paths.targets[high - 1]
        totals[start] = 0
        for edge in range(low, high):
            units = 0
            for place in range(paths.firsts[edge], paths.lasts[edge]):
                units += weights[paths.slots[place]]
            total = totals[paths.sources[edge]] + paths.priors[edge] + units * UNIT
            target = paths.targets[edge]
            if edge == low or target != paths.targets[edge - 1] or total > totals[target]:
                totals[target], back[target] = total, edge
        while node != start:
            taken[paths.order[back[node]]] = True
            node = paths.sources[back[node]]


@kernel
def _learn(
    examples: Examples, order: np.ndarray, table: np.ndarray, rate: float, scratch: _Scratch
) -> None:
    paths = examples.paths
    scores, forward, backward = scratch
    for piece in order:
        low, high = paths.pieces[piece], paths.pieces[piece + 1]
        private = _OWN + examples.foreign[paths.order[low]]
        for edge in range(low, high):
            score = paths.priors[edge]
            for place in range(paths.firsts[edge], paths.lasts[edge]):
                slot = paths.slots[place]
                score += table[slot, 0, _SHARED] + table[slot, 0, private]
            scores[edge] = score
        total = _forward_backward(paths, low, high, scratch)
        for edge in range(low, high):
            through = forward[paths.sources[edge]] + scores[edge] + backward[paths.targets[edge]]
            gradient = examples.gold[paths.order[edge]] - np.exp(through - total)
            if abs(gradient) < _NEGLIGIBLE:
                continue
            for place in range(paths.firsts[edge], paths.lasts[edge]):
                slot = paths.slots[place]
                for copy in (_SHARED, private):
                    table[slot, 1, copy] += gradient * gradient
                    table[slot, 0, copy] += rate * gradient / np.sqrt(1 + table[slot, 1, copy])


@kernel
def _forward_backward(paths: Lattice, low: int, high: int, scratch: _Scratch) -> float:
    """Fill in a piece's sums, and give the log of the total weight of its paths."""
    scores, forward, backward = scratch
    for edge in range(low, high):
        forward[paths.targets[edge]] = backward[paths.sources[edge]] = -np.inf
    forward[paths.sources[low]] = backward[paths.targets[high - 1]] = 0
    for edge in range(low, high):
        source, target = paths.sources[edge], paths.targets[edge]
        forward[target] = np.logaddexp(forward[target], forward[source] + scores[edge])
    for edge in range(high - 1, low - 1, -1):
        source, target = paths.sources[edge], paths.targets[edge]
        backward[source] = np.logaddexp(backward[source], backward[target] + scores[edge])
    return forward[paths.targets[high - 1]]
