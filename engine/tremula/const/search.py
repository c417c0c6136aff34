"""Word-synchronous beam search: best-first between words, with a beam across each word.

Noise changes only the output layer, so a partial derivation has the same history features in
every sample. Searches of one sentence therefore share a trie of the steps computed so far.
"""

from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.const.derivation import ATTACH, MODIFY, PREDICT, PROJECT
from tremula.const.network import (
    ANCESTOR,
    CHILD,
    COLUMNS,
    DECISION,
    FIRST_LABEL,
    NONE,
    PAIR,
    TAG,
    Network,
    Products,
    activate,
    advance,
    aligned,
    begin,
    log_softmax,
    new_products,
)

BEAM = 100
BRANCHING = 10
MAX_BEAM = 1_000
MAX_PROJECTIONS = 5  # The most in a row, as heavy noise can make an endless chain look certain.
MAX_STEPS = 500_000  # Bounds the memory of one search.
_PRODUCTS = 8_192  # The cache's lines: enough for about two words' steps at the usual beam.

FIRST_SUCCESSOR, NEXT_SIBLING = range(2)


class Heap(NamedTuple):
    """Partial derivations, each a step and the decision taken there, highest key first."""

    keys: np.ndarray
    moves: np.ndarray  # (capacity, 2): step, decision
    size: np.ndarray  # (1,)


class Trie(NamedTuple):
    steps: np.ndarray
    history: np.ndarray
    family: np.ndarray  # (capacity, 2): FIRST_SUCCESSOR, NEXT_SIBLING
    word_scores: np.ndarray  # log P(next word | its tag, step), or NaN until it is needed
    products: Products
    size: np.ndarray  # (1,)


class Agenda(NamedTuple):
    frontier: Heap
    passed: Heap  # Those that reach the next word, keyed by -score so that the worst is on top.
    scores: np.ndarray  # Room for one softmax.
    beam: int
    branching: int
    budget: int  # The most steps to expand between two words.


class Search:
    """Searches of one encoded sentence, under any number of output layers."""

    def __init__(
        self, net: Network, sentence: np.ndarray, beam: int = BEAM, branching: int = BRANCHING
    ) -> None:
        self.net, self.sentence = net, sentence
        phases = len(sentence) + 1
        budget = min(10 * beam + 100, MAX_STEPS // phases)
        self.most_steps = phases * (budget + 2)
        capacity = max(self.most_steps, 100_000)
        self.trie = Trie(
            np.empty((capacity, COLUMNS), np.int32),
            aligned(capacity, net.words.shape[1]),
            np.empty((capacity, 2), np.int32),
            np.empty(capacity, np.float32),
            new_products(net, _PRODUCTS),
            np.zeros(1, np.int64),
        )
        scores = np.empty(max(len(net.choices), len(net.words)), np.float32)
        frontier = _heap(beam + (budget + phases) * branching)
        self.agenda = Agenda(frontier, _heap(beam + 1), scores, beam, branching, budget)

    def run(self, choices: np.ndarray, k: int) -> list[tuple[float, list[int]]]:
        """The log-probability and decisions of the best derivations found: one to k of them."""
        if self.trie.size[0] + self.most_steps > len(self.trie.steps):
            self.trie.size[0] = 0
        _search(self.net, choices, self.sentence, self.trie, self.agenda)
        keys, moves, (size,) = self.agenda.passed
        room = np.empty((MAX_PROJECTIONS + 2) * 2 * len(self.sentence), np.int32)
        found = []
        for index in np.argsort(keys[:size], kind="stable")[:k]:
            length = _trace(self.trie.steps, moves[index, 0], moves[index, 1], room)
            found.append((-float(keys[index]), room[:length][::-1].tolist()))
        return found


def _heap(capacity: int) -> Heap:
    return Heap(np.empty(capacity), np.empty((capacity, 2), np.int64), np.zeros(1, np.int64))


@kernel
def _search(
    net: Network, choices: np.ndarray, sentence: np.ndarray, trie: Trie, agenda: Agenda
) -> None:
    """Leave the finished derivations in `agenda.passed`."""
    frontier, passed = agenda.frontier, agenda.passed
    if trie.size[0] == 0:
        begin(net, trie.steps)
        _add(net, trie)
    passed.size[0] = 0
    _push(passed, 0.0, 0, PREDICT)
    for word in range(len(sentence)):
        tag, pair = sentence[word, TAG], sentence[word, PAIR]
        frontier.size[0] = 0
        while passed.size[0]:
            cost, step, decision = _pop(passed)
            word_score = _word_score(net, trie, step, tag, pair, agenda.scores)
            _push(frontier, word_score - cost, step, decision)
        next_tag = sentence[word + 1, TAG] if word + 1 < len(sentence) else NONE
        expanded = 0
        while frontier.size[0] and frontier.keys[0] > _threshold(agenda):
            spent = expanded >= agenda.budget
            if spent and passed.size[0]:
                break
            score, step, decision = _pop(frontier)
            step = _successor(net, trie, step, decision, tag, pair)
            if spent and next_tag == NONE and trie.steps[step, ANCESTOR] != 0:
                # Nothing has finished in time, so close the best derivation by force.
                frontier.size[0] = 0
                _push(frontier, score + _attach_score(choices, trie, step, agenda), step, ATTACH)
            else:
                _expand(net, choices, trie, agenda, step, score, next_tag)
            expanded += 1
    first = FIRST_LABEL + net.labels
    log_softmax(choices[first:], trie.history[0], agenda.scores)
    opening = agenda.scores[sentence[0, TAG]]
    log_softmax(choices[:FIRST_LABEL], trie.history[0], agenda.scores)
    for index in range(passed.size[0]):  # All share the first decision, so it is counted last.
        passed.keys[index] -= opening + agenda.scores[PREDICT]


@kernel
def _attach_score(choices: np.ndarray, trie: Trie, step: int, agenda: Agenda) -> float:
    log_softmax(choices[:FIRST_LABEL], trie.history[step], agenda.scores)
    return agenda.scores[ATTACH]


@kernel
def _expand(
    net: Network,
    choices: np.ndarray,
    trie: Trie,
    agenda: Agenda,
    step: int,
    score: float,
    next_tag: int,
) -> None:
    """Queue the legal decisions at `step`. `next_tag` is NONE after the last word."""
    steps, features, scores = trie.steps, trie.history[step], agenda.scores
    first_tag = FIRST_LABEL + net.labels
    log_softmax(choices[:FIRST_LABEL], features, scores)
    predict, attach = score + scores[PREDICT], score + scores[ATTACH]
    modify, project = score + scores[MODIFY], score + scores[PROJECT]
    on_root = steps[step, ANCESTOR] == 0

    # Moving on is always tried, whatever its rank, so that every sentence gets a tree.
    if next_tag == NONE:
        if on_root:
            _pass(agenda, attach, step, ATTACH)
    elif steps[step, DECISION] != PREDICT and predict > _threshold(agenda):
        log_softmax(choices[first_tag:], features, scores)
        _pass(agenda, predict + scores[next_tag], step, PREDICT)

    threshold = _threshold(agenda)
    labels = net.labels if project > threshold and _may_project(steps, step) else 0
    if labels:
        log_softmax(choices[FIRST_LABEL:first_tag], features, scores)
    room = agenda.branching - 1
    if not on_root:
        room -= 2
        for total, decision in ((attach, ATTACH), (modify, MODIFY)):
            if total > threshold:
                _push(agenda.frontier, total, step, decision)
    for _ in range(min(room, labels)):
        best = 0
        for label in range(1, labels):
            if scores[label] > scores[best]:
                best = label
        if project + scores[best] <= threshold:
            break
        _push(agenda.frontier, project + scores[best], step, PROJECT + best)
        scores[best] = -np.inf


@kernel
def _may_project(steps: np.ndarray, step: int) -> bool:
    for _ in range(MAX_PROJECTIONS):
        if steps[step, DECISION] < PROJECT:
            return True
        step = steps[step, CHILD]
    return False


@kernel
def _threshold(agenda: Agenda) -> float:
    """The score to beat. Scores only fall, so nothing below it can still enter the beam."""
    return -agenda.passed.keys[0] if agenda.passed.size[0] == agenda.beam else -np.inf


@kernel
def _pass(agenda: Agenda, score: float, step: int, decision: int) -> None:
    if score > _threshold(agenda):
        _push(agenda.passed, -score, step, decision)
        if agenda.passed.size[0] > agenda.beam:
            _pop(agenda.passed)


@kernel
def _word_score(
    net: Network, trie: Trie, step: int, tag: int, pair: int, scores: np.ndarray
) -> float:
    if np.isnan(trie.word_scores[step]):
        log_softmax(net.words[net.starts[tag] : net.starts[tag + 1]], trie.history[step], scores)
        trie.word_scores[step] = scores[pair - net.starts[tag]]
    return trie.word_scores[step]


@kernel
def _successor(net: Network, trie: Trie, step: int, decision: int, tag: int, pair: int) -> int:
    """The step after `decision`, computed unless an earlier search has been there."""
    known = trie.family[step, FIRST_SUCCESSOR]
    while known != NONE:
        if trie.steps[known, DECISION] == decision:
            return known
        known = trie.family[known, NEXT_SIBLING]
    new = trie.size[0]
    advance(net, trie.steps, step, decision, tag, pair, new)
    _add(net, trie)
    trie.family[new, NEXT_SIBLING] = trie.family[step, FIRST_SUCCESSOR]
    trie.family[step, FIRST_SUCCESSOR] = new
    return new


@kernel
def _add(net: Network, trie: Trie) -> None:
    new = trie.size[0]
    activate(net, trie.steps, trie.history, new, trie.products)
    trie.family[new, FIRST_SUCCESSOR] = NONE
    trie.word_scores[new] = np.nan
    trie.size[0] += 1


@kernel
def _trace(steps: np.ndarray, step: int, decision: int, out: np.ndarray) -> int:
    """Write a derivation's decisions to `out`, last first, and return how many there are."""
    out[0] = decision
    length = 1
    while step:
        out[length] = steps[step, DECISION]
        step = steps[step, ANCESTOR if out[length] == PREDICT else CHILD]
        length += 1
    return length


@kernel
def _push(heap: Heap, key: float, step: int, decision: int) -> None:
    hole = heap.size[0]
    heap.size[0] += 1
    while hole and heap.keys[(hole - 1) // 2] < key:
        _move(heap, (hole - 1) // 2, hole)
        hole = (hole - 1) // 2
    heap.keys[hole], heap.moves[hole, 0], heap.moves[hole, 1] = key, step, decision


@kernel
def _pop(heap: Heap) -> tuple[float, int, int]:
    top = heap.keys[0], heap.moves[0, 0], heap.moves[0, 1]
    heap.size[0] -= 1
    last, hole = heap.size[0], 0
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        if child + 1 < last and heap.keys[child + 1] > heap.keys[child]:
            child += 1
        if heap.keys[child] <= heap.keys[last]:
            break
        _move(heap, child, hole)
        hole = child
    _move(heap, last, hole)
    return top


@kernel
def _move(heap: Heap, source: int, target: int) -> None:
    heap.keys[target] = heap.keys[source]
    heap.moves[target, 0], heap.moves[target, 1] = heap.moves[source, 0], heap.moves[source, 1]
