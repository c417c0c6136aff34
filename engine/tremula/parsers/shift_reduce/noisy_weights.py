"""Each feature's weights under noise, as vectors over the samples, drawn when first needed."""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.lists.noise import gaussian, stream
from tremula.parsers.shift_reduce.features import TEMPLATE_LIMIT
from tremula.parsers.shift_reduce.lanes import load, rows, store
from tremula.parsers.shift_reduce.weights import KEY, MAX_WEIGHT, UNIT, find

_LINES = 2**15
_SLOTS = 2**17
_LINE_BITS = 16
_LINE_MASK = 2**_LINE_BITS - 1
_ABSENT = 0  # The line of a feature that the model lacks.
_LIMIT = np.int32(MAX_WEIGHT)


class Samples(NamedTuple):
    """The noise of `lanes` samples, from number `first` on."""

    multiplicative: bool
    sigmas: np.ndarray  # By template.
    seed: int
    first: int
    lanes: int
    name: int  # A hash of the model and the noise, so that the cache never confuses two.


class NoisyWeights(NamedTuple):
    """A cache that lasts from one sentence to the next, which mostly needs the same features.

    A line holds one feature's noisy weights. Lines are handed out in order, so that a single
    sentence touches few pages of memory. When they run out, the whole cache is emptied.
    """

    lines: np.ndarray  # Three rows to a line, one for each action.
    slots: np.ndarray  # A hash table: a feature's hash in the high bits, and its line in the low.
    used: np.ndarray  # One number: the last line in use.
    found: np.ndarray  # Scratch: the entries of the features being added.


def new_noisy_weights(lanes: int) -> NoisyWeights:
    return NoisyWeights(
        rows(3 * _LINES, lanes, np.int16),
        np.zeros(_SLOTS, np.int64),
        np.zeros(1, np.int64),
        np.empty(TEMPLATE_LIMIT, np.int64),
    )


@kernel
def add_up(
    table: np.ndarray,
    keys: np.ndarray,
    samples: Samples,
    cache: NoisyWeights,
    sums: np.ndarray,
    start: int,
    out: int,
) -> None:
    """Add the noisy weights of the features `keys` to line `start` of `sums`, giving line `out`."""
    slots, found = cache.slots, cache.found
    if cache.used[0] + len(keys) >= _LINES:
        cache.used[0] = 0
        for slot in range(_SLOTS):
            slots[slot] = 0
    for i in range(len(keys)):  # A loop with no branch lets the cache misses overlap.
        found[i] = slots[_slot(samples, keys[i])]
    count = 0
    for i in range(len(keys)):
        tag = (samples.name ^ keys[i]) << _LINE_BITS
        line = found[i] ^ tag
        if line & ~_LINE_MASK:
            line = _draw(table[find(table, keys[i])], samples, cache)
            slots[_slot(samples, keys[i])] = tag | line
        found[count] = line
        count += line != _ABSENT
    shift, left, right = load(sums, 3 * start), load(sums, 3 * start + 1), load(sums, 3 * start + 2)
    for i in range(count):
        shift += load(cache.lines, 3 * found[i])
        left += load(cache.lines, 3 * found[i] + 1)
        right += load(cache.lines, 3 * found[i] + 2)
    store(sums, 3 * out, shift)
    store(sums, 3 * out + 1, left)
    store(sums, 3 * out + 2, right)


@kernel(forceinline=True)
def _slot(samples: Samples, key: int) -> int:
    return ((samples.name ^ key) >> 15) & (_SLOTS - 1)


@kernel(forceinline=True)
def _draw(feature: np.record, samples: Samples, cache: NoisyWeights) -> int:
    """A new line of a feature's noisy weights. A weight that training never touched stays 0."""
    key = feature.lane[KEY]
    if key == 0:
        return _ABSENT
    line = cache.used[0] = cache.used[0] + 1
    sigma = samples.sigmas[(key & (TEMPLATE_LIMIT - 1)) - 1]
    for action in range(3):
        weight = feature.lane[action]
        draws = stream(samples.seed, weight_id(key, action))
        noisy = cache.lines[3 * line + action].lane
        if weight == 0:
            for lane in range(len(noisy)):
                noisy[lane] = 0
            continue
        spread = sigma * np.float32(weight if samples.multiplicative else UNIT)
        for lane in range((samples.lanes + 15) & -16):  # Whole vectors only.
            change = np.int32(np.rint(spread * gaussian(draws, samples.first + lane)))
            noisy[lane] = min(max(np.int32(weight + change), np.int32(-_LIMIT)), _LIMIT)
    return line


@kernel(forceinline=True)
def weight_id(key: int, action: int) -> int:
    """The number from which a weight's noise is drawn, wherever it lies in the table."""
    return 3 * key + action
