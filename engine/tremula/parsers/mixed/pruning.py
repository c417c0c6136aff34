"""Making a trained mixed parser's file smaller, by dropping its least weights."""

import numpy as np

from tremula.parsers.graph.parser import Graph
from tremula.parsers.mixed.parser import Mixed
from tremula.parsers.shift_reduce.parser import ShiftReduce
from tremula.parsers.shift_reduce.weights import MAX_WEIGHT, UNIT

_STEP = UNIT // 2  # Rounded to half an update, weights compress far better.
_MOST_STEPS = MAX_WEIGHT // _STEP


def pruned(parser: Mixed, features: int, least: int) -> Mixed:
    """Each shift-reduce member keeps so many `features`, and the graph its weights from `least`."""
    weights = parser.graph.weights
    graph = Graph(parser.graph.templates, weights * (np.abs(weights) >= least))
    return Mixed(
        _largest(parser.forward, features), _largest(parser.backward, features), graph, parser.mix
    )


def _largest(member: ShiftReduce, features: int) -> ShiftReduce:
    sizes = np.abs(member.weights).sum(axis=1)
    kept = np.sort(np.argsort(-sizes, kind="stable")[:features])
    weights = np.rint(member.weights[kept] / _STEP).clip(-_MOST_STEPS, _MOST_STEPS) * _STEP
    return ShiftReduce(
        member.templates, member.keys[kept], weights.astype(np.int16), member.backward
    )
