"""The numbering of labels, tags and tag-word pairs."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tremula.const.derivation import PROJECT, Decision, Label, derive, frequent_chains
from tremula.const.tree import Tree, escape
from tremula.text.labels import check_labels

CHAIN_COUNT = 200
SHAPES = 4


def shape(word: str) -> int:
    """The class of a rare word: with a digit, like "mRNA", like "Paris", or plain."""
    if any(map(str.isdigit, word)):
        return 3
    return 2 if word[1:] != word[1:].lower() else int(word[:1].isupper())


def _key(word: str) -> str:
    return escape(word).lower()


class Vocabulary:
    """`words` lists each tag's lower-cased words, with the most open tag first.

    A tag's pairs are numbered in one run, from `starts[tag]`: first its unknown words, one for
    each shape, and then its known words. With no words at all, a tag has a single unknown word.
    """

    def __init__(self, labels: Iterable[Sequence[str]], words: Mapping[str, Sequence[str]]) -> None:
        self.labels: list[Label] = [tuple(label) for label in labels]
        self.words = dict(words)
        check_labels("phrase label", map(" ".join, self.labels))
        check_labels("tag", self.words)
        self.tags = {tag: index for index, tag in enumerate(words)}
        self.shapes = SHAPES if any(words.values()) else 1
        self.starts = np.cumsum([0, *(self.shapes + len(known) for known in words.values())])
        self.pairs = {
            (tag, word): int(start) + self.shapes + index
            for start, (tag, known) in zip(self.starts, words.items(), strict=False)
            for index, word in enumerate(known)
        }
        # A decision's code is its kind, plus its label's number if it projects.
        self.decisions = [Decision(kind) for kind in range(PROJECT)]
        self.decisions += [Decision(PROJECT, label) for label in self.labels]
        self.codes = {decision: code for code, decision in enumerate(self.decisions)}

    @classmethod
    def of(cls, trees: Sequence[Tree], min_count: int | None) -> "Vocabulary":
        """Keep the pairs that occur `min_count` times or more; none, if that is None."""
        chains = frequent_chains(trees, CHAIN_COUNT)
        labels = {label for tree in trees for _, label in derive(tree, chains) if label}
        pairs = Counter(
            pair for tree in trees for pair in zip(tree.tags, map(_key, tree.words), strict=True)
        )
        types = Counter(tag for tag, _ in pairs)
        words: dict[str, list[str]] = {tag: [] for tag, _ in types.most_common()}
        for (tag, word), count in pairs.most_common():
            if min_count is not None and count >= min_count:
                words[tag].append(word)
        return cls(sorted(labels), words)

    def encode(self, sentence: Tree) -> np.ndarray:
        """(n, 2): each word's tag and pair.

        An unknown tag is read as one that the word is known with, or else as the most open one.
        """
        rows = []
        for word, tag in zip(sentence.words, sentence.tags, strict=True):
            lower = _key(word)
            if tag not in self.tags:
                known = (tag for tag in self.tags if (tag, lower) in self.pairs)
                tag = next(known, next(iter(self.tags)))
            unknown = self.starts[self.tags[tag]] + shape(word) % self.shapes
            rows.append((self.tags[tag], self.pairs.get((tag, lower), unknown)))
        return np.array(rows, np.int32)

    def derive(self, tree: Tree) -> np.ndarray:
        """The codes of a tree's derivation. KeyError if it needs a label that is not here."""
        return np.array([self.codes[step] for step in derive(tree, self.labels)], np.int32)
