"""The single-root spanning tree, beside ufal.chu_liu_edmonds, which allows several roots."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from ufal.chu_liu_edmonds import chu_liu_edmonds

from benchmarks.timing import Figure, fastest
from tremula.lists.spanning import best_tree

BATCH = 200


def measure(data: Path) -> Iterator[Figure]:
    for words in (20, 50, 100):
        scores = np.random.default_rng(0).normal(size=(BATCH, words + 1, words + 1))
        scores[:, 0] -= 100  # So that the peer too takes one root.
        turned = np.ascontiguousarray(scores.transpose(0, 2, 1))
        if best_tree(scores).tolist() != _peer(turned):
            raise AssertionError("The two decoders differ")
        times = fastest({"ours": partial(best_tree, scores), "peer": partial(_peer, turned)}, 5)
        ours, peer = (1e6 * seconds / BATCH for seconds in times.values())
        yield f"{words} words", peer / ours, f"times faster: {ours:.1f} µs against {peer:.1f}"


def _peer(batch: np.ndarray) -> list[list[int]]:
    return [chu_liu_edmonds(scores)[0][1:] for scores in batch]
