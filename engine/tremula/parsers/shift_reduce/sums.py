"""The noisy scores of a step's states, from sums that many states share.

A group of templates reads only a few attributes of a state (see `groups`). So its weights are
summed once for all the states that agree in those, in this sentence or a later one.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.lists.noise import ODD, mix
from tremula.parsers.hints import either, prefetch
from tremula.parsers.shift_reduce.beams import ENTRIES, MOST_IN_STEP, TOP, Beams
from tremula.parsers.shift_reduce.features import (
    TEMPLATE_LIMIT,
    Features,
    Layout,
    fill_keys,
    new_layout,
    signing,
)
from tremula.parsers.shift_reduce.groups import MOST_GROUPS
from tremula.parsers.shift_reduce.lanes import BLOCK, equal, load, load_block, rows, store
from tremula.parsers.shift_reduce.noisy_weights import (
    AHEAD,
    BATCH,
    LONGEST_LINE,
    WIDTH,
    NoisyWeights,
    Samples,
    fetch,
    new_noisy_weights,
    shape,
)

_KEPT = 2**16  # Past so many rows, all the sums are forgotten before the next step.
_MOST_NEW = MOST_IN_STEP * MOST_GROUPS
_SLOT_BITS = 14

_SLOT = np.dtype([("tag", np.int64), ("row", np.int64)])
_NEW = np.dtype([("state", np.uint32), ("group", np.uint32)])
_TALLY = np.dtype(
    [
        ("rows", np.int64),  # How many are in use.
        ("era", np.int64),  # How often they have been forgotten. It is a part of each tag.
        ("carried", np.int64),  # Whether `carries` are in use.
    ]
)


class Sums(NamedTuple):
    rows: np.ndarray  # A sum is a line, like those of `NoisyWeights`.
    carries: np.ndarray  # What does not fit in those 16 bits, which is nearly always nothing.
    slots: np.ndarray  # A hash table of sums, in which a new one replaces an old.
    tally: np.ndarray  # One record.
    layout: Layout  # Of the groups' signatures.
    lines: np.ndarray  # (state of the step, group): the tag of its sum, and then its first row.
    new: np.ndarray  # The sums that the step lacks,
    keys: np.ndarray  # and the keys of their states' features.
    weights: NoisyWeights


def new_sums() -> Sums:
    size = _KEPT + LONGEST_LINE * _MOST_NEW
    return Sums(
        rows(size, WIDTH, np.int16),
        rows(size, WIDTH),
        np.zeros(2**_SLOT_BITS, _SLOT),
        np.zeros(1, _TALLY),
        new_layout(),
        np.empty((MOST_IN_STEP, MOST_GROUPS), np.int64),
        np.empty(_MOST_NEW + 1, _NEW),
        np.empty((MOST_IN_STEP, TEMPLATE_LIMIT), np.int32),
        new_noisy_weights(),
    )


@inner(forceinline=True)
def find_sums(
    features: Features, layout: Layout, states: np.ndarray, samples: Samples, sums: Sums
) -> int:
    """Fill `lines` for the states of a step. Returns how many sums are new, for `add_up`."""
    tally, groups = sums.tally[0], len(features.groups) - 1
    if tally.rows > _KEPT:
        tally.rows, tally.era, tally.carried = 0, tally.era + 1, False
    salt, halves = samples.name ^ np.int64(mix(tally.era)), sums.layout.keys
    for i in range(len(states)):
        fill_keys(signing(features), sums.layout, states[i])
        for group in range(groups):
            signature = (halves[2 * group] << 32) + halves[2 * group + 1]
            tag = sums.lines[i, group] = (signature ^ salt) * ODD
            prefetch(sums.slots, _slot(tag), 0)
    count, first, (_, stride, length) = 0, tally.rows, shape(samples)
    for i in range(len(states)):
        before = count
        for group in range(groups):
            tag, new = sums.lines[i, group], sums.new[np.uint32(count)]
            slot = sums.slots[_slot(tag)]
            is_new = slot.tag != tag
            row = either(is_new, first + length * count, slot.row)
            slot.tag, slot.row, sums.lines[i, group], new.state, new.group = tag, row, row, i, group
            count += is_new
            for action in range(3):
                prefetch(sums.rows, row, 2 * action * stride)
        if count > before:
            fill_keys(features, layout, states[i])
            for template in range(TEMPLATE_LIMIT):
                sums.keys[i, template] = layout.keys[template]
    return count


@inner(forceinline=True)
def _slot(tag: int) -> np.uint64:
    return np.uint64(tag) >> np.uint64(64 - _SLOT_BITS)


@inner(forceinline=True)
def add_up(features: Features, table: np.ndarray, samples: Samples, sums: Sums, count: int) -> None:
    """Work out the new sums, a batch at a time."""
    weights, groups, length = sums.weights, features.groups, shape(samples)[2]
    done = 0
    while done < count:
        end, size = done, int(np.int64(0))  # For a plain 0, numba would compile `fetch` twice.
        while end < count and size + TEMPLATE_LIMIT <= BATCH:
            new = sums.new[np.uint32(end)]
            for template in range(groups[new.group], groups[new.group + 1]):
                weights.keys[np.uint32(size)] = sums.keys[new.state, template]
                size += 1
            end += 1
        fetch(table, samples, weights, size)
        first = 0
        for i in range(done, end):
            group = sums.new[np.uint32(i)].group
            last = first + int(np.int64(groups[group + 1] - groups[group]))
            for piece in range(length):
                total = load(weights.rows, 0)
                for feature in range(first, last):
                    coming = weights.found[np.uint32(feature + AHEAD)] + piece
                    prefetch(weights.rows, coming, 0)
                    prefetch(weights.rows, coming, 64)
                    total += load(weights.rows, weights.found[np.uint32(feature)] + piece)
                _append(sums.rows, sums.carries, sums.tally[0], total)
            first = last
        done = end


@inner(forceinline=True)
def _append(lines: np.ndarray, carries: np.ndarray, tally: np.record, total: np.ndarray) -> None:
    row = tally.rows
    store(lines, row, total)
    if tally.carried or ~equal(total, load(lines, row)):
        for earlier in range(0 if tally.carried else row):
            store(carries, earlier, 0)
        store(carries, row, total - load(lines, row))
        tally.carried = True
    tally.rows = row + 1


@inner(forceinline=True)
def score(beams: Beams, sums: Sums, groups: int, stride: int, block: int, out: np.ndarray) -> None:
    """Write `Block.scores` for the states that are alive in a block."""
    entries, carried, lane = beams.entries[block], sums.tally[0].carried, BLOCK * block
    for entry in range(np.int64(beams.sizes[block])):
        i = entries[entry].owner
        shift = left = right = load(beams.prefixes, ENTRIES * block + entry)
        for group in range(groups):
            row = sums.lines[i, group]
            for action in range(3):  # For the blocks to come.
                prefetch(sums.rows, row, 2 * (lane + action * stride) + 80)
            shift += load_block(sums.rows, row, lane)
            left += load_block(sums.rows, row, lane + stride)
            right += load_block(sums.rows, row, lane + 2 * stride)
            if carried:
                shift += load_block(sums.carries, row, lane)
                left += load_block(sums.carries, row, lane + stride)
                right += load_block(sums.carries, row, lane + 2 * stride)
        store(out, i << TOP, shift)
        store(out, (i << TOP) + 1, left)
        store(out, (i << TOP) + 2, right)
