"""How many real corrections Review finds: `python -m benchmarks.corrections DATA [--save]`."""

import json
import warnings
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from benchmarks.cases import PLANTED, Case, planted_case, real_case
from benchmarks.fitting import fitted
from benchmarks.review import caught
from tremula.base.folders import cache_root
from tremula.base.notes import Note
from tremula.review import weights
from tremula.review.evidence import OUTSIDE, OWN, SEATS, Evidence

_CACHE = cache_root() / "review-evidence"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds corrections/ and ud/.")],
    cache: Annotated[Path, typer.Option(help="Keeps the evidence on each file.")] = _CACHE,
    save: Annotated[bool, typer.Option("--save", help="Fit to all, and ship that.")] = False,
) -> None:
    """Print the percentage of each treebank's corrections that rank in its top 5% of words.

    Each is ranked with weights that were fitted to the others. Empty the cache when a judge or a
    sign has changed.
    """
    warnings.simplefilter("ignore", Note)
    files = sorted((data / "corrections").glob("*.before.conllu*"))
    if not files:
        raise typer.BadParameter(f"There are no .before.conllu files in {data / 'corrections'}")
    cases = [real_case(file, cache) for file in files]
    cases += [planted_case(name, data / "ud", cache) for name in PLANTED]
    rows = pd.DataFrame([row for case in cases if case.is_real for row in held_out(case, cases)])
    table = rows.pivot(index="treebank", columns="judges")
    table.loc["Mean"] = table.mean()
    for changes in table.columns.unique(0):
        print(f"\nChanged {changes}", table[changes].round(1).to_string(), sep="\n")
    if save:
        panels = (seats for size in (1, 2, 3) for seats in combinations(SEATS, size))
        fits = {cases[0].before(seats).panel: fitted(cases, seats) for seats in panels}
        weights.FILE.write_text(json.dumps({"version": 1, "panels": fits}, indent=1) + "\n")


def held_out(case: Case, cases: Sequence[Case]) -> Iterator[dict[str, object]]:
    others, words = [each for each in cases if each is not case], ~case.punctuation
    head, relation, tag = case.changed[:, words]
    for judges, evidence in (
        ("provisional", case.provisional),
        ("offline", case.before((OWN, OUTSIDE))),
        ("multilingual", case.evidence),
    ):
        doubt = _doubt(evidence, fitted(others, list(evidence.contests)))[words]
        yield {
            "treebank": case.name,
            "judges": judges,
            "heads or relations": caught(doubt, head | relation),
            "heads": caught(doubt, head),
            "tags alone": caught(doubt, tag),
        }


def _doubt(evidence: Evidence, fit: weights.Weights) -> np.ndarray:
    odds = weights.log_odds(evidence, fit)
    return weights.overall(weights.weighed(evidence, odds, weights.slip_rate(odds)))


if __name__ == "__main__":
    typer.run(main)
