"""The search under noise, for up to `LANES` samples at once."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.parsers.shift_reduce.beams import (
    FIRST,
    Beams,
    begin,
    expand,
    merge,
    new_beams,
    pave,
    settle,
    trace,
)
from tremula.parsers.shift_reduce.blocks import Block, new_block, prune, weigh
from tremula.parsers.shift_reduce.features import Features, Layout, lay_out, new_layout, signing
from tremula.parsers.shift_reduce.noisy_weights import Samples, shape
from tremula.parsers.shift_reduce.sums import Sums, add_up, find_sums, new_sums, score


class Room(NamedTuple):
    beams: Beams
    block: Block
    sums: Sums
    layout: Layout


def new_room() -> Room:
    return Room(new_beams(), new_block(), new_sums(), new_layout())


@kernel
def sample(
    features: Features,
    table: np.ndarray,
    values: np.ndarray,
    rules: np.ndarray,
    samples: Samples,
    room: Room,
    heads: np.ndarray,
) -> int:
    """Write a tree into each row of `heads`. Returns the goal, which is the last state."""
    beams, block, sums, layout = room
    words, (blocks, stride, _) = lay_out(features, values, layout), shape(samples)
    lay_out(signing(features), values, sums.layout)
    begin(beams, samples.lanes)
    first, end, kept = FIRST, FIRST + 1, np.int64(1)
    for _ in range(2 * words.n - 2):
        new = find_sums(features, layout, beams.states[first:end], samples, sums)
        add_up(features, table, samples, sums, new)
        edges = expand(beams, words, rules, first, end)
        merge(beams, edges)
        for number in range(blocks):
            score(beams, sums, len(features.groups) - 1, stride, number, block.scores)
            candidates = weigh(beams, block, number, first, edges)
            kept = prune(beams, block, words, rules, number, first, candidates, kept)
        used = settle(beams, words, rules, first, end, blocks)
        pave(beams, first, end, used)
        first, end = end, used
    trace(beams, first, heads)
    return first
