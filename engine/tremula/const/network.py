"""The Simple Synchrony Network: what each derivation step reads, and its history features.

A step is a row of integers: four earlier steps, whose history features it reads, and symbols.
Training and search both make their rows with `advance` and their features with `activate`.
"""

import math
from typing import NamedTuple

import numpy as np

from tremula.base.jit import kernel
from tremula.const.derivation import PREDICT, PROJECT
from tremula.const.vocabulary import Vocabulary

# The latest step of: the top node, the node below it, its first child and its most recent child.
OWN, ANCESTOR, CORNER, CHILD = range(4)
LINKS = 4
# LAST is the latest word and FIRST the top's leftmost. The last three stand in for ablated links.
DECISION, LABEL, LAST_TAG, LAST_PAIR, FIRST_TAG, FIRST_PAIR = range(4, 10)
ANCESTOR_LABEL, CORNER_LABEL, CHILD_LABEL = range(10, 13)
COLUMNS = 13
NONE = -1

TAG, PAIR = range(2)  # The columns of an encoded sentence.

ABLATIONS = {
    "none": (),
    "corner": (CORNER,),
    "child": (CHILD,),
    "ancestor": (ANCESTOR,),
    "all": (ANCESTOR, CORNER, CHILD),
}
"""The links whose history features give way to the node's label (the paper's Table 2)."""

FAST = {"contract", "reassoc", "nsz", "arcp"}
"""Lets sums vectorise, but leaves out nnan and ninf: the search compares with -inf."""


class Network(NamedTuple):
    """The four weight arrays are views of `flat`. The last history feature is always 1: a bias."""

    flat: np.ndarray
    links: np.ndarray  # (LINKS, hidden, hidden), [link, to, from]
    symbols: np.ndarray  # (symbols, hidden)
    choices: np.ndarray  # (kinds + labels + tags, hidden)
    words: np.ndarray  # (pairs, hidden)
    reads: np.ndarray  # (COLUMNS,): a column's first row in `symbols`, or NONE if it is not read
    starts: np.ndarray  # (tags + 1,): each tag's first row in `words`
    labels: int


class Products(NamedTuple):
    """A cache of what a step passes on through a link, which many steps of a search read."""

    rows: np.ndarray  # (lines, hidden)
    keys: np.ndarray  # (lines,): step * LINKS + link


FIRST_LABEL = PROJECT + 1  # In `choices`, the four kinds come first.


def aligned(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line, which makes the matrix products a third faster."""
    size = math.prod(shape)
    block = np.zeros(size + 16, np.float32)
    return block[-block.ctypes.data % 64 // 4 :][:size].reshape(shape)


def new_products(net: Network, lines: int) -> Products:
    return Products(aligned(lines, net.words.shape[1]), np.empty(lines, np.int64))


def blank(vocabulary: Vocabulary, hidden: int, ablation: str) -> Network:
    """A network of zeros."""
    labels, tags, pairs = len(vocabulary.labels), len(vocabulary.tags), int(vocabulary.starts[-1])
    nodes = labels + tags + 1
    sizes = np.array([0] * LINKS + [PROJECT + labels, nodes, tags, pairs, tags, pairs, 0, 0, 0])
    for link in ABLATIONS[ablation]:
        sizes[ANCESTOR_LABEL + link - ANCESTOR] = nodes
    reads = np.where(sizes > 0, sizes.cumsum() - sizes, NONE)
    reads[:LINKS] = [NONE if link in ABLATIONS[ablation] else 0 for link in range(LINKS)]
    ends = np.cumsum([LINKS * hidden, sizes.sum(), FIRST_LABEL + labels + tags, pairs])
    rows = aligned(int(ends[-1]), hidden)
    links, symbols, choices, words = np.split(rows, ends[:-1])
    links = links.reshape(LINKS, hidden, hidden)
    return Network(rows.ravel(), links, symbols, choices, words, reads, vocabulary.starts, labels)


@kernel
def begin(net: Network, steps: np.ndarray) -> None:
    """Make row 0 the first step, with ROOT alone on the stack."""
    for column in range(COLUMNS):
        steps[0, column] = NONE
    steps[0, LABEL] = net.labels + len(net.starts) - 1


@kernel
def advance(
    net: Network, steps: np.ndarray, old: int, decision: int, tag: int, pair: int, new: int
) -> None:
    """Fill in the step `new` that follows `old`. `tag` and `pair` are the next word's."""
    if decision == PREDICT:
        steps[new, OWN] = steps[new, CORNER] = steps[new, CHILD] = NONE
        steps[new, ANCESTOR] = old
        steps[new, LABEL] = net.labels + tag
        steps[new, FIRST_TAG] = steps[new, LAST_TAG] = tag
        steps[new, FIRST_PAIR] = steps[new, LAST_PAIR] = pair
    else:
        # Projecting puts a new node in the old top's place; attaching uncovers the node below.
        base = old if decision >= PROJECT else steps[old, ANCESTOR]
        for column in range(COLUMNS):
            steps[new, column] = steps[base, column]
        if decision >= PROJECT:
            steps[new, OWN] = NONE
            steps[new, CORNER] = old
            steps[new, LABEL] = decision - PROJECT
        else:
            steps[new, OWN] = base
        steps[new, CHILD] = old
        steps[new, LAST_TAG] = steps[old, LAST_TAG]
        steps[new, LAST_PAIR] = steps[old, LAST_PAIR]
    steps[new, DECISION] = decision
    for link in range(ANCESTOR, LINKS):
        other = steps[new, link]
        steps[new, ANCESTOR_LABEL + link - ANCESTOR] = steps[other, LABEL] if other >= 0 else NONE


@kernel(fastmath=FAST)
def exp(x: np.float32) -> np.float32:
    """e^x for x up to 20, to about five digits. Unlike libm's, loops over it vectorise."""
    f = np.float32
    y = max(x, f(-40)) * f(1 / 64)
    tail = f(1 / 24) + y * (f(1 / 120) + y * f(1 / 720))
    y = f(1) + y * (f(1) + y * (f(1 / 2) + y * (f(1 / 6) + y * tail)))
    for _ in range(6):
        y *= y
    return y


@kernel(fastmath=FAST)
def activate(
    net: Network, steps: np.ndarray, history: np.ndarray, step: int, products: Products
) -> None:
    """Compute `history[step]` from the step's symbols and the history of its links."""
    hidden = history.shape[1]
    if step == 0:
        for line in range(len(products.keys)):
            products.keys[line] = NONE
    for j in range(hidden):
        history[step, j] = 0
    for column in range(LINKS, COLUMNS):
        if net.reads[column] != NONE and steps[step, column] != NONE:
            row = net.reads[column] + steps[step, column]
            for j in range(hidden):
                history[step, j] += net.symbols[row, j]
    for link in range(LINKS):
        other = steps[step, link]
        if net.reads[link] != NONE and other != NONE:
            key = other * LINKS + link
            line = key % len(products.keys)
            if products.keys[line] != key:
                products.keys[line] = key
                for i in range(hidden):
                    total = np.float32(0)
                    for j in range(hidden):
                        total += net.links[link, i, j] * history[other, j]
                    products.rows[line, i] = total
            for i in range(hidden):
                history[step, i] += products.rows[line, i]
    for j in range(hidden):
        grown = exp(min(np.float32(2) * history[step, j], np.float32(20)))
        history[step, j] = (grown - np.float32(1)) / (grown + np.float32(1))  # tanh
    history[step, hidden - 1] = 1


@kernel(fastmath=FAST)
def log_softmax(weights: np.ndarray, features: np.ndarray, out: np.ndarray) -> None:
    """The log-linear output: a log-probability in `out` for each row of `weights`."""
    highest = np.float32(-np.inf)
    for i in range(len(weights)):
        total = np.float32(0)
        for j in range(len(features)):
            total += weights[i, j] * features[j]
        out[i] = total
        highest = max(highest, total)
    mass = np.float32(0)
    for i in range(len(weights)):
        mass += exp(out[i] - highest)
    normaliser = highest + np.log(mass)
    for i in range(len(weights)):
        out[i] -= normaliser


@kernel
def _unroll(net: Network, sentence: np.ndarray, decisions: np.ndarray, steps: np.ndarray) -> None:
    begin(net, steps)
    position = 0
    for step in range(len(decisions) - 1):
        word = min(position, len(sentence) - 1)
        advance(
            net, steps, step, decisions[step], sentence[word, TAG], sentence[word, PAIR], step + 1
        )
        position += decisions[step] == PREDICT


def unroll(net: Network, sentence: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    """(len(decisions), COLUMNS): the step at which each decision is taken."""
    steps = np.empty((len(decisions), COLUMNS), np.int32)
    _unroll(net, sentence, decisions, steps)
    return steps


@kernel
def _forward(net: Network, steps: np.ndarray, history: np.ndarray, products: Products) -> None:
    for step in range(len(steps)):
        activate(net, steps, history, step, products)


def forward(net: Network, steps: np.ndarray) -> np.ndarray:
    """(len(steps), hidden): the history features of every step."""
    history = aligned(len(steps), net.words.shape[1])
    _forward(net, steps, history, new_products(net, 1))
    return history
