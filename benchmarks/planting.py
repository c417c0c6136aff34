"""Planting wrong heads in a treebank, so that there are known errors to find."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tremula.text.treebank import Sentence

KINDS = ("random", "plausible")
_USUAL = 0.05


def planted(sentences: Sequence[Sentence], kind: str, share: float, seed: int) -> list[Sentence]:
    """The sentences with that share of their heads changed. Every tree stays a tree.

    A random head is any other that keeps it one. A plausible head is the word's grandparent or a
    sibling, as when a phrase is attached too high or too low. Its arc crosses no other, and its
    tag and side are those of at least 5% of the heads of words with the same tag. No parser has a
    say in it.
    """
    chance = random.Random(seed)
    trees = [[0, *sentence.gold().tolist()] for sentence in sentences]
    words = [(i, word) for i, tree in enumerate(trees) for word in range(1, len(tree))]
    tags = Counter(tag for sentence in sentences for tag in sentence.tags)
    shapes = Counter(_shape(sentences[i], trees[i][word], word) for i, word in words)
    usual = {shape for shape, count in shapes.items() if count >= _USUAL * tags[shape[0]]}

    wanted = round(share * len(words))
    for i, word in chance.sample(words, len(words)):
        if not wanted:
            break
        tree = trees[i]
        heads = [h for h in range(1, len(tree)) if h != tree[word] and not _below(tree, h, word)]
        if kind == "plausible":
            heads = [
                head
                for head in heads
                if (head == tree[tree[word]] or tree[head] == tree[word])
                and _shape(sentences[i], head, word) in usual
                and not _crosses(tree, head, word)
            ]
        if heads:
            tree[word] = chance.choice(heads)
            wanted -= 1
    pairs = zip(sentences, trees, strict=True)
    return [replace(sentence, heads=np.array(tree[1:], np.int32)) for sentence, tree in pairs]


def _shape(sentence: Sentence, head: int, word: int) -> tuple[str, str, bool]:
    return sentence.tags[word - 1], sentence.tags[head - 1] if head else "", head < word


def _below(tree: list[int], word: int, ancestor: int) -> bool:
    while word and word != ancestor:
        word = tree[word]
    return word == ancestor


def _crosses(tree: list[int], head: int, word: int) -> bool:
    left, right = sorted((head, word))
    others = (sorted((tree[w], w)) for w in range(1, len(tree)) if w != word)
    return any(a < left < b < right or left < a < right < b for a, b in others)
