"""Corpora × systems × seeds as one table. Each of them is a job of the runner."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.files import FilePath, name_of
from tremula.base.limits import check_whole
from tremula.base.parallel import Progress
from tremula.experiments.plan import Cell, Gold, Plan, inputs, naming, note_footing
from tremula.experiments.runner import Job, Runner, Tables
from tremula.measure.evaluation import evaluate
from tremula.measure.standings import tally
from tremula.measure.systems import System
from tremula.text import treebank
from tremula.text.treebank import Sentence

Corpus = FilePath | Sequence[Sentence]


def compare(
    corpora: Corpus | Sequence[FilePath] | Mapping[str, Corpus],
    systems: Sequence[System | str],
    *,
    seeds: int = 1,
    seed: int = 0,
    baseline: str | None = None,
    sample: int | None = None,
    skip_invalid: bool = False,
    folder: FilePath | None = None,
    scheduler: str | None = None,
    threads: int | None = None,
    progress: Progress = lambda done, total: None,
) -> pd.DataFrame:
    """A row for each corpus and system, with the settings that made them in `attrs`.

    Each system runs with `seeds` seeds, from `seed` on. Gains are over the system named `baseline`,
    by default the first, or with "1-best" over each system's own best tree. `sample` scores only so
    many sentences of each corpus, the same for every seed. `skip_invalid` leaves out, for all the
    systems, a sentence that any of them cannot be scored on. Finished jobs are kept in `folder`, if
    there is one, and are not done again.
    """
    plan = Plan.of(systems, seeds, seed, sample, skip_invalid)
    plan.baseline(baseline)
    if threads is not None:
        check_whole("The number of threads", threads, 1, 256)
    golds = {name: _gold(source) for name, source in _named(corpora).items()}
    with notes.overheard() as said:
        cells = [cell for name in golds for cell in plan.cells(name, golds[name].items, {})]
        note_footing(cells)
        by_cell = {cell: _jobs(plan, cell, 1 if scheduler else threads) for cell in cells}
        jobs = {job.name: job for own in by_cell.values() for job in own}
        with ExitStack() as stack:
            kept = Path(folder or stack.enter_context(TemporaryDirectory()))
            runner = Runner(kept, 1, scheduler, progress)
            found = runner.rows({"experiment": "compare"}, list(jobs.values()))["tallies"]
        for text in (text for one in found for text in one["notes"]):
            notes.note(text)
    tallies = dict(zip(jobs, found, strict=True))
    runs = {cell: [tallies[job.name] for job in own] for cell, own in by_cell.items()}
    return plan.table(golds, runs, baseline, said)


def _jobs(plan: Plan, cell: Cell, threads: int | None) -> list[Job]:
    work = partial(_work, replace(cell, system=cell.system.absolute()), plan.skip_invalid, threads)
    return [Job(f"{cell.inputs}-{seed}", partial(work, seed)) for seed in plan.seeds_of(cell)]


def _work(cell: Cell, skip_invalid: bool, threads: int | None, seed: int) -> Tables:
    system = cell.system
    with naming(system, cell.corpus), notes.collected() as said:
        ready = system.ready(system.read(cell.items, {}, skip_invalid), cell.sentences)
        if inputs(system, ready, {}) != cell.inputs:
            raise InputError(
                "Its files changed during the run, or a worker has other files or another "
                "version of Tremula or NumPy"
            )
        said.clear()  # The plan has said these, and they may name files that are later moved.
        result = evaluate(ready.model, ready.sentences, replace(ready.method, seed=seed), threads)
    return {"tallies": [tally(result) | {"notes": said}]}


def corpus_names(paths: Sequence[FilePath]) -> list[str]:
    """Each file's name without its suffixes, or its whole path where those names clash."""
    short = [re.sub(r"(\.conll[ux]?)?(\.gz)?$", "", Path(name_of(path)).name) for path in paths]
    return short if len(set(short)) == len(short) else [os.fspath(path) for path in paths]


def _named(corpora: Any) -> dict[str, Corpus]:
    if not isinstance(corpora, str | os.PathLike | Sequence | Mapping) or not corpora:
        raise InputError("Give a corpus: a path, several, a list of sentences, or a dict of these")
    if isinstance(corpora, Mapping):
        return {str(name): source for name, source in corpora.items()}
    paths: Any = [corpora] if _path(corpora) else corpora
    if not all(map(_path, paths)):
        return {"corpus": corpora}
    if len(named := dict(zip(corpus_names(paths), paths, strict=True))) < len(paths):
        raise InputError("The same corpus is given twice")
    return named


def _path(source: object) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _gold(source: Any) -> Gold:
    path = _path(source)
    return Gold(path, list(treebank.stream(path)) if path else treebank.checked_sentences(source))
