"""Every tree of a small sentence, and made-up sentences, for checking against brute force."""

import random
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

from tremula.text.treebank import from_words


def ancestors(heads, word):
    seen = []
    while word and word not in seen:
        seen.append(word)
        word = heads[word - 1]
    return seen if word == 0 else None


def is_tree(heads):
    words = range(1, len(heads) + 1)
    return list(heads).count(0) == 1 and all(ancestors(heads, word) for word in words)


def is_projective(heads):
    return all(
        head in ancestors(heads, between)
        for word, head in enumerate(heads, 1)
        if head
        for between in range(min(word, head) + 1, max(word, head))
    )


@cache
def all_trees(n):
    return np.array([heads for heads in product(range(n + 1), repeat=n) if is_tree(heads)])


@cache
def projective_trees(n):
    return [tuple(heads) for heads in all_trees(n).tolist() if is_projective(heads)]


def random_sentence(n, seed):
    """Few words and tags, so that features repeat and scores tie, under a random tree."""
    chance = random.Random(seed)
    order = chance.sample(range(1, n + 1), n)
    heads = np.zeros(n, np.int32)
    for i in range(1, n):
        heads[order[i] - 1] = chance.choice(order[:i])
    forms = chance.choices(["a", "b", "c", "d"], k=n)
    return replace(from_words(forms, chance.choices(["NOUN", "VERB", "ADP"], k=n)), heads=heads)
