"""What fixed heads and relations leave open of a sentence's tree."""

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tremula.text.fixed import Fixed, named, refusal
from tremula.text.treebank import FREE, Sentence


def mirrored(heads: np.ndarray) -> np.ndarray:
    """Heads (..., n) as they are when the words are numbered from the other end."""
    turned = heads[..., ::-1]
    return np.where(turned > 0, heads.shape[-1] + 1 - turned, turned)


@dataclass(frozen=True, eq=False)
class Constraints:
    heads: np.ndarray  # (n,): each word's fixed head, or FREE. Some tree holds them all.
    may_be_root: np.ndarray  # (n,) of bool. A fixed relation such as `obj` needs a word as head.

    @classmethod
    def of(cls, sentence: Sentence, fixed: Fixed, of_roots: Container[str] = ()) -> Self:
        """`of_roots` are the relations, other than `root`, that a treebank gives its roots."""
        fixed.check(sentence)
        words = range(1, len(sentence) + 1)
        heads = np.array([fixed.heads.get(word, FREE) for word in words], np.int32)
        if 0 in fixed.heads.values():
            return cls(heads, heads == 0)
        dependents = [word for word, deprel in fixed.deprels.items() if deprel not in of_roots]
        may_be_root = (heads == FREE) & ~np.isin(words, dependents)
        if not may_be_root.any():
            free = [word for word in words if word not in fixed.heads]
            cause = f"no word can be the root, given the relation of {named(sentence, free)}"
            raise refusal(sentence, free[0], cause)
        return cls(heads, may_be_root)

    @classmethod
    def of_heads(cls, heads: np.ndarray) -> Self:
        return cls(heads, heads == (0 if 0 in heads else FREE))

    def mirrored(self) -> Self:
        return type(self)(mirrored(self.heads), self.may_be_root[::-1])

    @cached_property
    def below(self) -> np.ndarray:
        """(n+1, n+1) of bool: whether one word is the other, or above it by fixed arcs."""
        below, heads = np.eye(len(self.heads) + 1, dtype=bool), [FREE, *self.heads.tolist()]
        for word, head in enumerate(heads):
            while head != FREE:
                below[head, word], head = True, heads[head]
        return below

    @cached_property
    def possible(self) -> np.ndarray:
        """(n+1, n+1) of bool, [head, dependent]: the arcs that some allowed tree has."""
        possible = ~self.below.T
        possible[0, 1:] = self.may_be_root
        possible[:, 0] = False
        words = np.flatnonzero(self.heads != FREE) + 1
        if self.may_be_root.sum() == 1:
            possible[1:, self.may_be_root.argmax() + 1] = False
        possible[:, words] = False
        possible[self.heads[words - 1], words] = True
        return possible

    def held_by(self, trees: np.ndarray) -> np.ndarray:
        """For each of `trees` (..., n), whether it is allowed."""
        return self.possible[trees, np.arange(1, len(self.heads) + 1)].all(axis=-1)

    def masked(self, scores: np.ndarray) -> np.ndarray:
        """Arc scores with -inf for what is ruled out. A fixed arc holds even if they barred it."""
        masked = np.where(self.possible, scores, -np.inf)
        words = np.flatnonzero(self.heads != FREE) + 1
        masked[self.heads[words - 1], words] = 0
        return masked

    def conditional(self, chances: np.ndarray) -> np.ndarray:
        """Each word's `chances` [head, dependent], shared out among the heads that it can have."""
        kept = chances * self.possible
        kept[:, 1:] /= kept[:, 1:].sum(axis=0)
        return kept
