"""The evidence for two defaults, on dev data alone: `python -m benchmarks.choices UD_FOLDER`."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pandas as pd
import typer
from scipy.optimize import minimize
from scipy.special import softmax

from tremula import KList, Sentence
from tremula.experiments import protocols
from tremula.lists import metrics
from tremula.lists.klist import arc_counts
from tremula.lists.mom import max_over_marginals
from tremula.lists.spanning import best_tree
from tremula.measure.sigma import METHODS, Loss, learn_sigma
from tremula.models import corpora
from tremula.models.training import train_parser
from tremula.parsers.mixed.mix import schedule
from tremula.parsers.mixed.parser import Mixed

Corpus = tuple[list[Sentence], list[Sentence]]


def main(
    treebanks: Annotated[Path, typer.Argument(help="A folder laid out like a UD release.")],
    choice: Literal["sigma", "distillation"],
) -> None:
    """Print means over the light corpora, with models trained on 300 sentences."""
    light = [
        (protocols.light_sample(corpus.read("train")), corpus.read("dev")[:100])
        for corpus in corpora.in_folder(treebanks)
        if corpus.id in protocols.LIGHT and corpus.has("train")
    ]
    table = pd.DataFrame(sigma(light) if choice == "sigma" else distillation(light))
    print(table.groupby("way", sort=False).mean().round(2).to_string())


def sigma(light: Sequence[Corpus]) -> Iterator[dict[str, object]]:
    """Each way's sigma, and its loss on the same sentences under fresh noise."""
    for data, dev in light:
        model = train_parser(data, parser="shift-reduce")
        for noise in model.parser.noises:
            for method in METHODS:
                start = time.process_time()
                found = learn_sigma(model, dev, noise=noise, k=50, method=method, threads=1).sigma
                seconds = time.process_time() - start
                loss = Loss(model, dev, noise, 50, seed=1000)(found)
                yield {"way": f"{noise}, {method}", "sigma": found, "loss": loss, "s": seconds}


def distillation(light: Sequence[Corpus]) -> Iterator[dict[str, object]]:
    """The UAS of each way to make one tree of a mixed list."""
    lists, ways = [], dict[str, Callable[[KList], np.ndarray]]()
    for data, dev in light:
        model = train_parser(data, parser="mixed")
        assert isinstance(model.parser, Mixed)
        shares = model.parser.mix.shares
        lists.append([(model.sample(sentence, 99), sentence.gold()) for sentence in dev])
    ways["MOM"] = KList.mom
    ways["Sum of marginals"] = lambda trees: best_tree(trees.marginals)
    ways["Each distinct tree votes once"] = lambda trees: trees.distinct()[0].mom()
    for member, name in enumerate(("forward", "backward", "graph")):
        ways[f"The {name} member's votes doubled"] = partial(
            _doubled, schedule(shares, 99) == member
        )
    for name, way in ways.items():
        for corpus in lists:
            right = sum(metrics.correct(way(trees), gold) for trees, gold in corpus)
            yield {"way": name, "UAS": 100 * right / sum(len(gold) for _, gold in corpus)}

    # The rest choose among the list's trees and its MOM tree.
    described = [[_described(trees, gold) for trees, gold in corpus] for corpus in lists]
    for i, corpus_described in enumerate(described):
        others = [one for j, rest in enumerate(described) if j != i for one in rest]
        for name, weights in (
            ("Arc and sibling marginals", np.array([1, 0, 1, 0, 0])),
            ("Arc and grandparent marginals", np.array([1, 0, 0, 1, 0])),
            ("A reranker over all of them, trained on the other corpora", _reranker(others)),
        ):
            right = sum(
                correct[(values @ weights).argmax()] for values, correct in corpus_described
            )
            yield {"way": name, "UAS": 100 * right / sum(len(gold) for _, gold in lists[i])}


def _doubled(chosen: np.ndarray, trees: KList) -> np.ndarray:
    return max_over_marginals(trees.counts + arc_counts(trees.heads[chosen]))


def _described(trees: KList, gold: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each candidate's features (candidates, 5), and its number of right heads."""

    def parts(heads: tuple[int, ...]) -> list[tuple[str, int, int, int]]:
        arcs = list(enumerate(heads, 1))
        return [("sibling", h, a, b) for (a, h), (b, g) in combinations(arcs, 2) if h == g] + [
            ("grandparent", heads[h - 1], h, a) for a, h in arcs if h
        ]

    copies = Counter(map(tuple, trees.heads.tolist()))
    candidates = {heads: parts(heads) for heads in [tuple(trees.mom().tolist()), *copies]}
    votes = Counter[tuple[str, int, int, int]]()
    for heads, count in copies.items():
        votes.update(dict.fromkeys(candidates[heads], count))
    values = []
    for heads, own in candidates.items():
        support = trees.support(np.array(heads))
        # A part counts its marginal less a half: the gain of including it, under Hamming loss.
        higher = [
            sum(votes[part] / len(trees) - 0.5 for part in own if part[0] == kind)
            for kind in ("sibling", "grandparent")
        ]
        values.append([support.sum(), np.log(support).sum(), *higher, np.log1p(copies[heads])])
    return np.array(values), metrics.correct(np.array(list(candidates)), gold)


def _reranker(described: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Log-linear weights that maximise the expected number of right heads."""

    def risk(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros(len(weights))
        for values, correct in described:
            chances = softmax(values @ weights)
            expected = chances @ correct
            total, slope = total + expected, slope + (chances * (correct - expected)) @ values
        return weights @ weights / 2 - total, weights - slope

    return minimize(risk, [1, 0, 0, 0, 0], jac=True, method="L-BFGS-B", options={"maxiter": 15}).x


if __name__ == "__main__":
    typer.run(main)
