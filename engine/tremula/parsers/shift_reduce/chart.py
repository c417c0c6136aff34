"""Beam search with dynamic programming over a graph-structured stack (Huang and Sagae 2010).

States that no later feature can tell apart are merged. A merged state keeps every edge into it,
so the chart is a forest, and a reduction can continue any stack that lies below.

Each score is a vector with a lane for each sample. The chart holds the union of the samples'
beams; a state is DEAD in the lanes whose beam lacks it. Every choice is made lane by lane, and
ties go by the states' keys, so no lane depends on another. With one lane this is the plain parser.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.base.limits import MAX_WORDS
from tremula.lists.noise import mix
from tremula.parsers.shift_reduce.fixed_arcs import allows
from tremula.parsers.shift_reduce.lanes import above, if_above, load, maximum, minimum, rows, store
from tremula.parsers.shift_reduce.transitions import (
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
        ("regret", np.int32),  # In a shift, its row of `Chart.kept`.
        ("value", np.int32),  # Its prefix score in the first lane.
    ]
)
_STEP = np.dtype(
    [
        ("first", np.int64),  # The step's states are `Chart.states[first:end]`.
        ("end", np.int64),
        ("edges", np.int64),  # How many edges are in use at the end of the step.
        ("kept", np.int64),  # How many rows of `Chart.kept` are in use then.
        ("best", np.int64),  # The step's best state in the first lane.
        ("gain", np.int64),  # How far that state is above the best of the step before.
    ]
)


class Chart(NamedTuple):
    """A state's score is the sum over all actions so far, less the best such sum of its step.

    When several shifts lead into one state, each has a regret: how far it fell below the best of
    them. A reduction that continues the stack below a shift adds that shift's regret. This takes
    the place of Huang and Sagae's inside scores, and only merged states need a vector once their
    step is over. So the vectors in use stay within the processor's cache.
    """

    states: np.ndarray
    edges: np.ndarray
    steps: np.ndarray
    kept: np.ndarray  # The regrets and best edges of merged states. Row 0 is a regret of zero.
    scores: np.ndarray  # Row 3i + action is the score of this step's state i after that action.
    candidates: np.ndarray  # The states of the next step, before pruning.
    values: np.ndarray  # Each candidate's score.
    winners: np.ndarray  # The best edge into each candidate that has more than one.
    slots: np.ndarray  # A hash table that finds a candidate by its key.
    ranks: np.ndarray  # The `beam + 1` highest values, in order.


def new_chart(beam: int, lanes: int) -> Chart:
    """Room for any sentence at beam 8 in one lane. Only the pages that get used take memory."""
    states = 2 * MAX_WORDS * max(beam, lanes)
    candidates = 1 << min(beam * lanes * (2 * beam + 1), 2**13).bit_length()
    return Chart(
        np.empty(states, STATE),
        np.empty(18 * states, _EDGE),
        np.empty(2 * MAX_WORDS, _STEP),
        rows(2 * 2 * MAX_WORDS * max(beam + 1, 32), lanes),
        rows(3 * beam * lanes, lanes),
        np.empty(candidates, STATE),
        rows(candidates, lanes),
        rows(candidates, lanes),
        np.full(2 * candidates, NONE, np.int16),
        rows(beam + 1, lanes),
    )


@kernel
def begin(chart: Chart, lanes: int) -> None:
    """Start with the first word on the stack, alive in the first `lanes` lanes.

    Before each `advance`, the caller fills `scores` from the step's states and their `values`.
    """
    state, step = chart.states[0], chart.steps[0]
    state.q0, state.s0, state.s1, state.s2 = 2, 1, 0, 0
    state.key, state.start, state.base, state.edge, state.choice = 0, 1, 0, NONE, NONE
    step.first, step.end, step.edges, step.kept, step.best, step.gain = 0, 1, 0, 1, 0, 0
    state.mark, state.waiting, state.rooted = -1, 0, 0
    store(chart.kept, 0, 0)
    store(chart.values, 0, DEAD)
    for lane in range(lanes):
        chart.values[0].lane[lane] = 0


@kernel(forceinline=True)
def view_key(q0: int, s0: int, s1: int, s2: int) -> np.uint64:
    return mix(mix(s0 | q0 << 50) ^ np.uint64(s1 | s2 << 50))


@kernel
def advance(chart: Chart, words: Words, rules: np.ndarray, step: int) -> bool:
    """Make step + 1 from `step`, within the `rules` of `fixed_arcs`. False if the chart is full."""
    states, scores, edges, candidates = chart.states, chart.scores, chart.edges, chart.candidates
    now, then, kept = chart.steps[step], chart.steps[step + 1], chart.kept
    count, used = 0, now.edges
    last = step == 2 * words.n - 3
    for top in range(now.first, now.end):
        state, row = states[top], 3 * (top - now.first)
        # Try the shift, and then both reductions with each stack below.
        action, way = SHIFT, states[state.base].edge
        while count < len(candidates) and used < len(edges):
            new, edge = candidates[count], edges[used]
            if action == SHIFT:
                allowed, regret = state.q0 <= words.n, 0
                new.q0, new.s0, new.s1 = state.q0 + 1, state.q0, state.s0
                new.s2, new.start, new.base = words.stand_in[part(state.s1, HEAD)], state.q0, NONE
                edge.below = edge.regret = new.waiting = new.rooted = 0
            else:
                edge.below, regret = edges[way].top, edges[way].regret
                below = states[edge.below]
                allowed = action == RIGHT or part(state.s0, RIGHT_CHILD) == 0
                allowed &= state.mark & below.mark != 0  # Most pairs are alive in no one lane.
                new.q0, new.s1, new.s2 = state.q0, below.s1, below.s2
                # After the last action all states look alike, so they merge into one goal.
                new.s0 = 0 if last else join(words, state.s1, state.s0, action)
                new.start, new.base = below.start, below.base
                new.waiting, new.rooted = below.waiting, below.rooted
            if allowed and (len(rules) == 0 or allows(rules, state, action, new)):
                value = load(scores, row + action) + load(kept, regret)
                if above(value, _ALIVE):
                    store(chart.values, count, value)
                    edge.action, edge.top, edge.value = action, top, chart.values[count].lane[0]
                    found = _find_or_add(chart, count)
                    edge.next, candidates[found].edge = candidates[found].edge, used
                    used += 1
                    if found == count:
                        count += 1
                    else:
                        _merge(chart, count, found)
            if action == RIGHT:
                way = edges[way].next
            if way == NONE:
                break
            action = RIGHT if action == LEFT else LEFT
    then.first, then.edges, then.kept = now.end, used, now.kept
    if (
        count == len(candidates)
        or used == len(edges)
        or now.end + count > len(states)
        or now.kept + count + now.end - now.first > len(kept)
    ):
        for slot in range(len(chart.slots)):
            chart.slots[slot] = NONE
        return False
    _prune(chart, count, now.first, then)
    return True


@kernel
def _merge(chart: Chart, new: int, old: int) -> None:
    """Give `old` the value of `new` in each lane where that is better. Its edge is `old`'s now."""
    values, winners, candidate = chart.values, chart.winners, chart.candidates[old]
    edge = candidate.edge
    if candidate.choice == NONE:
        candidate.choice = 0
        store(winners, old, chart.edges[edge].next)
    value, held = load(values, new), load(values, old)
    store(winners, old, if_above(value, held, edge, load(winners, old)))
    if above(if_above(held, value, DEAD, if_above(value, held, DEAD, value)), _ALIVE):
        for lane in range(len(values[0].lane)):
            tied = values[new].lane[lane] == values[old].lane[lane]
            if tied and _tie_key(chart, edge) < _tie_key(chart, winners[old].lane[lane]):
                winners[old].lane[lane] = edge
    store(values, old, maximum(value, held))


@kernel(forceinline=True)
def _tie_key(chart: Chart, index: int) -> int:
    edge = chart.edges[index]
    return chart.states[edge.top].key + 3 * chart.states[edge.below].key + edge.action


@kernel(forceinline=True)
def _find_or_add(chart: Chart, count: int) -> int:
    """The candidate that equals the one just written at `count`; that one itself if it is new."""
    new, mask = chart.candidates[count], len(chart.slots) - 1
    stack = new.start + (new.waiting << 10) + (new.rooted << 20)
    new.key = np.int64(view_key(new.q0, new.s0, new.s1, new.s2)) + stack
    slot = new.key & mask
    while chart.slots[slot] != NONE:
        if chart.candidates[chart.slots[slot]].key == new.key:
            return chart.slots[slot]
        slot = (slot + 1) & mask
    chart.slots[slot], new.mark, new.edge, new.choice = count, slot, NONE, NONE
    return count


@kernel
def _prune(chart: Chart, count: int, previous: int, step: np.record) -> None:
    """Keep, as the states of `step`, each lane's best candidates.

    `previous` is the first state of the step before.
    """
    ranks, values, kept = chart.ranks, chart.values, chart.kept
    beam = len(ranks) - 1
    for rank in range(beam + 1):
        store(ranks, rank, _ALIVE)
    for i in range(count):  # An insertion sort with no branches, in every lane at once.
        value = load(values, i)
        if above(value, load(ranks, beam)):
            for rank in range(min(i, beam) + 1):
                held = load(ranks, rank)
                store(ranks, rank, maximum(held, value))
                value = minimum(held, value)
    floor = maximum(load(ranks, beam - 1) - 1, _ALIVE)
    if above(load(ranks, beam), floor):
        _break_ties(chart, count)

    step.end, step.gain = step.first, ranks[0].lane[0]
    for i in range(count):
        candidate, value = chart.candidates[i], load(values, i)
        chart.slots[candidate.mark] = NONE
        candidate.mark = above(value, floor)
        if candidate.mark:
            if candidate.choice != NONE:
                store(kept, step.kept, load(chart.winners, i))
                candidate.choice = step.kept
                step.kept += 1
                way = candidate.edge if candidate.base == NONE else NONE
                while way != NONE:
                    shift = chart.edges[way]
                    store(kept, step.kept, load(chart.scores, 3 * (shift.top - previous)) - value)
                    shift.regret, way = step.kept, shift.next
                    step.kept += 1
            if candidate.base == NONE:
                candidate.base = step.end
            if values[i].lane[0] == step.gain:
                step.best = step.end
            chart.states[step.end] = candidate
            value = if_above(value, floor, value - load(ranks, 0), DEAD)
            store(values, step.end - step.first, value)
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
def best_edge(chart: Chart, state: int, lane: int) -> int:
    choice = chart.states[state].choice
    return chart.states[state].edge if choice == NONE else chart.kept[choice].lane[lane]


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
