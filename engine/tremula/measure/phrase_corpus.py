"""A whole corpus through the constituency parser: its trees, and their scores where it has gold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.base.parallel import Progress, ordered_map
from tremula.const.klist import Diversity, TreeList
from tremula.const.model import Model
from tremula.const.scoring import score, total
from tremula.const.tree import Tree
from tremula.lists.methods import KBEST, Method
from tremula.lists.noise import MULTIPLICATIVE


class Outcome(NamedTuple):
    """What is kept of one list."""

    mom: Tree
    oracle: Tree | None
    diversity: Diversity


@dataclass(frozen=True)
class ParsedCorpus:
    """Scores are over the sentences that have a gold tree, and diversity is a mean over all."""

    sentences: Sequence[Tree]
    best: list[Tree]
    outcomes: dict[Method, list[Outcome]]

    def summary(self, method: Method) -> dict[str, float]:
        means = np.mean([outcome.diversity for outcome in self.outcomes[method]], axis=0)
        scores = {
            name: total(score(gold, tree) for gold, tree in pairs if tree).f1
            for name, trees in self._scored(method).items()
            for pairs in [zip(self.sentences, trees, strict=True)]
        }
        return scores | dict(zip(Diversity._fields, means.tolist(), strict=True))

    def table(self, method: Method) -> pd.DataFrame:
        """A row for each sentence."""
        columns: dict[str, Sequence[object]] = {
            "number": range(1, len(self.sentences) + 1),
            "text": [sentence.text for sentence in self.sentences],
        }
        for name, trees in self._scored(method).items():
            pairs = zip(self.sentences, trees, strict=True)
            columns[name] = [score(gold, tree).f1 if tree else np.nan for gold, tree in pairs]
        columns["distinct_trees"] = [o.diversity.distinct_trees for o in self.outcomes[method]]
        return pd.DataFrame(columns)

    def brackets(self, method: Method | None = None) -> str:
        """The MOM trees of a method, or else the 1-best trees, one a line."""
        trees = [outcome.mom for outcome in self.outcomes[method]] if method else self.best
        return "".join(f"{tree}\n" for tree in trees)

    def _scored(self, method: Method) -> dict[str, list[Tree | None]]:
        """The trees behind each score, with None for a sentence that has no gold."""
        if not any(sentence.spans for sentence in self.sentences):
            return {}
        rows = zip(self.best, self.outcomes[method], strict=True)
        trees = [(best, o.mom, o.oracle) if o.oracle else (None,) * 3 for best, o in rows]
        return {
            name: [row[column] for row in trees]
            for column, name in enumerate(("best_f1", "f1", "oracle_f1"))
        }


def parse_corpus(
    model: Model,
    sentences: Sequence[Tree],
    methods: Sequence[Method],
    threads: int | None = None,
    progress: Progress | None = None,
) -> ParsedCorpus:
    """Each sentence's best tree, and a perturbed or K-best list by each of the `methods`."""

    def run(sentence: Tree) -> tuple[Tree, list[Outcome]]:
        lists = (_list(model, sentence, method) for method in methods)
        return model.parse(sentence), [
            Outcome(trees.mom(), trees.oracle() if sentence.spans else None, trees.diversity())
            for trees in lists
        ]

    done = list(ordered_map(run, sentences, threads, progress))
    outcomes = {method: [row[i] for _, row in done] for i, method in enumerate(methods)}
    return ParsedCorpus(sentences, [best for best, _ in done], outcomes)


def _list(model: Model, sentence: Tree, method: Method) -> TreeList:
    if method.kind == KBEST:
        return model.kbest(sentence, method.k)
    noise, sigma = method.noise or MULTIPLICATIVE, method.sigma
    if isinstance(sigma, tuple):
        raise InputError("The constituency parser takes one sigma")
    return model.sample(sentence, method.k, noise=noise, sigma=sigma, seed=method.seed)
