"""Max over marginals for phrase structure: one tree from labelled-span marginals, by CKY."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

import numpy as np

from tremula.base.jit import kernel
from tremula.const.derivation import Label
from tremula.const.tree import Span, Tree

COST = 0.45
"""What a phrase's marginal must exceed to earn its place.

Trees differ in their number of phrases, so each has a cost. Expected F1 is highest when that is
half the F1 reached (Lipton et al. 2014), which is near 0.9 here.
"""

Bracket = tuple[Span, int]
"""A span, and how often the tree has already had it: NP can stand twice over the same words."""


def brackets(spans: Iterable[Span]) -> Iterator[Bracket]:
    seen: dict[Span, int] = {}
    for span in spans:
        seen[span] = seen.get(span, -1) + 1
        yield span, seen[span]


def max_over_marginals(trees: Iterable[Tree], marginals: Mapping[Bracket, float]) -> Tree:
    """The tree with the highest sum of marginals less `COST`.

    Over any one stretch of words it has no phrase, or the chain of phrases that one of `trees`
    has there: S and SQ at 50% each are rivals, not a unary chain. The whole sentence gets a chain.
    """
    chains: dict[tuple[int, int], dict[Label, float]] = defaultdict(dict)
    for tree in trees:
        for extent, group in groupby(tree.spans, lambda span: (span.start, span.end)):
            spans = list(group)
            label = tuple(span.label for span in spans)
            if label not in chains[extent]:
                chains[extent][label] = sum(marginals[item] - COST for item in brackets(spans))
    n = len(tree)
    gains = np.zeros((n + 1, n + 1))
    for extent, rivals in chains.items():
        gains[extent] = max(0, *rivals.values())
    splits = _cky(gains)

    spans, agenda = [], [(0, n)]
    while agenda:
        start, end = extent = agenda.pop()
        if extent in chains and (gains[extent] > 0 or end - start == n):
            rivals = chains[extent]
            spans += [Span(label, start, end) for label in max(rivals, key=rivals.__getitem__)]
        if end - start > 1:
            agenda += [(start, int(splits[extent])), (int(splits[extent]), end)]
    return tree.with_spans(spans)


@kernel(allocates=True)
def _cky(gains: np.ndarray) -> np.ndarray:
    """[start, end]: where the best binary bracketing of each stretch splits it."""
    size = len(gains)
    best = gains.copy()
    splits = np.zeros((size, size), np.int32)
    for width in range(2, size):
        for start in range(size - width):
            end = start + width
            inside = -1.0
            for split in range(start + 1, end):
                if best[start, split] + best[split, end] > inside:
                    inside = best[start, split] + best[split, end]
                    splits[start, end] = split
            best[start, end] += inside
    return splits
