"""A derivation step by step: the stack, and what the network expected next."""

from typing import NamedTuple

import numpy as np

from tremula.const.derivation import (
    KINDS,
    PREDICT,
    PROJECT,
    Configuration,
    Decision,
    derive,
    replay,
)
from tremula.const.model import Model
from tremula.const.network import (
    COLUMNS,
    FIRST_LABEL,
    activate,
    advance,
    aligned,
    begin,
    log_softmax,
    new_products,
)
from tremula.const.tree import Tree


class Step(NamedTuple):
    before: Configuration
    decision: str  # Such as "predict NN", "project S-VP" or "attach".
    options: dict[str, float]  # The probability of every decision, likeliest first.
    word_probability: float | None  # Of the word given its tag, if this step predicts one.
    word_is_known: bool  # Otherwise that probability is shared by all rare words of its shape.
    log_probability: float  # Of the derivation up to and including this step.
    after: Configuration
    stand_in: str  # If the model has never seen this step's label, the one that it reads instead.


def explain(model: Model, tree: Tree) -> list[Step]:
    """The steps of a tree's derivation, with the noiseless model's probabilities.

    A label that the model has never seen has a probability of 0. The network then goes on from the
    label that it finds likeliest there.
    """
    net, vocabulary = model.net, model.vocabulary
    words, decisions = vocabulary.encode(tree).tolist(), derive(tree, vocabulary.labels)
    predictions = [f"{KINDS[PREDICT]} {tag}" for tag in vocabulary.tags]
    names = [*map(_name, vocabulary.decisions[PREDICT + 1 :]), *predictions]
    first_tag = FIRST_LABEL + net.labels
    rows = np.empty((len(decisions) + 1, COLUMNS), np.int32)
    history, products = aligned(len(decisions), net.words.shape[1]), new_products(net, 1)
    begin(net, rows)

    steps, total, before = [], 0.0, replay([])
    for index, decision in enumerate(decisions):
        activate(net, rows, history, index, products)
        features = history[index]
        kinds = _distribution(net.choices[:FIRST_LABEL], features)
        labels = kinds[PROJECT] * _distribution(net.choices[FIRST_LABEL:first_tag], features)
        tags = kinds[PREDICT] * _distribution(net.choices[first_tag:], features)
        chances = np.concatenate([kinds[PREDICT + 1 : PROJECT], labels, tags])
        options = {names[i]: float(chances[i]) for i in np.argsort(-chances, kind="stable")}
        taken, word, known, stand_in = _name(decision), None, False, ""
        tag, pair = words[min(before.position, len(words) - 1)]
        if decision.kind == PREDICT:
            start, end = net.starts[tag : tag + 2]
            taken = predictions[tag]
            word = float(_distribution(net.words[start:end], features)[pair - start])
            known = bool(pair - start >= vocabulary.shapes)
            total += np.log(word)
        if decision in vocabulary.codes:
            code = vocabulary.codes[decision]
            total += np.log(options[taken])
        else:
            code = PROJECT + int(labels.argmax())
            stand_in = "-".join(vocabulary.decisions[code].label)
            options[taken], total = 0.0, -np.inf
        after = replay(decisions[: index + 1])
        steps.append(Step(before, taken, options, word, known, float(total), after, stand_in))
        advance(net, rows, index, code, tag, pair, index + 1)
        before = after
    return steps


def _name(decision: Decision) -> str:
    return f"{KINDS[decision.kind]} {'-'.join(decision.label)}".strip()


def _distribution(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    logs = np.empty(len(weights), np.float32)
    log_softmax(weights, features, logs)
    return np.exp(logs, dtype=float)
