"""A derivation step by step: the stack, and what the network expected next."""

from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.const.derivation import (
    KINDS,
    PREDICT,
    PROJECT,
    Configuration,
    Decision,
    replay,
)
from tremula.const.model import Model
from tremula.const.network import FIRST_LABEL, forward, log_softmax, unroll
from tremula.const.tree import Tree


class Step(NamedTuple):
    before: Configuration
    decision: str  # Such as "predict NN", "project S-VP" or "attach".
    options: dict[str, float]  # The probability of every decision, likeliest first.
    word_probability: float | None  # Of the word given its tag, if this step predicts one.
    word_is_known: bool  # Otherwise that probability is shared by all rare words of its shape.
    log_probability: float  # Of the derivation up to and including this step.


def explain(model: Model, tree: Tree) -> list[Step]:
    """The steps of a tree's derivation, with the noiseless model's probabilities."""
    net, vocabulary = model.net, model.vocabulary
    try:
        codes = vocabulary.derive(tree)
    except KeyError as error:
        label = "-".join(error.args[0].label)
        raise InputError(f"The model has never seen the label {label!r}") from None
    words = vocabulary.encode(tree)
    decisions = [vocabulary.decisions[code] for code in codes]
    predictions = [f"{KINDS[PREDICT]} {tag}" for tag in vocabulary.tags]
    names = [*map(_name, vocabulary.decisions[PREDICT + 1 :]), *predictions]
    first_tag = FIRST_LABEL + net.labels

    steps, total = [], 0.0
    for index, features in enumerate(forward(net, unroll(net, words, codes))):
        kinds = _distribution(net.choices[:FIRST_LABEL], features)
        labels = kinds[PROJECT] * _distribution(net.choices[FIRST_LABEL:first_tag], features)
        tags = kinds[PREDICT] * _distribution(net.choices[first_tag:], features)
        chances = np.concatenate([kinds[PREDICT + 1 : PROJECT], labels, tags])
        options = {names[i]: float(chances[i]) for i in np.argsort(-chances, kind="stable")}
        before = replay(decisions[:index])
        taken, word, known = _name(decisions[index]), None, False
        if decisions[index].kind == PREDICT:
            tag, pair = words[before.position]
            start, end = net.starts[tag : tag + 2]
            taken = predictions[tag]
            word = float(_distribution(net.words[start:end], features)[pair - start])
            known = bool(pair - start >= vocabulary.shapes)
            total += np.log(word)
        total += np.log(options[taken])
        steps.append(Step(before, taken, options, word, known, float(total)))
    return steps


def _name(decision: Decision) -> str:
    return f"{KINDS[decision.kind]} {'-'.join(decision.label)}".strip()


def _distribution(weights: np.ndarray, features: np.ndarray) -> np.ndarray:
    logs = np.empty(len(weights), np.float32)
    log_softmax(weights, features, logs)
    return np.exp(logs, dtype=float)
