"""Each feature's weights under noise, as vectors over the samples, drawn when first needed."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.lists.noise import ODD, gaussian, stream
from tremula.parsers.shift_reduce.features import TEMPLATE_LIMIT
from tremula.parsers.shift_reduce.lanes import BLOCK, LANES, rows
from tremula.parsers.shift_reduce.weights import KEY, MAX_WEIGHT, UNIT, find

BATCH = 2**12
"""The most features that `fetch` takes at once."""

AHEAD = 24
"""How many features ahead of the additions their lines are prefetched."""

WIDTH = 64
"""A line holds each sample's number for the first action, then the second, then the third. It is
cut into rows of this width, wherever the cuts fall."""

LONGEST_LINE = 3 * LANES // WIDTH

_ROW_BITS, _SLOT_BITS = 19, 19
_LIMIT = np.int32(MAX_WEIGHT)


class Samples(NamedTuple):
    """The noise of `lanes` samples, from number `first` on."""

    multiplicative: bool
    sigmas: np.ndarray  # By template.
    seed: int
    first: int
    lanes: int
    name: int  # A hash of the model and the noise, so that the cache never confuses two.


@inner(forceinline=True)
def shape(samples: Samples) -> tuple[int, int, int]:
    """The blocks of samples, how far apart a line has its actions, and the rows in a line."""
    blocks, stride = (samples.lanes + BLOCK - 1) // BLOCK, samples.lanes + 7 & -8
    return blocks, stride, (2 * stride + BLOCK * blocks + WIDTH - 1) // WIDTH


class NoisyWeights(NamedTuple):
    """A cache that lasts from one sentence to the next, which mostly needs the same features.

    A line holds one feature's noisy weights. Lines are handed out in order, so that a single
    sentence touches few pages of memory. When they run out, the whole cache is emptied.
    """

    rows: np.ndarray  # The first line is zeros, for the features that the model lacks.
    numbers: np.ndarray  # The same memory, one number at a time.
    slots: np.ndarray  # A hash table: a feature's hash in the high bits, and its row in the low.
    used: np.ndarray  # One number: how many rows are in use.
    keys: np.ndarray  # The features to `fetch`,
    found: np.ndarray  # and the first row of each.
    held: np.ndarray  # Scratch: what their slots hold,
    missing: np.ndarray  # and the places in `keys` that the cache lacks.


def new_noisy_weights() -> NoisyWeights:
    noisy = rows(2**_ROW_BITS, WIDTH, np.int16)
    noisy["lane"][:LONGEST_LINE] = 0
    return NoisyWeights(
        noisy,
        noisy.view(np.int16),
        np.zeros(2**_SLOT_BITS, np.int64),
        np.full(1, LONGEST_LINE),
        np.empty(BATCH, np.int32),
        np.zeros(BATCH + AHEAD, np.uint32),
        np.empty(BATCH, np.int64),
        np.empty(BATCH, np.uint32),
    )


@inner
def fetch(table: np.ndarray, samples: Samples, cache: NoisyWeights, count: int) -> None:
    """Find the lines of the first `count` keys.

    It goes over them in short loops with no branches, in which the misses of memory overlap.
    """
    _, _, slots, used, keys, found, held, missing = cache
    if used[0] + LONGEST_LINE * count > len(cache.rows):
        used[0] = LONGEST_LINE
        for i in range(len(slots)):
            slots[i] = 0
    for i in range(count):
        found[i] = _hash(samples, keys[i])[0]
    for i in range(count):
        held[i] = slots[found[i]]
    misses = 0
    for i in range(count):
        row = found[i] = held[i] ^ _hash(samples, keys[i])[1]
        missing[np.uint32(misses)] = i
        misses += row >> _ROW_BITS != 0
    for i in range(misses):
        found[missing[i]] = find(table, keys[missing[i]])
    for i in range(misses):
        slot, tag = _hash(samples, keys[missing[i]])
        if (slots[slot] ^ tag) >> _ROW_BITS:  # It may have come up twice.
            slots[slot] = tag | _draw(table[found[missing[i]]], samples, cache)
        found[missing[i]] = slots[slot] ^ tag


@inner(forceinline=True)
def _hash(samples: Samples, key: int) -> tuple[np.uint64, int]:
    mixed = (samples.name ^ key) * ODD
    return np.uint64(mixed) >> np.uint64(64 - _SLOT_BITS), mixed << _ROW_BITS


@inner(forceinline=True)
def _draw(feature: np.record, samples: Samples, cache: NoisyWeights) -> int:
    """A new line of a feature's noisy weights. A weight that training never touched stays 0."""
    key, row = feature.lane[KEY], cache.used[0]
    if key == 0:
        return 0
    blocks, stride, length = shape(samples)
    cache.used[0] += length
    sigma = samples.sigmas[(key & (TEMPLATE_LIMIT - 1)) - 1]
    for action in range(3):
        weight, noisy = feature.lane[action], cache.numbers[WIDTH * row + stride * action :]
        if weight == 0:
            for lane in range(BLOCK * blocks):
                noisy[lane] = 0
            continue
        spread = sigma * np.float32(weight if samples.multiplicative else UNIT)
        draws = stream(samples.seed, weight_id(key, action))
        for lane in range(BLOCK * blocks):  # Whole vectors only.
            change = np.int32(np.rint(spread * gaussian(draws, samples.first + lane)))
            noisy[lane] = min(max(np.int32(weight + change), np.int32(-_LIMIT)), _LIMIT)
    return row


@inner(forceinline=True)
def weight_id(key: int, action: int) -> int:
    """The number from which a weight's noise is drawn, wherever it lies in the table."""
    return 3 * key + action
