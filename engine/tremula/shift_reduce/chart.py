"""Beam search with dynamic programming over a graph-structured stack (Huang and Sagae 2010).

States that no later feature can tell apart are merged. A merged state keeps every edge into it,
so the chart is a forest, and a reduction can continue any stack that lies below.

Each score is a vector with a lane for each sample. The chart holds the union of the samples'
beams; a state is DEAD in the lanes whose beam lacks it. Every choice is made lane by lane, and
ties go by the states' keys, so no lane depends on another. With one lane this is the plain parser.
"""

from typing import NamedTuple

import numpy as np

from tremula.jit import kernel
from tremula.limits import MAX_WORDS
from tremula.noise import mix
from tremula.shift_reduce.lanes import any_above, if_above, load, maximum, minimum, rows, store
from tremula.shift_reduce.transitions import (
    HEAD,
    LEFT,
    RIGHT,
    RIGHT_CHILD,
    SHIFT,
    STATE,
    Words,
    join,
    part,
)

DEAD = -(2**29)
_ALIVE = DEAD // 2  # A dead score stays below this when an action's score is added.
NONE = -1

_EDGE = np.dtype(
    [
        ("action", np.int32),
        ("top", np.int32),  # The state that took the action.
        ("below", np.int32),  # In a reduction, the state whose s0 was the top's s1.
        ("next", np.int32),  # The previous edge into the same state.
    ]
)
_STEP = np.dtype(
    [
        ("first", np.int64),  # The range of its states.
        ("end", np.int64),
        ("edges", np.int64),  # How many edges are in use by now.
        ("best", np.int64),  # In the first lane: its best state,
        ("gain", np.int64),  # and how far that is above the best of the step before.
    ]
)


class Chart(NamedTuple):
    """`scores[3 * state + action]` is the state's best prefix score with that action taken.

    Prefix scores are relative to the best of their step. Once a step is done, a shift's score
    becomes its regret: how far it fell below the best shift into the same state. A reduction
    through it adds that regret, which takes the place of Huang and Sagae's inside scores.
    """

    states: np.ndarray
    scores: np.ndarray
    edges: np.ndarray
    steps: np.ndarray
    candidates: np.ndarray  # The states of the next step, before pruning,
    values: np.ndarray  # their prefix scores,
    index: np.ndarray  # and a hash table over their keys.
    ranks: np.ndarray  # The best `beam + 1` values.


def new_chart(beam: int, lanes: int) -> Chart:
    """Room for any sentence at beam 8 in one lane. Only the pages that get used take memory."""
    states = max(beam * 2 * MAX_WORDS, 2**15)
    candidates = 1 << min(beam * lanes * (2 * beam + 1), 2**13).bit_length()
    return Chart(
        np.empty(states, STATE),
        rows(3 * states, lanes),
        np.empty(32 * states, _EDGE),
        np.empty(2 * MAX_WORDS, _STEP),
        np.empty(candidates, STATE),
        rows(candidates, lanes),
        np.full(2 * candidates, NONE, np.int16),
        rows(beam + 1, lanes),
    )


@kernel
def begin(chart: Chart, lanes: int) -> None:
    """Start with the first word on the stack, alive in the first `lanes` lanes.

    Before each `advance`, the caller turns the prefix score that it finds at `3 * state` into the
    three scores with an action taken.
    """
    state, step = chart.states[0], chart.steps[0]
    state.q0, state.s0, state.s1, state.s2 = 2, 1, 0, 0
    state.key, state.start, state.base, state.edge = 0, 1, 0, NONE
    step.first, step.end, step.edges, step.best, step.gain = 0, 1, 0, 0, 0
    store(chart.scores, 0, DEAD)
    for lane in range(lanes):
        chart.scores[0].lane[lane] = 0


@kernel(forceinline=True)
def view_key(q0: int, s0: int, s1: int, s2: int) -> np.uint64:
    return mix(mix(s0 | q0 << 50) ^ np.uint64(s1 | s2 << 50))


@kernel
def advance(chart: Chart, words: Words, step: int) -> bool:
    """Make step + 1 from `step`. False if the chart is full."""
    states, scores, edges, candidates = chart.states, chart.scores, chart.edges, chart.candidates
    now, then = chart.steps[step], chart.steps[step + 1]
    count, used = 0, now.edges
    last = step == 2 * words.n - 3
    for top in range(now.first, now.end):
        state = states[top]
        if used + 2 * len(candidates) > len(edges):
            count = len(candidates)
        # Try the shift, and then both reductions with each stack below.
        action, below, way = SHIFT, NONE, states[state.base].edge
        while count < len(candidates):
            new = candidates[count]
            if action == SHIFT:
                value = load(scores, 3 * top)
                allowed = state.q0 <= words.n
                new.q0, new.s0, new.s1 = state.q0 + 1, state.q0, state.s0
                new.s2, new.start, new.base = words.stand_in[part(state.s1, HEAD)], state.q0, NONE
            else:
                value = load(scores, 3 * top + action) + load(scores, 3 * below)
                allowed = action == RIGHT or part(state.s0, RIGHT_CHILD) == 0
                under = states[below]
                new.q0, new.s1, new.s2 = state.q0, under.s1, under.s2
                new.s0 = 0 if last else join(words, state.s1, state.s0, action)  # One goal state.
                new.start, new.base = under.start, under.base
            if allowed and any_above(value, _ALIVE):
                found = _find_or_add(chart, count)
                if found == count:
                    count += 1
                else:
                    value = maximum(value, load(chart.values, found))
                store(chart.values, found, value)
                edge = edges[used]
                edge.action, edge.top, edge.below = action, top, below
                edge.next, candidates[found].edge = candidates[found].edge, used
                used += 1
            if action == LEFT:
                action = RIGHT
            elif way != NONE:
                action, below, way = LEFT, edges[way].top, edges[way].next
            else:
                break
    if count == len(candidates) or now.end + count > len(states):
        for slot in range(len(chart.index)):
            chart.index[slot] = NONE
        return False
    then.first, then.edges = now.end, used
    _prune(chart, count, then)
    return True


@kernel(forceinline=True)
def _find_or_add(chart: Chart, count: int) -> int:
    """The candidate that equals the one just written at `count`; that one itself if it is new."""
    new, mask = chart.candidates[count], len(chart.index) - 1
    new.key = np.int64(view_key(new.q0, new.s0, new.s1, new.s2)) + new.start
    slot = new.key & mask
    while chart.index[slot] != NONE:
        if chart.candidates[chart.index[slot]].key == new.key:
            return chart.index[slot]
        slot = (slot + 1) & mask
    chart.index[slot], new.slot, new.edge = count, slot, NONE
    return count


@kernel
def _prune(chart: Chart, count: int, step: np.record) -> None:
    """Keep, as the states of `step`, each lane's best candidates."""
    ranks, values, scores = chart.ranks, chart.values, chart.scores
    beam = len(ranks) - 1
    for rank in range(beam + 1):
        store(ranks, rank, _ALIVE)
    for i in range(count):  # An insertion sort with no branches, in every lane at once.
        value = load(values, i)
        if any_above(value, load(ranks, beam)):
            for rank in range(min(i, beam) + 1):
                held = load(ranks, rank)
                store(ranks, rank, maximum(held, value))
                value = minimum(held, value)
    floor = maximum(load(ranks, beam - 1) - 1, _ALIVE)
    if any_above(load(ranks, beam), floor):
        _break_ties(chart, count)

    step.end, step.gain = step.first, ranks[0].lane[0]
    for i in range(count):
        candidate, value = chart.candidates[i], load(values, i)
        chart.index[candidate.slot] = NONE
        if any_above(value, floor):
            if candidate.base == NONE:
                candidate.base = step.end
                way = candidate.edge
                while way != NONE:
                    shift = 3 * chart.edges[way].top
                    store(scores, shift, load(scores, shift) - value)
                    way = chart.edges[way].next
            if values[i].lane[0] == step.gain:
                step.best = step.end
            chart.states[step.end] = candidate
            store(scores, 3 * step.end, if_above(value, floor, value - load(ranks, 0), DEAD))
            step.end += 1


@kernel
def _break_ties(chart: Chart, count: int) -> None:
    """Where too many candidates tie for the last places, push those with higher keys out."""
    ranks, values, candidates = chart.ranks, chart.values, chart.candidates
    beam = len(ranks) - 1
    for lane in range(len(ranks[0].lane)):
        tie = ranks[beam].lane[lane]
        if tie == _ALIVE or tie < ranks[beam - 1].lane[lane]:
            continue
        for i in range(count):
            if values[i].lane[lane] == tie:
                ahead = 0
                for other in range(count):
                    value = values[other].lane[lane]
                    ahead += value > tie or (
                        value == tie and candidates[other].key < candidates[i].key
                    )
                if ahead >= beam:
                    values[i].lane[lane] -= 1


@kernel(forceinline=True)
def edge_value(chart: Chart, index: int, lane: int) -> int:
    edge = chart.edges[index]
    value = chart.scores[3 * edge.top + edge.action].lane[lane]
    return value + (0 if edge.action == SHIFT else chart.scores[3 * edge.below].lane[lane])


@kernel(forceinline=True)
def _tie_key(chart: Chart, index: int) -> int:
    edge = chart.edges[index]
    below = 0 if edge.action == SHIFT else chart.states[edge.below].key
    return chart.states[edge.top].key + 3 * below + edge.action


@kernel(forceinline=True)
def best_edge(chart: Chart, state: int, lane: int) -> int:
    best = chart.states[state].edge
    other = chart.edges[best].next
    while other != NONE:
        lead = edge_value(chart, other, lane) - edge_value(chart, best, lane)
        if lead > 0 or (lead == 0 and _tie_key(chart, other) < _tie_key(chart, best)):
            best = other
        other = chart.edges[other].next
    return best


@kernel
def trace(
    chart: Chart, state: int, step: int, lane: int, stack: np.ndarray, actions: np.ndarray
) -> None:
    """Write the best actions that lead to `state`, which is in `step`."""
    depth = 0
    for before in range(step - 1, -1, -1):
        if chart.states[state].base == state and depth:
            # Undo a shift: the reduction that was undone earlier has chosen the stack below.
            depth -= 1
            actions[before], state = SHIFT, stack[depth]
        else:
            edge = chart.edges[best_edge(chart, state, lane)]
            actions[before], state = edge.action, edge.top
            stack[depth] = edge.below
            depth += edge.action != SHIFT
