"""A list of K phrase-structure trees for one sentence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from tremula.base.errors import InputError
from tremula.const.mom import Bracket, brackets, max_over_marginals
from tremula.const.readings import Readings, readings_of
from tremula.const.scoring import score
from tremula.const.tree import Span, Tagged, Tree
from tremula.lists import metrics
from tremula.lists.analyses import Analyses
from tremula.lists.methods import Method


class Diversity(NamedTuple):
    distinct_trees: int
    pairwise_distance: float  # The percentage of two members' phrases that only one of them has.
    distinct_spans: int
    span_entropy: float  # Of each span's being in or out, summed, in bits a word.


class TreeList(Analyses[Tree, Tagged]):
    """Members count alike unless they have `log_weights`."""

    def __init__(
        self,
        trees: Iterable[Tree],
        log_weights: Sequence[float] | None = None,
        sentence: Tagged | None = None,
        method: Method | None = None,
        sources: str | Sequence[str] = "",
    ) -> None:
        self.trees = list(trees)
        logs = np.zeros(len(self.trees)) if log_weights is None else np.array(log_weights)
        self.weights = np.exp(logs - logs.max())
        super().__init__(sentence, method, sources)

    def __len__(self) -> int:
        return len(self.trees)

    def __getitem__(self, index: int) -> Tree:
        return self.trees[index]

    def __repr__(self) -> str:
        return f"<TreeList of {len(self)} trees over {len(self[0])} words>"

    @cached_property
    def marginals(self) -> dict[Span, float]:
        """The share of the list that holds each labelled span."""
        return {span: share for (span, again), share in self._shares.items() if not again}

    def mom(self) -> Tree:
        """The max-over-marginals tree. It need not be in the list."""
        return max_over_marginals(self._votes, self._shares)

    def support(self, tree: Tree) -> list[float]:
        """The marginal of each span of a tree."""
        return [self._shares.get(bracket, 0.0) for bracket in brackets(tree.spans)]

    def readings(self) -> Readings:
        """The few groups of trees that differ in meaning, and the choices that tell them apart."""
        return readings_of(self.trees, self.weights)

    def distinct(self) -> tuple[Self, list[int]]:
        """Each tree once and with the same weight, and how often it occurs."""
        trees, counts = super().distinct()
        trees.weights = np.ones(len(trees))
        return trees, counts.tolist()

    def f1(self, gold: Tree | None = None) -> np.ndarray:
        """(K,): the labelled F1 of each tree."""
        right = self._own_sentence() if gold is None else gold
        if not isinstance(right, Tree) or not right.spans:
            raise InputError("The sentence has no gold tree to score against")
        scores = {tree: score(right, tree).f1 for tree in self._votes}
        return np.array([scores[tree] for tree in self.trees])

    accuracy = f1

    def diversity(self) -> Diversity:
        """How much the members differ, each counting alike."""
        held = np.array(list(TreeList(self.trees)._shares.values()))
        votes = np.array([held, 1 - held])
        apart = metrics.disagreement(votes, len(self)).sum()
        return Diversity(
            distinct_trees=len(self._votes),
            pairwise_distance=float(100 * apart / (2 * held.sum() or 1)),
            distinct_spans=len(self.marginals),
            span_entropy=float(metrics.entropy(votes).sum()) / len(self[0]),
        )

    def _members_at(self, places: np.ndarray) -> dict[str, Any]:
        trees = [self.trees[place] for place in places.tolist()]
        return {"trees": trees, "weights": self.weights[places]}

    def _find_distinct(self) -> tuple[np.ndarray, np.ndarray]:
        numbers: dict[Tree, int] = {}
        rows = [[numbers.setdefault(tree, len(numbers))] for tree in self.trees]
        return metrics.distinct(np.array(rows))

    @cached_property
    def _votes(self) -> dict[Tree, float]:
        votes: dict[Tree, float] = defaultdict(float)
        for tree, weight in zip(self.trees, self.weights.tolist(), strict=True):
            votes[tree] += weight
        return votes

    @cached_property
    def _shares(self) -> dict[Bracket, float]:
        sums: dict[Bracket, float] = defaultdict(float)
        for tree, vote in self._votes.items():
            for bracket in brackets(tree.spans):
                sums[bracket] += vote
        everyone = sum(self._votes.values())
        return {bracket: vote / everyone for bracket, vote in sums.items()}
