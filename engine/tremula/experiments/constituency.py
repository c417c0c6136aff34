"""Henderson's vocabulary and ablation tables, and what perturbation does for his parser.

Models are trained on a treebank's training split and kept in the results' `models/` folder. The
epoch and sigma are chosen on a sample of its development split.
"""

import hashlib
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from tremula import const
from tremula.base.errors import InputError
from tremula.const.model import SAMPLE_BEAM
from tremula.const.network import ABLATIONS
from tremula.const.scoring import score
from tremula.const.search import BEAM
from tremula.experiments.runner import Job, Results, Runner, Tables
from tremula.lists.noise import ADDITIVE, MULTIPLICATIVE, WEIGHT_NOISES
from tremula.measure.phrases import gain_interval, summarise

SAMPLE = 500
SIGMA_SAMPLE = 100
LONGEST = 40
K = 100
SIGMAS = {MULTIPLICATIVE: (0.3, 0.6, 0.9), ADDITIVE: (0.03, 0.06, 0.1)}


class Plan(NamedTuple):
    treebank: str
    recipe: const.Recipe
    every: int = 1  # Train on every nth sentence.


MODELS = {
    "gum-freq10": Plan("gum", const.Recipe(10, epochs=16)),
    "craft-freq20": Plan("craft", const.Recipe(20)),
    "craft-tags": Plan("craft", const.Recipe(None)),
    "craft-freq200": Plan("craft", const.Recipe(200)),
    **{f"ablation-{name}": Plan("craft", const.Recipe(200, name), 3) for name in ABLATIONS},
}
SHIPPED = "gum-freq10"
COMPARED = "craft-freq20"  # Its lists are compared on the test sample.
PERTURBED = (COMPARED, SHIPPED)  # These get a sigma for each kind of noise.


def run(treebanks: Path, runner: Runner) -> Results:
    """`treebanks` holds craft/ and gum/, or a const/ folder that does."""
    treebanks = treebanks.resolve()
    if (treebanks / "const").is_dir():
        treebanks /= "const"
    files = [_file(treebanks, name, split) for name in ("craft", "gum") for split in _SPLITS]
    settings = {
        "experiment": "constituency",
        "data": {
            f"{file.parent.name}/{file.name}": hashlib.sha256(file.read_bytes()).hexdigest()[:16]
            for file in files
        },
        "models": {
            name: asdict(plan.recipe) | {"every": plan.every} for name, plan in MODELS.items()
        },
        "sample": SAMPLE,
        "sigma_sample": SIGMA_SAMPLE,
        "longest": LONGEST,
        "beam": BEAM,
        "sample_beam": SAMPLE_BEAM,
        "k": K,
        "sigmas": SIGMAS,
    }
    subjects = {name: _Subject(name, treebanks, runner.folder) for name in MODELS}

    # Each stage needs the one before. The runner skips the jobs that it has already done.
    jobs = [Job(name, subject.train_and_score) for name, subject in subjects.items()]
    runner.run(settings, jobs)
    jobs += [
        Job(f"{name}-{noise}-{sigma}", partial(subjects[name].try_sigma, noise, sigma))
        for name in PERTURBED
        for noise in WEIGHT_NOISES
        for sigma in SIGMAS[noise]
    ]
    tried = runner.run(settings, jobs).tables["sigmas"]
    for name in PERTURBED:
        subjects[name].keep(_best(tried, name))
    jobs.append(Job(f"{COMPARED}-lists", subjects[COMPARED].lists))
    return runner.run(settings, jobs)


def sample(trees: Sequence[const.Tree], size: int) -> list[const.Tree]:
    """Evenly spaced sentences, out of those with at most `LONGEST` words."""
    short = [tree for tree in trees if len(tree) <= LONGEST]
    size = min(size, len(short))
    return [short[i * len(short) // size] for i in range(size)]


def _best(tried: pd.DataFrame, name: str) -> dict[str, float]:
    rows = tried[tried["model"] == name].sort_values(["f1", "oracle_f1"])
    return dict(zip(rows["noise"], rows["sigma"], strict=True))


class _Subject:
    """The jobs of one model."""

    def __init__(self, name: str, treebanks: Path, folder: Path) -> None:
        self.name, self.treebanks = name, treebanks
        self.treebank, self.recipe, self.every = MODELS[name]
        self.path = folder / "models" / f"{name}.npz"

    def train_and_score(self) -> Tables:
        model = self._model()
        trained = {
            "model": self.name,
            "treebank": self.treebank,
            **asdict(self.recipe),
            "every": self.every,
            "pairs": len(model.vocabulary.pairs),
            **model.about,
        }
        # As in the paper, ablations are scored on development data alone.
        splits = ("dev", "test") if self.every == 1 else ("dev",)
        return {"models": [trained], "scores": [self._score(split) for split in splits]}

    def try_sigma(self, noise: str, sigma: float) -> Tables:
        lists = partial(self._model().sample, k=K, noise=noise, sigma=sigma)
        summary, _ = summarise(lists, sample(self._read("dev"), SIGMA_SAMPLE), threads=1)
        return {"sigmas": [{"model": self.name, "noise": noise, "sigma": sigma, **summary}]}

    def keep(self, sigmas: dict[str, float]) -> None:
        replace(self._model(), sigmas=sigmas).save(self.path)

    def lists(self) -> Tables:
        model = self._model()
        gold = sample(self._read("test"), SAMPLE)
        best, kbest = cache(model.parse), cache(partial(model.kbest, k=K, weighted=True))
        baseline = [score(tree, best(tree)) for tree in gold]
        methods: dict[str, Callable[[const.Tree], const.TreeList]] = {
            "1-best": lambda tree: const.TreeList([best(tree)]),
            "1-best, narrow beam": lambda tree: const.TreeList([model.parse(tree, SAMPLE_BEAM)]),
            "K-best": lambda tree: const.TreeList(kbest(tree).trees),
            "K-best, weighted": kbest,
            **{noise: partial(model.sample, k=K, noise=noise) for noise in WEIGHT_NOISES},
        }
        rows = []
        for method, lists in methods.items():
            summary, scores = summarise(lists, gold, threads=1)
            low, high = gain_interval(scores, baseline)
            named = {"model": self.name, "method": method, "sigma": model.sigmas.get(method)}
            rows.append(named | summary | {"gain_low": low, "gain_high": high})
        return {"lists": rows}

    def _score(self, split: str) -> dict[str, object]:
        model, gold = self._model(), sample(self._read(split), SAMPLE)
        result = const.evaluate(gold, [model.parse(tree) for tree in gold])
        scores = {"recall": result.recall, "precision": result.precision, "f1": result.f1}
        return {"model": self.name, "split": split, "sentences": len(gold), **scores}

    def _model(self) -> const.Model:
        if not self.path.is_file():
            trees, dev = self._read("train")[:: self.every], sample(self._read("dev"), SAMPLE)
            start = time.process_time()
            model = const.train(trees, self.recipe, dev)
            model.about["cpu_seconds"] = round(time.process_time() - start)
            model.save(self.path)
        return const.load(self.path)

    def _read(self, split: str) -> list[const.Tree]:
        return _read(_file(self.treebanks, self.treebank, split))


_SPLITS = ("train", "dev", "test")
_read = lru_cache(3)(const.read)


def _file(treebanks: Path, treebank: str, split: str) -> Path:
    for suffix in (".mrg.gz", ".mrg"):
        if (path := treebanks / treebank / f"{split}{suffix}").is_file():
            return path
    raise InputError(f"The folder has no {treebank}/{split}.mrg, gzipped or plain", str(treebanks))
