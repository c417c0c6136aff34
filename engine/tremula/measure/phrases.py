"""What a way of making lists achieves on a corpus."""

from collections.abc import Callable, Sequence

import numpy as np

from tremula.base.parallel import Progress, ordered_map
from tremula.const.klist import Diversity, TreeList
from tremula.const.scoring import Score, score, total
from tremula.const.tree import Tree
from tremula.measure.bootstrap import Ratios, paired_bootstrap


def describe(trees: TreeList, gold: Tree | None) -> dict[str, float]:
    """One list's diversity and, if there is a gold tree, its scores."""
    return summarise(lambda _: trees, [gold], 1)[0] if gold else trees.diversity()._asdict()


def summarise(
    make_list: Callable[[Tree], TreeList],
    gold: Sequence[Tree],
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[dict[str, float], list[Score]]:
    """MOM's scores, the oracle's F1 and the mean diversity; and MOM's score on each sentence."""

    def run(tree: Tree) -> tuple[Score, Score, Diversity]:
        trees = make_list(tree)
        return score(tree, trees.mom()), score(tree, trees.oracle(tree)), trees.diversity()

    moms, oracles, diversities = zip(*ordered_map(run, gold, threads, progress), strict=True)
    mom = total(moms)
    return {
        "recall": mom.recall,
        "precision": mom.precision,
        "f1": mom.f1,
        "oracle_f1": total(oracles).f1,
        **dict(zip(Diversity._fields, np.mean(diversities, axis=0).tolist(), strict=True)),
    }, list(moms)


def gain_interval(scores: Sequence[Score], baseline: Sequence[Score]) -> tuple[float, float]:
    """A 95% interval for the gain in F1 over `baseline`, by a paired bootstrap over sentences."""

    def f1(counted: Sequence[Score]) -> Ratios:
        matched = [[200 * score.matched] for score in counted]
        return Ratios(np.array(matched), np.array([[s.gold + s.predicted] for s in counted]))

    found = paired_bootstrap(f1(scores), f1(baseline))
    return float(found.low[0]), float(found.high[0])
