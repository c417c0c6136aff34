"""Training by the averaged max-violation perceptron (Huang, Fayong and Guo 2012)."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner, kernel
from tremula.base.limits import MAX_WORDS
from tremula.lists.constraints import Constraints
from tremula.parsers.shift_reduce.chart import advance, begin, trace
from tremula.parsers.shift_reduce.decode import score, search
from tremula.parsers.shift_reduce.features import Features, fill_keys, lay_out
from tremula.parsers.shift_reduce.fixed_arcs import NO_RULES, crossing, rules_of
from tremula.parsers.shift_reduce.transitions import (
    HEAD,
    LEFT,
    RIGHT,
    STATE,
    Words,
    lift,
    part,
    replay,
    to_actions,
    to_heads,
)
from tremula.parsers.shift_reduce.weights import (
    KEY,
    MAX_WEIGHT,
    SPARSENESS,
    UNIT,
    find,
    places,
    table_of,
)
from tremula.parsers.shift_reduce.workspace import Workspace, new_workspace
from tremula.text.treebank import FREE

_BATCH = 500  # Sentences between two reports of progress.


class _Examples(NamedTuple):
    """Sentence i has the words `starts[i]:starts[i + 1]`; its actions start at twice that."""

    values: np.ndarray
    heads: np.ndarray  # Made projective.
    actions: np.ndarray
    starts: np.ndarray
    margin: int
    rules: np.ndarray  # Those of `fixed_arcs`, for the sentences with FREE heads.
    rule_starts: np.ndarray


class _Weights(NamedTuple):
    table: np.ndarray
    lags: np.ndarray  # The sum of each update times its time, from which the average follows.
    tally: np.ndarray  # One record.


_TALLY = np.dtype([("time", np.int64), ("features", np.int64), ("step", np.int64)])


class Perceptron:
    """Learns from sentences given as attribute values (n, attributes) and gold heads (n,).

    The gold tree must beat another by the `margin` for each of that tree's wrong arcs.

    Some heads may be FREE. At each visit, such a sentence's gold tree is the best one that holds
    its other heads, as in the latent perceptron of Sun et al. (2009).
    """

    def __init__(
        self,
        features: Features,
        examples: Sequence[tuple[np.ndarray, np.ndarray]],
        beam: int,
        margin: int = 0,
    ) -> None:
        self._features = features
        self._work = new_workspace(beam)
        self._views = np.empty(2 * MAX_WORDS, STATE)
        starts = np.cumsum([0, *(len(heads) for _, heads in examples)])
        actions = np.zeros(2 * starts[-1], np.int8)
        projective = np.concatenate([heads for _, heads in examples]).astype(np.int32)
        rules = []
        for start, end in pairwise(starts):
            heads = projective[start:end]
            if FREE in heads:
                heads[crossing(Constraints.of_heads(heads))] = FREE
                rules.append(rules_of(Constraints.of_heads(heads)))
            else:
                lift(heads)
                to_actions(heads, self._work.stack, actions[2 * start :])
                rules.append(NO_RULES)
        values = np.concatenate([values for values, _ in examples])
        partial = np.concatenate(rules, dtype=NO_RULES.dtype), np.cumsum([0, *map(len, rules)])
        self._examples = _Examples(values, projective, actions, starts, margin, *partial)
        table = table_of(np.empty(0), np.empty((0, 3)), spare=2**12)
        self._unit = UNIT
        self._begin(table, 0, 1)

    def start_from(self, keys: np.ndarray, weights: np.ndarray, step: int) -> None:
        """Go on from a parser's weights. An update then changes one by `step`, in their units."""
        self._unit = 1
        self._begin(table_of(keys, weights, spare=2**12), len(keys), step)

    def learn(self, order: np.ndarray) -> Iterator[int]:
        """Visit the sentences in this order, yielding now and then how many more are done."""
        while len(order):
            batch = order[:_BATCH]
            room = self._work, self._views, np.empty(MAX_WORDS, np.int32)
            done = _learn(self._features, self._examples, batch, self._weights, *room)
            if done < len(batch):
                self._grow()
            order = order[done:]
            yield done

    def averaged(self) -> tuple[np.ndarray, np.ndarray]:
        """The sorted keys (F,) and averaged weights (F, 3) of the features that were touched."""
        table, lags, tally = self._weights
        used = np.flatnonzero(table["lane"][:, KEY])
        keys, current = table["lane"][used, KEY], table["lane"][used, :KEY]
        mean = self._unit * (current - lags[used] / max(tally["time"][0], 1))
        # A touched weight never rounds to 0, which would exempt it from additive noise.
        weights = (np.sign(mean) * np.clip(np.rint(np.abs(mean)), 1, MAX_WEIGHT)).astype(np.int16)
        order = np.argsort(keys)
        order = order[weights[order].any(axis=1)]
        return keys[order], weights[order]

    def _begin(self, table: np.ndarray, features: int, step: int) -> None:
        tally = np.array([(0, features, step)], _TALLY)
        self._weights = _Weights(table, np.zeros((len(table), 3), np.int64), tally)

    def _grow(self) -> None:
        old, old_lags, tally = self._weights
        used = np.flatnonzero(old["lane"][:, KEY])
        keys, spare = old["lane"][used, KEY], 3 * len(old) // (2 * SPARSENESS) - len(used)
        table = table_of(keys, old["lane"][used, :KEY], spare)
        lags = np.zeros((len(table), 3), np.int64)
        lags[places(table, keys)] = old_lags[used]
        self._weights = _Weights(table, lags, tally)


@kernel
def _learn(
    features: Features,
    examples: _Examples,
    order: np.ndarray,
    weights: _Weights,
    work: Workspace,
    views: np.ndarray,
    tree: np.ndarray,
) -> int:
    """Returns how many sentences it visited before the table needed to grow."""
    chart, tally, guess = work.chart, weights.tally[0], work.actions
    for done in range(len(order)):
        start, end = examples.starts[order[done]], examples.starts[order[done] + 1]
        gold, steps = examples.actions[2 * start :], 2 * (end - start) - 2
        room = len(weights.table) - tally.features * SPARSENESS
        if room < 0 or 2 * steps * features.templates > len(weights.table) // 2:
            return done
        words = lay_out(features, examples.values[start:end], work.layout)
        heads, first = examples.heads[start:end], examples.rule_starts[order[done]]
        rules = examples.rules[first : examples.rule_starts[order[done] + 1]]
        if len(rules):
            search(features, weights.table, words, rules, work)
            trace(chart, chart.steps[steps].first, steps, work.stack, gold)
        _search(features, weights.table, words, rules[:0], work, heads, examples.margin)
        trace(chart, chart.steps[steps].first, steps, work.stack, guess)
        if not _holds(guess, heads, work.stack, tree[: words.n]):
            replay(words, gold, steps, work.stack, views)
            steps = _max_violation(features, weights.table, words, gold, work, views)
            trace(chart, chart.steps[steps].best, steps, work.stack, guess)
            same = _agreement(gold, guess, steps)
            for change in (1, -1):
                actions = gold if change == 1 else guess
                replay(words, actions, steps, work.stack, views)
                for step in range(same, steps):
                    fill_keys(features, work.layout, views[step])
                    _update(weights, work.layout.keys, features.templates, actions[step], change)
        tally.time += 1
    return len(order)


@inner
def _search(
    features: Features,
    table: np.ndarray,
    words: Words,
    rules: np.ndarray,
    work: Workspace,
    heads: np.ndarray,
    margin: int,
) -> None:
    """`decode.search`, with the margin added to the score of each arc that `heads` rule out."""
    chart, sums = work.chart, work.sums[0].lane
    begin(chart)
    for step in range(2 * words.n - 2):
        first = chart.steps[step].first
        for i in range(chart.steps[step].end - first):
            state = chart.states[first + i]
            score(features, table, work, state)
            s0, s1 = part(state.s0, HEAD), part(state.s1, HEAD)
            if s1:
                sums[LEFT] += margin * (FREE != heads[s1 - 1] != s0)
                sums[RIGHT] += margin * (FREE != heads[s0 - 1] != s1)
            for action in range(3):
                chart.scores[i, action] = sums[action]
        advance(chart, words, rules, step)


@inner
def _holds(actions: np.ndarray, heads: np.ndarray, stack: np.ndarray, tree: np.ndarray) -> bool:
    """Whether the actions build a tree with all the `heads` that are not FREE."""
    to_heads(actions, stack, tree)
    for word in range(len(heads)):  # noqa: SIM110
        if FREE != heads[word] != tree[word]:
            return False
    return True


@inner
def _agreement(gold: np.ndarray, guess: np.ndarray, steps: int) -> int:
    same = 0
    while same < steps and gold[same] == guess[same]:
        same += 1
    return same


@inner
def _max_violation(
    features: Features,
    table: np.ndarray,
    words: Words,
    gold: np.ndarray,
    work: Workspace,
    views: np.ndarray,
) -> int:
    """The last step at which the beam's best prefix is furthest ahead of the gold one."""
    lead = most = worst = 0
    for step in range(2 * words.n - 2):
        score(features, table, work, views[step])
        lead += work.chart.steps[step + 1].gain - work.sums[0].lane[gold[step]]
        if lead >= most:
            most, worst = lead, step + 1
    return worst


@inner
def _update(weights: _Weights, keys: np.ndarray, templates: int, action: int, change: int) -> None:
    table, tally = weights.table, weights.tally[0]
    for template in range(templates):
        key = keys[template]
        row = find(table, key)
        tally.features += table[row].lane[KEY] == 0
        table[row].lane[KEY] = key
        table[row].lane[action] += change * tally.step
        weights.lags[row, action] += change * tally.step * tally.time
