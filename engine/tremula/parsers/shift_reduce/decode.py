"""The search without noise."""

import numpy as np

from tremula.base.jit import inner, kernel
from tremula.parsers.shift_reduce.chart import advance, begin, trace
from tremula.parsers.shift_reduce.features import Features, fill_keys, lay_out
from tremula.parsers.shift_reduce.lanes import load, store
from tremula.parsers.shift_reduce.transitions import Words, to_heads
from tremula.parsers.shift_reduce.weights import find
from tremula.parsers.shift_reduce.workspace import Workspace


@inner(forceinline=True)
def score(features: Features, table: np.ndarray, work: Workspace, view: np.record) -> None:
    """Write the score of each action into `work.sums`."""
    fill_keys(features, work.layout, view)
    total = load(table, 0) * 0
    for template in range(features.templates):
        total += load(table, find(table, work.layout.keys[template]))
    store(work.sums, 0, total)


@inner
def search(
    features: Features, table: np.ndarray, words: Words, rules: np.ndarray, work: Workspace
) -> bool:
    """Fill the chart. False if it is too small."""
    chart, sums = work.chart, work.sums[0].lane
    begin(chart)
    for step in range(2 * words.n - 2):
        first = chart.steps[step].first
        for i in range(chart.steps[step].end - first):
            score(features, table, work, chart.states[first + i])
            for action in range(3):
                chart.scores[i, action] = sums[action]
        if not advance(chart, words, rules, step):
            return False
    return True


@kernel
def decode(
    features: Features,
    table: np.ndarray,
    values: np.ndarray,
    rules: np.ndarray,
    work: Workspace,
    heads: np.ndarray,
) -> bool:
    """Write the best tree, and leave its forest in the chart. False if the chart is too small."""
    if not search(features, table, lay_out(features, values, work.layout), rules, work):
        return False
    steps = 2 * len(values) - 2
    trace(work.chart, work.chart.steps[steps].first, steps, work.stack, work.actions)
    to_heads(work.actions, work.stack, heads)
    return True
