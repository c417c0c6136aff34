"""The search under noise, for up to `LANES` samples at once.

The samples' beams hold mostly the same states. So there is one search over their union, in which
a feature is looked up once and its noisy weights are added for all the samples as vectors.
"""

from typing import NamedTuple

import numpy as np

from tremula.jit import kernel
from tremula.noise import gaussian, stream
from tremula.shift_reduce.chart import advance, begin, trace, view_key
from tremula.shift_reduce.features import Features, fill_keys, lay_out
from tremula.shift_reduce.lanes import LANES, load, rows, store
from tremula.shift_reduce.transitions import to_heads
from tremula.shift_reduce.weights import KEY, MAX_WEIGHT, UNIT, find
from tremula.shift_reduce.workspace import Workspace

_FEATURE_LINES = 2**14
_VIEW_LINES = 2**8


class Samples(NamedTuple):
    """The noise of samples `first`, `first + 1`, and so on."""

    multiplicative: bool
    sigmas: np.ndarray  # By template.
    seed: int
    first: int
    count: int
    name: int  # Differs for any other noise or model.


class Cache(NamedTuple):
    """A line is three rows, one for each action, and has a tag that says what it holds.

    Noisy weights stay from one sentence to the next, which mostly needs the same ones. Their lines
    are handed out in a ring, so that a single sentence touches few pages.
    """

    weights: np.ndarray
    weight_tags: np.ndarray
    line_of: np.ndarray  # By a hash of the tag. The last entry is the ring's next line.
    sums: np.ndarray  # The action scores of a view, which many states can share.
    view_tags: np.ndarray
    present: np.ndarray  # The features of one view.


def new_cache() -> Cache:
    return Cache(
        rows(3 * _FEATURE_LINES, LANES, np.int16),
        np.zeros(_FEATURE_LINES, np.int64),
        np.zeros(4 * _FEATURE_LINES + 1, np.uint16),
        rows(3 * _VIEW_LINES, LANES),
        np.empty(_VIEW_LINES, np.uint64),
        np.empty(LANES, np.int64),
    )


@kernel
def sample(
    features: Features,
    table: np.ndarray,
    values: np.ndarray,
    samples: Samples,
    work: Workspace,
    cache: Cache,
    heads: np.ndarray,
) -> bool:
    """Write a tree into each row of `heads`. False if the chart cannot hold so many beams."""
    chart = work.chart
    words = lay_out(features, values, work.layout)
    for line in range(_VIEW_LINES):
        cache.view_tags[line] = 0
    steps = 2 * words.n - 2
    begin(chart, samples.count)
    for step in range(steps):
        for state in range(chart.steps[step].first, chart.steps[step].end):
            view = chart.states[state]
            key = view_key(view.q0, view.s0, view.s1, view.s2)
            line = np.int64(key) & (_VIEW_LINES - 1)
            if cache.view_tags[line] != key:
                cache.view_tags[line] = key
                fill_keys(features, work.layout, view)
                _add_up(table, work.layout.keys, features.templates, samples, cache, 3 * line)
            prefix = load(chart.scores, 3 * state)
            for action in range(3):
                total = prefix + load(cache.sums, 3 * line + action)
                store(chart.scores, 3 * state + action, total)
        if not advance(chart, words, step):
            return False
    for lane in range(samples.count):
        trace(chart, chart.steps[steps].first, steps, lane, work.stack, work.actions)
        to_heads(work.actions, work.stack, heads[lane])
    return True


@kernel
def _add_up(
    table: np.ndarray, keys: np.ndarray, templates: int, samples: Samples, cache: Cache, out: int
) -> None:
    """Write the three sums of a state's noisy weights, from row `out` of `cache.sums`."""
    count = 0
    for template in range(templates):  # With no branch on whether the model has the feature.
        row = find(table, keys[0].lane[template])
        cache.present[count] = row
        count += table[row].lane[KEY] != 0
    shift = left = right = load(keys, 0) * 0
    for i in range(count):
        feature = table[cache.present[i]]
        tag = samples.name ^ feature.lane[KEY]
        slot = (tag >> 16) & (4 * _FEATURE_LINES - 1)
        if cache.weight_tags[cache.line_of[slot]] != tag:
            line = cache.line_of[slot] = cache.line_of[-1]
            cache.line_of[-1], cache.weight_tags[line] = (line + 1) & (_FEATURE_LINES - 1), tag
            _draw(feature, samples, cache.weights, 3 * line)
        line = cache.line_of[slot]
        shift += load(cache.weights, 3 * line)
        left += load(cache.weights, 3 * line + 1)
        right += load(cache.weights, 3 * line + 2)
    store(cache.sums, out, shift)
    store(cache.sums, out + 1, left)
    store(cache.sums, out + 2, right)


@kernel(forceinline=True)
def _draw(feature: np.record, samples: Samples, weights: np.ndarray, out: int) -> None:
    """Write a feature's noisy weights. A weight that training never touched stays 0."""
    key = feature.lane[KEY]
    sigma = samples.sigmas[(key & (LANES - 1)) - 1]
    for action in range(3):
        weight = feature.lane[action]
        draws, noisy = stream(samples.seed, weight_id(key, action)), weights[out + action].lane
        if weight == 0:
            for lane in range(LANES):
                noisy[lane] = 0
            continue
        spread = sigma * np.float32(weight if samples.multiplicative else UNIT)
        for lane in range((samples.count + 15) & -16):  # Whole vectors only.
            change = np.int32(np.rint(spread * gaussian(draws, samples.first + lane)))
            noisy[lane] = min(max(np.int32(weight + change), np.int32(-_LIMIT)), _LIMIT)


_LIMIT = np.int32(MAX_WEIGHT)


@kernel(forceinline=True)
def weight_id(key: int, action: int) -> int:
    """The name of a weight in the noise."""
    return 3 * key + action
