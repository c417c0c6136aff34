"""The search of `chart`, for many samples at once. Each gets the tree that its own search would.

The samples' beams hold mostly the same states. So a step lists the edges out of their union, and
finds which of them merge, just once. `blocks` then decides which survive in each sample, and the
survivors become the next step's states.

Whether an item is wanted is often a toss-up, which the processor cannot predict. So many loops here
have no branch: they write every item, and count only those that are wanted.
"""

from typing import Any, NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.base.limits import MAX_WORDS
from tremula.lists.noise import ODD, mix
from tremula.parsers.hints import either
from tremula.parsers.shift_reduce.fixed_arcs import allows
from tremula.parsers.shift_reduce.lanes import BLOCK, BLOCKS, LANES, rows, store
from tremula.parsers.shift_reduce.transitions import (
    BEAM,
    HEAD,
    LEFT,
    RIGHT,
    RIGHT_CHILD,
    SHIFT,
    STATE,
    Words,
    follow,
    is_last,
    join,
    key_of,
    part,
    start,
)

DEAD = -(2**29)
"""A state's score in the lanes whose beam lacks it."""

FIRST: Any = np.int64(1)
"""The first state. State 0 is scratch, and is what a shift has below it."""

ENTRIES, MOST_IN_STEP = BEAM * BLOCK, BEAM * LANES  # The most states of a block, and of all.
MOST_EDGES = MOST_IN_STEP * (2 * BEAM + 1) + 2
_MOST_STATES = 2**19
_SLOTS = 2**15

# A move is an edge in 31 bits: the action, its top's place in the step, and the state below.
TOP, BELOW = 2, 12
ACTION_MASK, SCORE_MASK = 2**TOP - 1, 2**BELOW - 1

_LINK = np.dtype(
    [
        ("alive", np.int64, (2,)),  # A bit for each lane whose beam holds the state.
        ("regrets", np.uint32, (BLOCKS,)),  # For each block, the row of `kept` for its shift.
        ("origin", np.uint32),  # As in `STATE`.
        ("first", np.uint32),  # The stacks below it are `ways[first:end]`.
        ("end", np.uint32),
        ("tops", np.uint32),  # The first state of the step before.
        ("move", np.uint32),  # A move into it. Where that is not the best in all of a block,
        ("choices", np.uint32, (BLOCKS,)),  # a row of `kept` has each lane's.
        ("heads", np.uint16, (2,)),  # Of s0 and s1.
    ]
)
_WAY = np.dtype([("alive", np.int64, (2,)), ("state", np.uint32), ("origin", np.uint32)])
_EDGE = np.dtype(
    {
        # `blocks` is the same bits as `alive`. Edges of one `key` have one candidate as `target`.
        "names": ["alive", "blocks", "key", "move", "target"],
        "formats": ["2i8", f"{BLOCKS}u2", "i8", "u4", "u4"],
        "offsets": [0, 0, 16, 24, 28],
    }
)
CANDIDATE = np.dtype([("key", np.int64), ("move", np.uint32), ("state", np.uint32)])
_ENTRY = np.dtype(
    [
        ("owner", np.uint32),  # A candidate, and after `settle` its state's place in the step.
        ("alive", np.uint32),
        ("choice", np.uint32),
    ]
)


class Beams(NamedTuple):
    """Only the pages that get used take memory. Scores and regrets are as in `chart.Chart`."""

    states: np.ndarray
    links: np.ndarray  # By state.
    ways: np.ndarray  # The states again, sorted by where their shifts led.
    kept: np.ndarray  # The vectors that outlast their step. Row 0 is a regret of zero.
    edges: np.ndarray  # Out of this step. Edge i is the shift of its state i.
    candidates: np.ndarray  # The states of the next step, before pruning. They count from 1.
    slots: np.ndarray  # A hash table that finds a candidate by its key.
    entries: np.ndarray  # (block, entry): the step's states that are alive in a block,
    sizes: np.ndarray  # how many those are,
    prefixes: np.ndarray  # and their scores, with `ENTRIES` rows to a block.
    pending: np.ndarray  # Scratch for `trace`.


def new_beams() -> Beams:
    return Beams(
        np.empty(_MOST_STATES, STATE),
        np.empty(_MOST_STATES, _LINK),
        np.empty(_MOST_STATES, _WAY),
        rows(2 * _MOST_STATES, BLOCK),
        np.empty(MOST_EDGES, _EDGE),
        np.empty(MOST_EDGES, CANDIDATE),
        np.empty(_SLOTS, np.uint16),
        np.empty((BLOCKS, ENTRIES), _ENTRY),
        np.empty(BLOCKS, np.uint32),
        rows(BLOCKS * ENTRIES, BLOCK),
        np.empty((MAX_WORDS + 1, LANES), np.uint32),
    )


def most_lanes(words: int) -> int:
    """How many samples fit, even if they share nothing."""
    return _MOST_STATES // (2 * words * BEAM) // BLOCK * BLOCK


@inner
def begin(beams: Beams, lanes: int) -> None:
    link, none = beams.links[FIRST], beams.links[0]
    start(beams.states[FIRST])
    link.origin, link.move, link.alive[0], link.alive[1] = FIRST, SHIFT, 0, 0
    link.first = link.end = none.first = none.end = link.heads[1] = 0
    link.heads[0] = 1
    store(beams.kept, 0, 0)
    for block in range(BLOCKS):
        none.regrets[block], beams.entries[block, 0].owner, beams.sizes[block] = 0, 0, 1
        store(beams.prefixes, ENTRIES * block, DEAD)
    for lane in range(lanes):
        beams.prefixes[ENTRIES * (lane // BLOCK)].lane[lane % BLOCK] = 0
        link.alive[lane >> 6] |= 1 << (lane & 63)


@inner
def expand(beams: Beams, words: Words, rules: np.ndarray, first: int, end: int) -> int:
    """List the edges out of the states `first:end`, within the `rules`. Returns how many."""
    states, links, edges = beams.states[first:end], beams.links[first:end], beams.edges
    count, new = len(states), beams.states[0]
    new.waiting = new.rooted = 0
    for i in range(len(states)):
        state, link, shift = states[i], links[i], edges[i]
        may_shift, may_left, may_right = state.q0 <= words.n, part(state.s0, RIGHT_CHILD) == 0, True
        if len(rules):
            may_shift = may_shift and allows(rules, state, SHIFT, new)
            may_left &= allows(rules, state, LEFT, new)
            may_right = allows(rules, state, RIGHT, new)
        low, high = link.alive[0], link.alive[1]
        # A subtree takes 42 bits. A shift that is barred is alive in no lane, and has key 0.
        view = state.s0 | words.stand_in[part(state.s1, HEAD)] << 42 | state.q0 << 52
        shift.key = may_shift * (np.int64(mix(view)) + new.waiting + (new.rooted << 10))
        shift.alive[0], shift.alive[1], shift.move = may_shift * low, may_shift * high, i << TOP
        goes_on = not is_last(words, state)
        left = LEFT, goes_on * join(words, state.s1, state.s0, LEFT), may_left
        right = RIGHT, goes_on * join(words, state.s1, state.s0, RIGHT), may_right
        for way in range(link.first, link.end):
            below = beams.ways[way]
            both = low & below.alive[0], high & below.alive[1]
            for action, joined, allowed in (left, right):
                edge = edges[np.uint32(count)]
                edge.alive[0], edge.alive[1] = both
                edge.key = joined | below.origin << 42
                edge.move = action | i << TOP | below.state << BELOW
                count += allowed & (both[0] | both[1] != 0)
    return count


@inner
def merge(beams: Beams, edges: int) -> None:
    """Give each edge its target, which is one candidate for all that have the same key."""
    candidates, slots = beams.candidates, beams.slots
    size = 256
    while size < min(16 * edges, _SLOTS):
        size *= 2
    for slot in range(size):
        slots[slot] = 0
    count = 1
    for i in range(edges):
        edge = beams.edges[i]
        key = candidates[0].key = edge.key  # So a free slot ends the search, as a match does.
        place = np.uint32(key * ODD >> 49 & size - 1)
        while candidates[slots[place]].key != key:
            place = np.uint32(place + 1 & size - 1)
        new, is_new = candidates[np.uint32(count)], slots[place] == 0
        new.key, new.move, new.state = key, edge.move, 0
        slots[place] = edge.target = either(is_new, count, slots[place])
        count += is_new


@inner(forceinline=True)
def make(beams: Beams, words: Words, rules: np.ndarray, first: int, move: int, state: int) -> None:
    """Write the `state` that a move leads to, out of the step that starts at `first`."""
    top = beams.states[np.uint32(first + ((move & SCORE_MASK) >> TOP))]
    action, new = np.int64(move & ACTION_MASK), beams.states[np.uint32(state)]
    follow(words, top, action, beams.states[move >> BELOW], new)
    if len(rules) and action == SHIFT:
        allows(rules, top, action, new)
    new.key = key_of(new)


@inner
def settle(beams: Beams, words: Words, rules: np.ndarray, first: int, end: int, blocks: int) -> int:
    """Make states, from `end` on, of the candidates that have entries. Returns where they end."""
    links, candidates, used = beams.links, beams.candidates, end
    for block in range(blocks):
        for i in range(beams.sizes[block]):
            entry = beams.entries[block, i]
            candidate = candidates[entry.owner]
            if candidate.state == 0:
                make(beams, words, rules, first, candidate.move, used)
                state, link = beams.states[np.uint32(used)], links[np.uint32(used)]
                below = links[candidate.move >> BELOW]
                link.alive[0], link.alive[1], link.tops, link.move = 0, 0, first, candidate.move
                link.origin = either(candidate.move & ACTION_MASK == SHIFT, used, below.origin)
                link.first, link.end = below.first, below.end
                link.heads[0], link.heads[1] = part(state.s0, HEAD), part(state.s1, HEAD)
                candidate.state = used
                used += 1
            entry.owner, link = candidate.state - end, links[candidate.state]
            link.choices[block] = entry.choice
            link.alive[block >> 2] |= np.int64(entry.alive) << BLOCK * (block & 3)
    return used


@inner
def pave(beams: Beams, first: int, end: int, used: int) -> None:
    """Give their ways to the new states `end:used` that shifts made, by a counting sort."""
    links, candidates, edges = beams.links, beams.candidates, beams.edges
    for i in range(end - first):
        links[candidates[edges[i].target].state].end += 1
    way, links[0].end = first + links[0].end, first  # The shifts that were pruned come first.
    for state in range(end, used):
        link = links[np.uint32(state)]
        is_origin, count = link.origin == state, link.end
        link.first, link.end = either(is_origin, way, link.first), either(is_origin, way, count)
        way += is_origin * count
    for i in range(end - first):
        origin, link = links[candidates[edges[i].target].state], links[np.uint32(first + i)]
        new = beams.ways[origin.end]
        new.alive[0], new.alive[1] = link.alive[0], link.alive[1]
        new.state, new.origin = first + i, link.origin
        origin.end += 1
    links[0].end = 0


@inner
def trace(beams: Beams, goal: int, heads: np.ndarray) -> None:
    """Write each lane's tree. A reduction joins the subtrees of two states, which wait their turn.

    The lanes go in step, so that their misses of memory overlap.
    """
    links, pending = beams.links, beams.pending
    lanes, words = heads.shape
    for lane in range(lanes):
        pending[0, lane], pending[words, lane] = goal, 1  # The last row counts the others.
        for word in range(words):
            heads[lane, word] = 0
    for i in range(words - 1):
        for lane in range(lanes):
            link = links[pending[i, lane]]
            choice = link.choices[lane // BLOCK]
            move = either(choice != 0, beams.kept[choice].lane[lane % BLOCK], link.move)
            top, below = (
                np.uint32(link.tops + ((move & SCORE_MASK) >> TOP)),
                np.uint32(move >> BELOW),
            )
            pair, is_left = links[top].heads, move & ACTION_MASK == LEFT
            heads[lane, np.uint32(pair[np.uint8(is_left)] - 1)] = pair[np.uint8(not is_left)]
            for state in (top, below):
                pending[pending[words, lane], lane] = state
                pending[words, lane] += links[state].move & ACTION_MASK != SHIFT
