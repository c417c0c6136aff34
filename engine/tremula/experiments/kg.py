"""The Kiperwasser-Goldberg parser under the light and the cross-lingual protocol."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tremula.base.errors import InputError
from tremula.experiments import neural, protocols
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.models.corpora import Corpus, in_folder
from tremula.text.treebank import Sentence

RECIPES: dict[str, dict[str, Any]] = {
    "light": {"delex": False, "epochs": 20, "batch_words": 200, "rate": 3e-3, "dropout": 0.33},
    "cross": {"delex": True, "epochs": 2, "batch_words": 800, "rate": 3e-3, "dropout": 0.0},
}


def run(treebanks: Path, runner: Runner) -> Results:
    """The light corpora, and then each fold of languages held out in turn."""
    neural.require()
    corpora = {corpus.id: corpus for corpus in in_folder(treebanks.resolve())}
    crossed = protocols.in_cross(corpora.values())

    tested_by: dict[str, list[Corpus]] = {}
    for name in protocols.LIGHT:
        if name in corpora and (source := protocols.TRAINED_ON.get(name, name)) in corpora:
            tested_by.setdefault(source, []).append(corpora[name])
    jobs = [
        Job(f"light-{source}", partial(_light, corpora[source], tests))
        for source, tests in tested_by.items()
    ]
    for name, languages in protocols.folds(crossed).items():
        if tests := [c for c in crossed if c.language in languages and c.has("test")]:
            jobs.append(
                Job(f"cross-{name}", partial(_cross, protocols.sources(crossed, languages), tests))
            )
    if not jobs:
        raise InputError("The folder holds none of the experiment's treebanks", str(treebanks))
    settings = {"experiment": "kg", **RECIPES, "folds": protocols.FOLDS, "corpora": list(corpora)}
    return runner.run(settings, jobs)


def _light(source: Corpus, tests: Sequence[Corpus]) -> Tables:
    train = protocols.light_sample(source.read("train"))
    return _measure("light", train, protocols.cross_part(source, "dev"), tests)


def _cross(sources: Sequence[Corpus], tests: Sequence[Corpus]) -> Tables:
    train = [s for corpus in sources for s in protocols.cross_part(corpus, "train")]
    dev = [s for corpus in sources for s in protocols.cross_part(corpus, "dev")]
    return _measure("cross", train, dev, tests)


def _measure(
    experiment: str, train: Sequence[Sentence], dev: Sequence[Sentence], tests: Sequence[Corpus]
) -> Tables:
    import torch

    from tremula.experiments.neural import kg

    language = ", ".join(sorted({corpus.language for corpus in tests}))
    if not train or not dev:
        raise InputError(f"There are no training and dev sentences for {experiment} {language}")
    torch.set_num_threads(1)
    start = time.process_time()
    parser, fit = kg.train(train, dev, **RECIPES[experiment])
    scores = []
    for corpus in tests:
        uas = parser.uas(corpus.read("test"))
        row = {"experiment": experiment, "corpus": corpus.id, "language": corpus.language}
        scores.append(row | {"system": "KG", "k": 1, "mom_uas": uas, "oracle_uas": uas})
    cost = {
        "experiment": experiment,
        "language": language,
        "sentences": len(train),
        "epoch": fit.epoch,
        "dev_uas": fit.dev_score,
        "cpu_seconds": round(time.process_time() - start, 1),
    }
    return {"scores": scores, "runs": [cost]}
