"""A phrase-structure tree, kept flat so that nothing needs recursion."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.limits import MAX_CONST_WORDS

TOP = "TOP"
TOKEN = re.compile(r"\S+", re.ASCII)  # CRAFT has words with a no-break space inside.


class Span(NamedTuple):
    """A phrase over `words[start:end]`."""

    label: str
    start: int
    end: int


@dataclass(frozen=True)
class Tree:
    """Tagged words and their phrases. A sentence that nobody has parsed has no spans.

    `spans` is in the order of the opening brackets, and leaves out the root.

    >>> print(Tree(("Dogs", "bark"), ("NNS", "VBP"), (Span("S", 0, 2), Span("NP", 0, 1))))
    (TOP (S (NP (NNS Dogs)) (VBP bark)))
    """

    words: tuple[str, ...]
    tags: tuple[str, ...]
    spans: tuple[Span, ...] = ()

    def __len__(self) -> int:
        return len(self.words)

    def __str__(self) -> str:
        opening, closing = [""] * len(self), [0] * len(self)
        for label, start, end in self.spans:
            opening[start] += f"({label} "
            closing[end - 1] += 1
        leaves = (
            f"{before}({escape(tag)} {escape(word)}){')' * after}"
            for before, tag, word, after in zip(
                opening, self.tags, self.words, closing, strict=True
            )
        )
        return f"({TOP} {' '.join(leaves)})"

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def with_spans(self, spans: Iterable[Span]) -> "Tree":
        """The same words under other phrases. Of two over the same words, the outer comes first."""
        return replace(self, spans=tuple(sorted(spans, key=lambda span: (span.start, -span.end))))

    def children(self) -> list[list[int]]:
        """The children of every node. Word i is node i, span j is node n + j; the root is last."""
        n = len(self)
        children: list[list[int]] = [[] for _ in range(n + len(self.spans) + 1)]
        path = [(len(children) - 1, n)]
        j = 0
        for word in range(n):
            while path[-1][1] <= word:
                path.pop()
            while j < len(self.spans) and self.spans[j].start == word:
                children[path[-1][0]].append(n + j)
                path.append((n + j, self.spans[j].end))
                j += 1
            children[path[-1][0]].append(word)
        return children


Tagged = Tree | Sequence[tuple[str, str]]
"""What can be parsed: a tree, whose spans are ignored, or (word, tag) pairs."""


def unparsed(sentence: Tagged) -> Tree:
    """The words and tags alone, if there are neither too many nor none."""
    if not len(sentence):
        raise InputError("The sentence has no words")
    if len(sentence) > MAX_CONST_WORDS:
        raise InputError(
            f"The sentence has {len(sentence):,} words, over the limit of {MAX_CONST_WORDS}"
        )
    if isinstance(sentence, Tree):
        return Tree(sentence.words, sentence.tags)
    for pair in sentence:
        if isinstance(pair, str) or len(pair) != 2 or not all(map(TOKEN.fullmatch, pair)):
            raise InputError(f"Give each word as (word, tag), with no space in either: {pair!r}")
    words, tags = zip(*sentence, strict=True)
    return Tree(words, tags)


def escape(token: str) -> str:
    """A word or tag as it is spelled between brackets."""
    return token.replace("(", "-LRB-").replace(")", "-RRB-")
