"""The best relations for a whole tree within UD's rules, found exactly by dynamic programming.

A rule ties a word to its head or to its siblings, and to nothing further off. So, from the leaves
up, each word gets the best score of all that is below it, once for each role that its own relation
could give it. That takes one pass over its dependents, whose state is what they include so far:
a subject, an object, an oblique, or the sign of a clause. Time is linear in the words.
"""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.parsers.labeller import rules
from tremula.parsers.labeller.relations import without_subtype
from tremula.text.treebank import Sentence

_SUBJECT, _OBJECT, _OBLIQUE, _CLAUSAL = 1, 2, 4, 8
_STATES = 16
_ROLES = len(rules.DEPENDENTS)
_IMPOSSIBLE = -(1 << 62)
_TIES = 1 << 24  # Scores are scaled by this, so that a relation's number can break ties.
_FIXED = 1 << 25  # More than the other words' scores together could gain.


class Options(NamedTuple):
    """For each relation that a labeller can give, what the rules need to know of it."""

    bits: np.ndarray
    roles: np.ndarray
    states: np.ndarray  # What it adds to the state of its head.


class _Tree(NamedTuple):
    """Indexed by word, from 1. A word's dependents are a linked list, which ends at 0."""

    facts: np.ndarray
    first: np.ndarray
    sibling: np.ndarray
    order: np.ndarray  # The root, and then each word after its head.


class _Chart(NamedTuple):
    below: np.ndarray  # [word, role]: the best score of the word's descendants.
    picks: np.ndarray  # [word, role of its head]: the word's relation in that best labelling.
    totals: np.ndarray  # [word, state]: the best score of it and the siblings before it.
    steps: np.ndarray  # [word, state]: the way back: sibling before, its state, word's relation.
    offers: np.ndarray  # [state]: one dependent's best score among relations that add the state.
    offered: np.ndarray  # [state]: the relation with that score.


def options_of(relations: Sequence[str], exempt: Container[str] = ()) -> Options:
    """`relations` must have `dep` and `punct`, or some trees could not be labelled."""
    bits = np.array([rules.bit_of(name) for name in relations], np.int64)
    states = (
        _SUBJECT * (bits & rules.SUBJECT > 0)
        + _OBJECT * (bits & rules.OBJECT > 0)
        + _OBLIQUE * (bits & rules.OBLIQUE > 0)
        + _CLAUSAL * (bits & rules.CLAUSAL > 0)
    )
    roles = np.array([rules.role_of(name) for name in relations], np.int64)
    is_exempt = [without_subtype(name) in exempt for name in relations]
    bits[is_exempt] |= rules.bit_of("dep")
    roles[is_exempt] = rules.FREE
    return Options(bits, roles, states)


def best_valid(
    scores: np.ndarray,
    sentence: Sentence,
    heads: np.ndarray,
    options: Options,
    fixed: Mapping[int, tuple[int, int]] | None = None,
) -> np.ndarray:
    """(n,): the relations with the greatest sum of `scores` (n, relations) that break no rule.

    The caller has checked that each head is from 0 to n. A word on the root, or cut off from it by
    a cycle, gets its own best relation.

    `fixed` gives some words, numbered from 1, a relation and a harmless stand-in for it. The other
    words make way for as many of those relations as the rules allow, whatever the words' tags.
    """
    facts = np.array([0, *map(rules.word_facts, sentence.tags, sentence.feats)], np.int64)
    if fixed:
        scores = scores.copy()
        for word, (relation, stand_in) in fixed.items():
            scores[word - 1] = -_FIXED
            scores[word - 1, stand_in], scores[word - 1, relation] = 0, _FIXED
            facts[word] |= options.bits[relation] | options.bits[stand_in]
    chosen = scores.argmax(axis=1)
    links = np.zeros((3, len(facts)), np.int64)
    if reached := _check(heads, facts, links, *options, chosen):
        tree, chart = _Tree(facts, *links), _empty_chart(len(facts))
        _choose(scores, heads, tree, reached, options, chart, chosen)
    return chosen


def _empty_chart(size: int) -> _Chart:
    return _Chart(
        below=np.zeros((size, _ROLES), np.int64),
        picks=np.zeros((size, _ROLES), np.int64),
        totals=np.zeros((size, _STATES), np.int64),
        steps=np.zeros((size, _STATES, 3), np.int64),
        offers=np.zeros(_STATES, np.int64),
        offered=np.zeros(_STATES, np.int64),
    )


@kernel
def _check(
    heads: np.ndarray,
    facts: np.ndarray,
    links: np.ndarray,
    bits: np.ndarray,
    roles: np.ndarray,
    states: np.ndarray,
    chosen: np.ndarray,
) -> int:
    """Fill in the tree's links. Returns 0 if `chosen` is valid, and else what `_link` does.

    It stands apart from `_choose`, which is slow to compile and which most trees do not need. Its
    arrays come one by one because numba is slow to check the type of a tuple from Python.
    """
    tree = _Tree(facts, links[0], links[1], links[2])
    reached = _link(heads, tree)
    return 0 if _is_valid(heads, tree, reached, Options(bits, roles, states), chosen) else reached


@kernel
def _choose(
    scores: np.ndarray,
    heads: np.ndarray,
    tree: _Tree,
    reached: int,
    options: Options,
    chart: _Chart,
    chosen: np.ndarray,
) -> None:
    """Put the best valid relations in `chosen`."""
    for place in range(reached - 1, 0, -1):
        word = tree.order[place]
        if tree.first[word]:
            for role in range(_ROLES):
                if role == rules.FREE or rules.GIVEN_BY[role] & tree.facts[word]:
                    _label_dependents(word, role, scores, tree, options, chart)
    for place in range(1, reached):
        word = tree.order[place]
        head = heads[word - 1]
        if head:
            chosen[word - 1] = chart.picks[word, _role(head, heads, options, chosen)]


@kernel
def _link(heads: np.ndarray, tree: _Tree) -> int:
    """Fill in the tree's links and order. Returns how much of the order is filled."""
    for word in range(len(heads), 0, -1):
        tree.sibling[word] = tree.first[heads[word - 1]]
        tree.first[heads[word - 1]] = word
    place, reached = 0, 1
    while place < reached:
        word = tree.first[tree.order[place]]
        while word:
            tree.order[reached] = word
            reached += 1
            word = tree.sibling[word]
        place += 1
    return reached


@kernel
def _role(word: int, heads: np.ndarray, options: Options, chosen: np.ndarray) -> int:
    return options.roles[chosen[word - 1]] if heads[word - 1] else rules.FREE


@kernel
def _allowed(word: int, head: int, role: int, facts: np.ndarray) -> int:
    """The set of relations that a word may have below a head in this role."""
    allowed = rules.DEPENDENTS[role]
    if facts[word] & rules.IS_NEGATION:
        allowed |= rules.ADVMOD
    if role == rules.DETERMINER and facts[head] & rules.IS_POSSESSIVE:
        allowed |= rules.OF_POSSESSIVE
    if word < head:
        allowed &= ~rules.HEAD_FIRST
    if facts[head] & rules.IS_NAME:
        allowed &= ~rules.FIXED
    if word != head + 1 or not facts[head] & rules.IS_TYPO:
        allowed &= ~rules.GOESWITH
    return allowed & facts[word]


@kernel
def _can_add(state: int, added: int) -> bool:
    return state & added & (_SUBJECT | _OBJECT) == 0


@kernel
def _can_end(state: int, role: int, facts: int) -> bool:
    """A noun that is not a predicate takes `nmod`, and never `obl`."""
    plain_noun = role == rules.NOMINAL and facts & rules.IS_NOUN != 0 and not state & _CLAUSAL
    return not (plain_noun and state & _OBLIQUE)


@kernel
def _is_valid(
    heads: np.ndarray, tree: _Tree, reached: int, options: Options, chosen: np.ndarray
) -> bool:
    """In most sentences each word's own best relation breaks no rule, and no search is needed."""
    for place in range(1, reached):
        head = tree.order[place]
        role, state, word = _role(head, heads, options, chosen), 0, tree.first[head]
        while word:
            relation = chosen[word - 1]
            if not options.bits[relation] & _allowed(word, head, role, tree.facts):
                return False
            if not _can_add(state, options.states[relation]):
                return False
            state |= options.states[relation]
            word = tree.sibling[word]
        if not _can_end(state, role, tree.facts[head]):
            return False
    return True


@kernel
def _label_dependents(
    head: int, role: int, scores: np.ndarray, tree: _Tree, options: Options, chart: _Chart
) -> None:
    """Fill in `below` for the head in this role, and `picks` for its dependents."""
    totals = chart.totals
    for state in range(_STATES):
        totals[0, state] = _IMPOSSIBLE if state else 0  # Row 0 stands for no dependents yet.
    last, word = 0, tree.first[head]
    while word:
        _make_offers(word, _allowed(word, head, role, tree.facts), scores, options, chart)
        for state in range(_STATES):
            totals[word, state] = _IMPOSSIBLE
        for added in range(_STATES):
            if chart.offers[added] == _IMPOSSIBLE:
                continue
            for state in range(_STATES):
                if totals[last, state] != _IMPOSSIBLE and _can_add(state, added):
                    total = totals[last, state] + chart.offers[added]
                    if total > totals[word, state | added]:
                        totals[word, state | added] = total
                        step = chart.steps[word, state | added]
                        step[0], step[1], step[2] = last, state, chart.offered[added]
        last, word = word, tree.sibling[word]

    best, end = _IMPOSSIBLE, 0
    for state in range(_STATES):
        if totals[last, state] > best and _can_end(state, role, tree.facts[head]):
            best, end = totals[last, state], state
    chart.below[head, role] = best
    while last and best != _IMPOSSIBLE:
        step = chart.steps[last, end]
        chart.picks[last, role] = step[2]
        last, end = step[0], step[1]


@kernel
def _make_offers(
    word: int, allowed: int, scores: np.ndarray, options: Options, chart: _Chart
) -> None:
    for added in range(_STATES):
        chart.offers[added] = _IMPOSSIBLE
    for relation in range(len(options.bits)):
        below, added = chart.below[word, options.roles[relation]], options.states[relation]
        if options.bits[relation] & allowed and below != _IMPOSSIBLE:
            score = below + scores[word - 1, relation] * _TIES - relation
            if score > chart.offers[added]:
                chart.offers[added], chart.offered[added] = score, relation
