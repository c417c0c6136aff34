"""The Kiperwasser-Goldberg parser under the light and the cross-lingual protocol."""

import random
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tremula import neural, protocols
from tremula.corpora import Corpus, in_folder
from tremula.errors import InputError
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.limits import check_whole
from tremula.treebank import Sentence

RECIPES: dict[str, dict[str, Any]] = {
    "light": {"delex": False, "epochs": 20, "batch_words": 200, "rate": 3e-3, "dropout": 0.33},
    "cross": {"delex": True, "epochs": 2, "batch_words": 800, "rate": 3e-3, "dropout": 0.0},
}


def run(treebanks: Path, runner: Runner, languages: int | None = None) -> Results:
    """The light corpora, then the first `languages` held-out languages, or all of them."""
    neural.require()
    corpora = {corpus.id: corpus for corpus in in_folder(treebanks.resolve())}
    targets = [corpus for corpus in protocols.in_cross(corpora.values()) if corpus.has("test")]
    # Shuffled, so that a run cut short is a fair sample of the languages.
    order = sorted({corpus.language for corpus in targets})
    random.Random(0).shuffle(order)
    if languages is not None:
        check_whole("The number of languages", languages, 0, len(order))

    tested_by: dict[str, list[Corpus]] = {}
    for name in protocols.LIGHT:
        if name in corpora and (source := protocols.TRAINED_ON.get(name, name)) in corpora:
            tested_by.setdefault(source, []).append(corpora[name])
    jobs = [
        Job(f"light-{source}", partial(_light, corpora[source], tests))
        for source, tests in tested_by.items()
    ]
    for language in order[:languages]:
        sources = protocols.sources(corpora.values(), [language])
        tests = [corpus for corpus in targets if corpus.language == language]
        jobs.append(Job(f"cross-{language}", partial(_cross, sources, tests)))
    if not jobs:
        raise InputError("The folder holds none of the experiment's treebanks", str(treebanks))
    settings = {"experiment": "kg", **RECIPES, "order": order, "corpora": list(corpora)}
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

    from tremula.neural import kg

    language = tests[0].language
    if not train or not dev:
        raise InputError(f"There are no training and dev sentences for {experiment} {language}")
    torch.set_num_threads(1)
    start = time.process_time()
    parser, fit = kg.train(train, dev, **RECIPES[experiment])
    scores = []
    for corpus in tests:
        uas = parser.uas(corpus.read("test"))
        row = {"experiment": experiment, "corpus": corpus.id, "language": language}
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
