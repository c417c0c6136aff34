"""The network in float64, on a stack of plain nodes, as the paper describes it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from tremula.const.derivation import PREDICT, PROJECT
from tremula.const.network import ABLATIONS, ANCESTOR, CHILD, CORNER, LINKS, blank
from tremula.const.vocabulary import Vocabulary


def random_network(trees, ablation="none", hidden=6, min_count=1, seed=0):
    vocabulary = Vocabulary.of(trees, min_count)
    net = blank(vocabulary, hidden, ablation)
    net.flat[:] = np.random.default_rng(seed).normal(0, 0.5, len(net.flat))
    return vocabulary, net


@dataclass(frozen=True)
class Node:
    label: int
    first: tuple = (None, None)
    features: np.ndarray = None
    corner: "Node" = None
    child: "Node" = None


def log_probability(net, words, decisions, ablation="none", flat=None, keep=None):
    rows = np.array(net.flat if flat is None else flat, float).reshape(-1, net.words.shape[1])
    sizes = np.cumsum([LINKS * rows.shape[1], len(net.symbols), len(net.choices)])
    links, symbols, choices, pairs = np.split(rows, sizes)
    links = links.reshape(net.links.shape)
    kinds, labels, tags = np.split(choices, [4, 4 + net.labels])

    stack, words = [Node(net.labels + len(tags))], list(words)
    total, previous, last = 0.0, None, (None, None)
    for step, decision in enumerate(decisions):
        top = stack.pop()
        inputs = [previous, top.label, *last, *top.first]
        x = np.zeros(rows.shape[1]) if top.features is None else links[0] @ top.features
        around = {ANCESTOR: stack[-1] if stack else None, CORNER: top.corner, CHILD: top.child}
        for link, node in around.items():
            ablated = link in ABLATIONS[ablation]
            inputs.append(node.label if node and ablated else None)
            if node and not ablated:
                x = x + links[link] @ node.features
        for start, symbol in zip(net.reads[LINKS:], inputs, strict=True):
            if symbol is not None:
                x = x + symbols[start + symbol]
        top = replace(top, features=np.append(np.tanh(x[:-1]), 1))
        h = top.features * (1 if keep is None else keep[step])

        total += log_softmax(kinds @ h)[min(decision, PROJECT)]
        if decision == PREDICT:
            tag, pair = last = tuple(words.pop(0))
            start, end = net.starts[tag : tag + 2]
            total += log_softmax(tags @ h)[tag] + log_softmax(pairs[start:end] @ h)[pair - start]
            stack += [top, Node(net.labels + tag, last)]
        elif decision >= PROJECT:
            total += log_softmax(labels @ h)[decision - PROJECT]
            stack.append(Node(decision - PROJECT, top.first, corner=top, child=top))
        else:
            stack.append(replace(stack.pop(), child=top))
        previous = decision
    return total
