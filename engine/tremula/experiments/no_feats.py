"""The mixed parser under all three protocols, on treebanks whose FEATS column is blanked.

The paper's systems read no morphology, so these rows are the fair ones to set beside theirs.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from tremula.base.errors import InputError
from tremula.experiments import dependency, protocols
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.lists.methods import DEFAULT_K
from tremula.models.corpora import Corpus, Split, in_folder
from tremula.models.model import Model
from tremula.text.treebank import Sentence

SYSTEM = "Mixed, no FEATS"


class _Blanked(Corpus):
    def read(self, split: Split | None = None) -> list[Sentence]:
        return [replace(s, feats=("_",) * len(s)) for s in super().read(split)]


def run(data: Path, runner: Runner) -> Results:
    """`data` holds ud/, for light and cross, and ud-full/."""
    samples, whole = _blanked(data / "ud"), protocols.in_full(_blanked(data / "ud-full"))
    crossed = protocols.in_cross(samples)
    jobs = [
        _job("light", corpus.id, partial(dependency.light_mixed, source), [corpus])
        for corpus, source in dependency.light_pairs(samples)
    ]
    jobs += [_job("full", c.id, partial(dependency.full_mixed, c), [c]) for c in whole]
    if len({corpus.language for corpus in crossed if corpus.has("train")}) > 1:
        for name, targets in protocols.folds(crossed).items():
            train = partial(dependency.cross_model, crossed, targets, dependency.MIXED)
            jobs.append(_job("cross", name, train, [c for c in crossed if c.language in targets]))
    if not jobs:
        raise InputError("The folder must hold treebanks in ud/ or in ud-full/", str(data))
    settings = {
        "experiment": "no-feats",
        "k": DEFAULT_K,
        "sigma_sentences": dependency.SIGMA_SENTENCES,
        "folds": protocols.FOLDS,
        "corpora": {"ud": [c.id for c in samples], "ud-full": [c.id for c in whole]},
    }
    return runner.run(settings, jobs)


def _blanked(folder: Path) -> list[Corpus]:
    corpora = in_folder(folder.resolve()) if folder.is_dir() else []
    return [_Blanked(**vars(corpus)) for corpus in corpora]


def _job(experiment: str, name: str, train: Callable[[], Model], tests: Sequence[Corpus]) -> Job:
    return Job(f"{experiment}-{name}", partial(_scores, experiment, train, tests))


def _scores(experiment: str, train: Callable[[], Model], tests: Sequence[Corpus]) -> Tables:
    rows = dependency.mixed_rows(experiment, tests, train())["scores"]
    return {"scores": [row | {"system": SYSTEM} for row in rows]}
