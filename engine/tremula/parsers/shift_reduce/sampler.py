"""The search under noise, for up to `LANES` samples at once.

The samples' beams hold mostly the same states. So there is one search over their union, in which
a feature is looked up once and its noisy weights are added for all the samples as vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.parsers.shift_reduce.chart import advance, begin, trace, view_key
from tremula.parsers.shift_reduce.features import Features, fill_keys, lay_out
from tremula.parsers.shift_reduce.lanes import load, rows, store
from tremula.parsers.shift_reduce.noisy_weights import (
    NoisyWeights,
    Samples,
    add_up,
    new_noisy_weights,
)
from tremula.parsers.shift_reduce.transitions import HEAD, part, to_heads
from tremula.parsers.shift_reduce.workspace import Workspace

_LINES = 128
# The line that stays zero. As a plain int, numba would compile `add_up` a second time for it.
_ZEROS: Any = np.int64(2 * _LINES)


class Cache(NamedTuple):
    """Recent sums of weights. A line has a row for each action, and a new sum replaces an old.

    States that look alike to the features have one view (see `transitions.STATE`), and so the same
    scores: the first `_LINES` lines hold those. The next `_LINES` hold the sums of the core
    templates alone, which are the same for all views that differ only in their children.
    """

    sums: np.ndarray
    tags: np.ndarray
    weights: NoisyWeights


def new_cache(lanes: int) -> Cache:
    sums = rows(3 * (_ZEROS + 1), lanes)
    sums["lane"][3 * _ZEROS :] = 0
    return Cache(sums, np.empty(2 * _LINES, np.uint64), new_noisy_weights(lanes))


@kernel(forceinline=True)
def _line(tag: np.uint64) -> int:
    return int(np.int64(tag)) & (_LINES - 1)


@kernel
def sample(
    features: Features,
    table: np.ndarray,
    values: np.ndarray,
    rules: np.ndarray,
    samples: Samples,
    work: Workspace,
    cache: Cache,
    heads: np.ndarray,
) -> bool:
    """Write a tree into each row of `heads`. False if the chart cannot hold so many beams."""
    chart, sums, tags = work.chart, cache.sums, cache.tags
    words = lay_out(features, values, work.layout)
    core, rest = (
        work.layout.keys[: features.core],
        work.layout.keys[features.core : features.templates],
    )
    for line in range(len(tags)):
        tags[line] = 0
    steps = 2 * words.n - 2
    begin(chart, samples.lanes)
    for step in range(steps):
        first = chart.steps[step].first
        for i in range(chart.steps[step].end - first):
            view = chart.states[first + i]
            tag = view_key(view.q0, view.s0, view.s1, view.s2)
            line = _line(tag)
            if tags[line] != tag:
                tags[line] = tag
                fill_keys(features, work.layout, view)
                tag = view_key(view.q0, part(view.s0, HEAD), part(view.s1, HEAD), 0)
                shared = _LINES + _line(tag)
                if tags[shared] != tag:
                    tags[shared] = tag
                    add_up(table, core, samples, cache.weights, sums, _ZEROS, shared)
                add_up(table, rest, samples, cache.weights, sums, shared, line)
            prefix = load(chart.values, i)
            for action in range(3):
                store(chart.scores, 3 * i + action, prefix + load(sums, 3 * line + action))
        if not advance(chart, words, rules, step):
            return False
    for lane in range(samples.lanes):
        trace(chart, chart.steps[steps].first, steps, lane, work.stack, work.actions)
        to_heads(work.actions, work.stack, heads[lane])
    return True
