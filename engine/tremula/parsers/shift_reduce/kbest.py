"""The K best trees of the forest that a wide beam leaves, by Lawler's (1972) partition.

Traced back from the goal, a derivation is a series of choices among edges, and its score is the
best score less each choice's regret. The next-best derivation always copies one that is already
listed, takes a worse edge at one place, and from there on takes the best ones. The list is exact
for the forest; the forest holds every tree only when the beam has pruned nothing.
"""

import numpy as np

from tremula.base.jit import inner, kernel
from tremula.parsers.shift_reduce.chart import Chart
from tremula.parsers.shift_reduce.transitions import NONE, SHIFT, to_heads
from tremula.parsers.shift_reduce.workspace import Workspace

_NEVER = 2**62
_DERIVATION = np.dtype(
    [
        ("regret", np.int64),
        ("free", np.int64),  # Its choices at the steps before this one are all the best.
        # Its best change that is not yet listed takes `edge` at `step`, and adds `extra` regret.
        ("step", np.int64),
        ("edge", np.int64),
        ("extra", np.int64),
    ]
)
_CHOICE = np.dtype([("state", np.int32), ("edge", np.int32)])


def best_trees(work: Workspace, n: int, k: int) -> np.ndarray:
    """(at most k, n): the best trees of the chart in `work`, best first."""
    heads = np.empty((k, n), np.int32)
    choices = np.empty((k, 2 * n - 2), _CHOICE)
    count = _enumerate(work, np.empty(k, _DERIVATION), choices, np.empty(k, np.int64), heads)
    return heads[:count]


@kernel
def _enumerate(
    work: Workspace, listed: np.ndarray, choices: np.ndarray, offers: np.ndarray, heads: np.ndarray
) -> int:
    """`offers[i]` is the regret of the best unlisted change to derivation i."""
    chart, steps = work.chart, choices.shape[1]
    parent = 0
    for rank in range(len(heads)):
        new = listed[rank]
        new.regret, new.free, new.edge, new.extra = 0, steps, NONE, -1
        if rank:
            for other in range(rank):
                if offers[other] < offers[parent]:
                    parent = other
            if offers[parent] == _NEVER:
                return rank
            new.regret, new.free = offers[parent], listed[parent].step
            for step in range(new.free, steps):
                choices[rank, step].edge = choices[parent, step].edge
            choices[rank, new.free].edge = listed[parent].edge
            offers[parent] = _next_offer(chart, listed[parent], choices[parent])
        _complete(work, new.free, choices[rank])
        to_heads(work.actions, work.stack, heads[rank])
        offers[rank] = _next_offer(chart, new, choices[rank])
    return len(heads)


@inner
def _complete(work: Workspace, free: int, choices: np.ndarray) -> None:
    """Trace back by the given edges down to step `free`, and by the best ones from there."""
    chart, stack = work.chart, work.stack
    state, depth = chart.steps[len(choices)].first, 0
    for step in range(len(choices) - 1, -1, -1):
        choice = choices[step]
        if chart.states[state].origin == state:
            depth -= 1
            choice.state, work.actions[step], state = NONE, SHIFT, stack[depth]
        else:
            if step < free:
                choice.edge = chart.nodes[state].best
            edge = chart.edges[choice.edge]
            choice.state, work.actions[step], state = state, edge.action, edge.top
            stack[depth] = edge.below
            depth += 1


@inner
def _next_offer(chart: Chart, derivation: np.record, choices: np.ndarray) -> int:
    """Move on to the derivation's next change, in the order of (regret, edge)."""
    done = (derivation.extra, derivation.edge)
    best = (_NEVER, NONE)
    for step in range(derivation.free):
        choice = choices[step]
        other = NONE if choice.state == NONE else chart.nodes[choice.state].last
        while other != NONE:
            if other != choice.edge:
                change = (chart.edges[choice.edge].value - chart.edges[other].value, other)
                if done < change < best:
                    best, derivation.step = change, step
            other = chart.edges[other].next
    derivation.extra, derivation.edge = best
    return min(derivation.regret + derivation.extra, _NEVER)
