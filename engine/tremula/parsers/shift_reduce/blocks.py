"""Which of a step's candidates survive, for one block of samples at a time.

A score is a vector with a lane for each sample of the block, and only the edges that are alive in
the block are looked at. Every choice is made lane by lane, and ties go by the states' keys, so no
lane depends on another.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.parsers.hints import either
from tremula.parsers.shift_reduce.beams import (
    ACTION_MASK,
    BELOW,
    CANDIDATE,
    DEAD,
    ENTRIES,
    MOST_EDGES,
    MOST_IN_STEP,
    SCORE_MASK,
    TOP,
    Beams,
    make,
)
from tremula.parsers.shift_reduce.lanes import (
    BLOCK,
    above,
    equal,
    if_above,
    load,
    maximum,
    ranked,
    rows,
    store,
)
from tremula.parsers.shift_reduce.transitions import BEAM, SHIFT, Words

_ALIVE = DEAD // 2  # A dead score stays below this when an action's score is added.


class Block(NamedTuple):
    scores: np.ndarray  # Row 4i + action is the score of the step's state i after that action.
    values: np.ndarray  # Each candidate's score. Row 0 is DEAD.
    winners: np.ndarray  # The move that gave that score.
    listed: np.ndarray  # The edges that are alive, then their candidates, then the survivors.
    is_listed: np.ndarray  # By candidate.
    tied: np.ndarray  # Scratch for `_break_tie`.


def new_block() -> Block:
    values = rows(MOST_EDGES, BLOCK)
    values["lane"][0] = DEAD
    return Block(
        rows(MOST_IN_STEP << TOP, BLOCK),
        values,
        rows(MOST_EDGES, BLOCK),
        np.empty(MOST_EDGES, np.uint32),
        np.zeros(MOST_EDGES, np.bool_),
        np.empty(MOST_EDGES, CANDIDATE),
    )


@inner(forceinline=True)
def weigh(beams: Beams, block: Block, number: int, first: int, edges: int) -> int:
    """From `scores`, find the values of the candidates. Returns how many it has listed."""
    scores, values, winners, listed, is_listed, _ = block
    alive = count = np.uint64(0)
    for i in range(edges):
        listed[alive] = i
        alive += np.uint64(beams.edges[i].blocks[np.uint32(number)] != 0)
    for place in range(alive):
        move, target = beams.edges[listed[place]].move, beams.edges[listed[place]].target
        regret = load(beams.kept, beams.links[move >> BELOW].regrets[np.uint32(number)])
        value, is_new = load(scores, move & SCORE_MASK) + regret, not is_listed[target]
        best = load(values, either(is_new, 0, target))
        store(winners, target, if_above(value, best, move, load(winners, target)))
        store(values, target, maximum(value, best))
        tied = equal(value, maximum(best, _ALIVE))
        if tied:
            _choose_moves(beams.states, first, np.int64(move), winners[target].lane, tied)
        listed[count], is_listed[target] = target, True
        count += np.uint64(is_new)
    return int(np.int64(count))


@inner
def _choose_moves(states: np.ndarray, first: int, move: int, held: np.ndarray, tied: int) -> None:
    """In the `tied` lanes, a move takes the place of the one `held` if its key is lower."""
    key = _tie_key(states, first, move)
    for lane in range(BLOCK):
        if tied >> lane & 1 and key < _tie_key(states, first, np.int64(held[lane])):
            held[lane] = move


@inner(forceinline=True)
def _tie_key(states: np.ndarray, first: int, move: int) -> int:
    top, below = states[first + ((move & SCORE_MASK) >> TOP)], states[move >> BELOW]
    return top.key + 3 * below.key + (move & ACTION_MASK)


@inner(forceinline=True)
def prune(
    beams: Beams,
    block: Block,
    words: Words,
    rules: np.ndarray,
    number: int,
    first: int,
    count: int,
    kept: int,
) -> int:
    """Make entries of each lane's best candidates. Returns how many rows are `kept` after that."""
    scores, values, winners, listed, is_listed, _ = block
    low = load(beams.kept, 0) + _ALIVE
    ranks = low, low, low, low, low, low, low, low, low  # One more than the beam, in registers.
    for i in range(count):
        ranks = ranked(ranks, load(values, listed[i]))
        is_listed[listed[i]] = False
    floor = maximum(ranks[BEAM - 1] - 1, low)
    crowded = above(ranks[BEAM], floor)
    if crowded:
        store(winners, 0, ranks[BEAM])
        _break_ties(beams, block, words, rules, first, count, crowded)

    entries = beams.entries[number]
    for i in range(beams.sizes[number]):
        top = entries[i].owner
        score, value = load(scores, top << TOP), load(values, beams.edges[top].target)
        store(beams.kept, kept, score - value)
        regrets = above(value, floor) & ~equal(score, value) != 0
        beams.links[np.uint32(first + top)].regrets[np.uint32(number)] = regrets * kept
        kept += regrets

    survivors = np.uint64(0)
    for i in range(count):
        candidate = listed[survivors] = listed[i]
        survivors += np.uint64(above(load(values, candidate), floor) != 0)
    beams.sizes[number] = survivors
    for place in range(survivors):
        candidate, entry = listed[place], entries[place]
        value, moves = load(values, candidate), load(winners, candidate)
        prefix = if_above(value, floor, value - ranks[0], DEAD)
        store(beams.prefixes, ENTRIES * number + np.int64(place), prefix)
        store(beams.kept, kept, moves)
        alive, move = above(value, floor), beams.candidates[candidate].move
        differs = (alive & ~equal(moves, move) != 0) & (move & ACTION_MASK != SHIFT)
        entry.owner, entry.alive, entry.choice = candidate, alive, differs * kept
        kept += differs
    return kept


@inner
def _break_ties(
    beams: Beams, block: Block, words: Words, rules: np.ndarray, first: int, count: int, lanes: int
) -> None:
    """In these `lanes` too many tie for the last places. Push those with higher keys out.

    Row 0 of `winners` has the value that they tie at.
    """
    _, values, winners, listed, _, tied = block
    for lane in range(BLOCK):
        if not lanes >> lane & 1:
            continue
        places, ties, tie = BEAM, 0, winners[0].lane[lane]
        for i in range(count):
            places -= values[listed[i]].lane[lane] > tie
            tied[np.uint32(ties)].state = listed[i]
            ties += values[listed[i]].lane[lane] == tie
        for i in range(ties):
            make(beams, words, rules, first, beams.candidates[tied[i].state].move, np.int64(0))
            tied[i].key = beams.states[0].key
        for i in range(ties):
            ahead = 0
            for other in range(ties):
                ahead += tied[other].key < tied[i].key
            values[tied[i].state].lane[lane] -= ahead >= places
