"""`compare` in memory: the same table, with the trees behind it, and nothing written to disk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from tremula.base import notes
from tremula.base.parallel import Progress, stage
from tremula.experiments.plan import Cell, Gold, Plan, naming, note_footing
from tremula.measure.comparison import Comparison
from tremula.measure.evaluation import Evaluation, evaluate
from tremula.measure.standings import Tally, tally
from tremula.measure.systems import Held, Ready, System
from tremula.text.treebank import Sentence


class Run(NamedTuple):
    """One system on one corpus, at one seed."""

    tally: Tally | None  # None without gold trees.
    evaluation: Evaluation | None  # Kept for the first seed alone.


Known = dict[tuple[str, int], notes.Noted[Run]]
"""Earlier runs, by the digest of their inputs and their seed."""


@dataclass(frozen=True, eq=False)
class Examined:
    plan: Plan
    golds: Mapping[str, Gold]
    runs: Mapping[Cell, list[Run]]
    said: Sequence[str]
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    def table(self, baseline: str) -> pd.DataFrame:
        """What `compare` gives. It needs gold trees."""
        if baseline not in self._tables:
            tallies = {c: [run.tally for run in runs if run.tally] for c, runs in self.runs.items()}
            self._tables[baseline] = self.plan.table(self.golds, tallies, baseline, self.said)
        return self._tables[baseline]

    def comparison(self, corpus: str) -> Comparison:
        """Each system's lists of that corpus, at the first seed."""
        firsts = {c.system.name: self.runs[c][0].evaluation for c in self._cells(corpus)}
        return Comparison({name: found for name, found in firsts.items() if found})

    def sentences(self, corpus: str) -> list[Sentence]:
        """Those that were scored, as the corpus has them."""
        return self._cells(corpus)[0].sentences

    def _cells(self, corpus: str) -> list[Cell]:
        return [cell for cell in self.runs if cell.corpus == corpus]


def examine(
    golds: Mapping[str, Gold],
    systems: Sequence[System],
    held: Held,
    *,
    seeds: int = 1,
    seed: int = 0,
    sample: int | None = None,
    scored: bool = True,
    known: Known | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Examined:
    """As `compare` with `skip_invalid`. Unless they are `scored`, sentences need no gold trees.

    Runs that are `known` are not done again, and it is left holding those of this call.
    """
    plan = Plan.of(systems, seeds, seed, sample, skip_invalid=True)
    known = {} if known is None else known
    with notes.overheard() as said:
        cells: dict[Cell, Ready] = {}
        for name, gold in golds.items():
            cells |= plan.cells(name, gold.items, held, scored)
        note_footing(list(cells))

        def run(cell: Cell, seed: int, report: Progress | None) -> notes.Noted[Run]:
            model, sentences, method = cells[cell]
            with naming(cell.system, cell.corpus), notes.collected() as texts:
                result = evaluate(model, sentences, replace(method, seed=seed), threads, report)
            is_first = seed == plan.seeds_of(cell)[0]
            return notes.Noted(
                Run(tally(result) if scored else None, result if is_first else None), texts
            )

        wanted = {(cell.inputs, seed): cell for cell in cells for seed in plan.seeds_of(cell)}
        runs = {key: found for key, found in list(known.items()) if key in wanted}
        for cell in cells:  # A seed that has become the first has no trees yet.
            first = cell.inputs, plan.seeds_of(cell)[0]
            if first in runs and not runs[first].result.evaluation:
                del runs[first]
        known.clear()
        known.update(runs)
        missing = [key for key in wanted if key not in runs]
        for place, key in enumerate(missing):
            runs[key] = known[key] = run(wanted[key], key[1], stage(progress, place, len(missing)))
        by_cell = {c: [runs[c.inputs, seed].get() for seed in plan.seeds_of(c)] for c in cells}
    return Examined(plan, golds, by_cell, said)
