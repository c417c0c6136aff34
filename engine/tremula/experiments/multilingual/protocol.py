"""The whole experiment: train and tune the model, measure it, and add its rows to the paper's."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.experiments import dependency
from tremula.experiments.multilingual import heads, samples, shipping, transfer, trials
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.models import multilingual
from tremula.models.corpora import Corpus, in_folder
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.parser import require_torch

Works = dict[str, Callable[[], Tables]]


def run(data: Path, runner: Runner) -> Results:
    """`data` holds ud/ and ud-2.16/. The model's files are left in the folder's `models/`."""
    require_torch()
    hub.encoder()
    old, new = (in_folder(data.resolve() / name) for name in ("ud", "ud-2.16"))
    folds = range(len(transfer.folds(old)))
    if len(folds) < 2 or not new:
        raise InputError("The folder must hold treebanks in ud/ and in ud-2.16/", str(data))
    folder = runner.folder
    known = multilingual.settings(shipping.build(data / "ud-2.16", folder))
    for fold in folds:  # Every job of the cross experiment needs all of these.
        transfer.head_without(fold, old, folder)
    works = _trials(known, new, folder) | _transfers(old, folder)
    jobs = [Job(name, partial(_quietly, work)) for name, work in works.items()]
    return runner.run(_settings(), jobs)


def _trials(known: multilingual.Settings, corpora: Sequence[Corpus], folder: Path) -> Works:
    works: Works = {"readings": partial(trials.ambiguity, folder)}
    groups: dict[str, list[Corpus]] = {}
    for language, own in samples.languages(c for c in corpora if c.has("test")).items():
        group = known.group(language, not shipping.linear_for(language).training.delex)
        groups.setdefault(group, []).append((samples.main(own) or own)[0])
        works |= {
            f"raw-text-{c.id}": partial(trials.raw_text, c, folder) for c in samples.main(own)
        }
    return works | {f"words-{g}": partial(trials.words, g, groups[g], folder) for g in groups}


def _transfers(corpora: Sequence[Corpus], folder: Path) -> Works:
    works: Works = {}
    for fold in range(len(transfer.folds(corpora))):
        works[f"cross-fold-{fold + 1}"] = partial(transfer.cross, fold, corpora, folder)
    for corpus, source in dependency.light_pairs(corpora):
        works[f"light-{corpus.id}"] = partial(transfer.light, corpus, source, corpora, folder)
    return works


def _settings() -> dict[str, object]:
    return {
        "experiment": "multilingual",
        "encoder": f"{hub.PINNED.name}@{hub.PINNED.revision}",
        "schedules": {"shipped": heads.SHIPPED_SCHEDULE, "cross": heads.CROSS_SCHEDULE},
        "folds": transfer.FOLDS,
        "training_words": {
            "main": samples.MAIN_WORDS,
            "other": samples.OTHER_WORDS,
            "cross": samples.CROSS_WORDS,
        },
        "test_words": {"cross": samples.CROSS_TEST_WORDS, "light": samples.LIGHT_TEST_WORDS},
    }


def _quietly(work: Callable[[], Tables]) -> Tables:
    """That the model tagged the words is no news here."""
    with notes.collected():
        return work()
