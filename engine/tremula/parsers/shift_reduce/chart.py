"""Beam search with dynamic programming over a graph-structured stack (Huang and Sagae 2010).

States that no later feature can tell apart are merged. A merged state keeps every edge into it,
so the chart is a forest, and a reduction can continue any stack that lies below. Ties go by the
states' keys, and not by the order of the search, so `beams` can find the same trees another way.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.base.limits import MAX_WORDS
from tremula.parsers.shift_reduce.fixed_arcs import allows
from tremula.parsers.shift_reduce.transitions import (
    LEFT,
    NONE,
    RIGHT,
    RIGHT_CHILD,
    SHIFT,
    STATE,
    Words,
    follow,
    key_of,
    part,
    start,
)

_LOWEST = -(2**29)

_EDGE = np.dtype(
    [
        ("action", np.int32),
        ("top", np.int32),  # The state that took the action.
        ("below", np.int32),  # In a reduction, the state whose s0 was the top's s1.
        ("next", np.int32),  # The previous edge into the same state.
        ("value", np.int32),  # The score that it gives that state.
    ]
)
_NODE = np.dtype(
    [
        ("last", np.int32),  # The latest edge into a state,
        ("best", np.int32),  # the best,
        ("value", np.int32),  # and the value of that.
        ("slot", np.int32),  # Before pruning, its place in `Chart.slots`.
    ]
)
_STEP = np.dtype(
    [
        ("first", np.int64),  # The step's states are `Chart.states[first:end]`.
        ("end", np.int64),
        ("edges", np.int64),  # How many edges are in use at the end of the step.
        ("best", np.int64),  # The step's best state.
        ("gain", np.int64),  # How far that state is above the best of the step before.
    ]
)


class Chart(NamedTuple):
    """A state's score is the sum over all actions so far, less the step before's best such sum.

    When several shifts lead into one state, each has a regret: how far it fell below the best of
    them. A reduction that continues the stack below a shift adds that shift's regret. This takes
    the place of Huang and Sagae's inside scores.
    """

    states: np.ndarray
    nodes: np.ndarray  # By state.
    edges: np.ndarray
    steps: np.ndarray
    scores: np.ndarray  # (beam, 3): what each action adds to each state of this step.
    candidates: np.ndarray  # The states of the next step, before pruning,
    offers: np.ndarray  # and their nodes.
    slots: np.ndarray  # A hash table that finds a candidate by its key.
    ranks: np.ndarray  # The `beam + 1` highest values, in order.


def new_chart(beam: int) -> Chart:
    """Room for any sentence at beam 8. Only the pages that get used take memory."""
    states = 2 * MAX_WORDS * beam
    candidates = 1 << min(beam * (2 * beam + 1), 2**13).bit_length()
    return Chart(
        np.empty(states, STATE),
        np.empty(states, _NODE),
        np.empty(18 * states, _EDGE),
        np.empty(2 * MAX_WORDS, _STEP),
        np.empty((beam, 3), np.int32),
        np.empty(candidates, STATE),
        np.empty(candidates, _NODE),
        np.full(2 * candidates, NONE, np.int16),
        np.empty(beam + 1, np.int32),
    )


@inner
def begin(chart: Chart) -> None:
    """Before each `advance`, the caller fills `scores` for the step's states."""
    node, step = chart.nodes[0], chart.steps[0]
    start(chart.states[0])
    node.last, node.best, node.value = NONE, NONE, 0
    step.first, step.end, step.edges, step.best, step.gain = 0, 1, 0, 0, 0


@inner
def advance(chart: Chart, words: Words, rules: np.ndarray, step: int) -> bool:
    """Make step + 1 from `step`, within the `rules` of `fixed_arcs`. False if the chart is full."""
    states, edges, candidates = chart.states, chart.edges, chart.candidates
    now, then = chart.steps[step], chart.steps[step + 1]
    count, used = np.int64(0), now.edges
    for top in range(now.first, now.end):
        state = states[top]
        prefix, origin = chart.nodes[top].value - now.gain, chart.nodes[state.origin]
        # Try the shift, and then both reductions with each stack below.
        action, way = SHIFT, origin.last
        while count < len(candidates) and used < len(edges):
            new, edge = candidates[count], edges[used]
            if action == SHIFT:
                allowed, edge.below, regret = state.q0 <= words.n, 0, 0
            else:
                allowed = action == RIGHT or part(state.s0, RIGHT_CHILD) == 0
                edge.below, regret = edges[way].top, edges[way].value - origin.value
            follow(words, state, action, states[edge.below], new)
            if allowed and (len(rules) == 0 or allows(rules, state, action, new)):
                edge.action, edge.top = action, top
                edge.value = prefix + chart.scores[top - now.first, action] + regret
                count += _offer(chart, count, used)
                used += 1
            if action == RIGHT:
                way = edges[way].next
            if way == NONE:
                break
            action = RIGHT if action == LEFT else LEFT
    then.first, then.edges = now.end, used
    kept = min(count, len(chart.scores))
    if count == len(candidates) or used == len(edges) or now.end + kept > len(states):
        for slot in range(len(chart.slots)):
            chart.slots[slot] = NONE
        return False
    _prune(chart, count, then)
    return True


@inner(forceinline=True)
def _offer(chart: Chart, count: int, index: int) -> bool:
    """Lead an edge to the candidate just written at `count`, or to its equal. True if it is new."""
    new, edge, slots = chart.candidates[count], chart.edges[index], chart.slots
    new.key = key_of(new)
    slot = new.key & (len(slots) - 1)
    while slots[slot] != NONE:
        if chart.candidates[slots[slot]].key == new.key:
            node = chart.offers[slots[slot]]
            edge.next, node.last = node.last, index
            if edge.value > node.value or (
                edge.value == node.value
                and _tie_key(chart, edge) < _tie_key(chart, chart.edges[node.best])
            ):
                node.best, node.value = index, edge.value
            return False
        slot = (slot + 1) & (len(slots) - 1)
    node, slots[slot], edge.next = chart.offers[count], count, NONE
    node.last, node.best, node.value, node.slot = index, index, edge.value, slot
    return True


@inner(forceinline=True)
def _tie_key(chart: Chart, edge: np.record) -> int:
    return chart.states[edge.top].key + 3 * chart.states[edge.below].key + edge.action


@inner(forceinline=True)
def _prune(chart: Chart, count: int, step: np.record) -> None:
    """Keep the best candidates as the states of `step`. Of those that tie, the lower keys stay."""
    ranks, offers, candidates = chart.ranks, chart.offers, chart.candidates
    beam = len(ranks) - 1
    for rank in range(beam + 1):
        ranks[rank] = _LOWEST
    for i in range(count):  # An insertion sort with no branches.
        value = offers[i].value
        if value > ranks[beam]:
            for rank in range(min(i, beam) + 1):
                ranks[rank], value = max(ranks[rank], value), min(ranks[rank], value)
    step.end, step.gain = step.first, ranks[0]
    for i in range(count):
        value, ahead = offers[i].value, 0
        chart.slots[offers[i].slot] = NONE
        if value == ranks[beam - 1] == ranks[beam]:
            for other in range(count):
                ahead += offers[other].value > value or (
                    offers[other].value == value and candidates[other].key < candidates[i].key
                )
        if value >= ranks[beam - 1] and ahead < beam:
            if candidates[i].origin == NONE:
                candidates[i].origin = step.end
            if value == step.gain:
                step.best = step.end
            chart.states[step.end], chart.nodes[step.end] = candidates[i], offers[i]
            step.end += 1


@inner
def trace(chart: Chart, state: int, step: int, stack: np.ndarray, actions: np.ndarray) -> None:
    """Write the best actions that lead to `state`, which is in `step`."""
    depth = 0
    for before in range(step - 1, -1, -1):
        if chart.states[state].origin == state and depth:
            # Undo a shift: the reduction that was undone earlier has chosen the stack below.
            depth -= 1
            actions[before], state = SHIFT, stack[depth]
        else:
            edge = chart.edges[chart.nodes[state].best]
            actions[before], state = edge.action, edge.top
            stack[depth] = edge.below
            depth += edge.action != SHIFT
