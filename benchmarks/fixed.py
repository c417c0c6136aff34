"""What fixed arcs do for the other words, what they cost, and what partial trees teach.

Everything is measured on dev sets, with the files' own words and tags.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from pathlib import Path

import numpy as np

import tremula
from benchmarks.timing import Figure, fastest
from tremula import Model, Sentence
from tremula.base.notes import collected
from tremula.lists.methods import ONE_BEST, Method
from tremula.measure.evaluation import evaluate
from tremula.measure.trust import calibration_error
from tremula.models.training import train_parser
from tremula.text import treebank

TREEBANKS = {"English": "English-EWT", "German": "German-GSD", "Finnish": "Finnish-TDT"}
WHOLE, PARTIAL = 30, 470
KNOWN = 0.25  # The share of the words whose gold head is fixed, or annotated.


def measure(treebanks: Path) -> Iterator[Figure]:
    with collected():
        for language, name in TREEBANKS.items():
            train, dev = (_sample(treebanks / f"UD_{name}", split) for split in ("train", "dev"))
            for what, figure, unit in _around(tremula.load(language), dev):
                yield f"{name}: {what}", figure, unit
            for what, figure, unit in _learned(train[: WHOLE + PARTIAL], dev):
                yield f"{name}: {what}", figure, unit


def _sample(folder: Path, split: str) -> list[Sentence]:
    [path] = folder.glob(f"*-{split}.conllu*")
    sentences = tremula.read(path)
    return [sentences[i] for i in np.random.default_rng(0).permutation(len(sentences))]


def _around(model: Model, dev: Sequence[Sentence]) -> Iterator[Figure]:
    random = np.random.default_rng(0)
    known = [random.random(len(sentence)) < KNOWN for sentence in dev]
    heads = [
        {place + 1: sentence.gold()[place] for place in np.flatnonzero(chosen).tolist()}
        for sentence, chosen in zip(dev, known, strict=True)
    ]

    def run(fixing: bool) -> tuple[np.ndarray, np.ndarray]:
        chances, right = [], []
        for sentence, fixed, chosen in zip(map(copy, dev), heads, known, strict=True):
            trees = model.sample(sentence, fixed=fixed if fixing else None)
            mom, words = trees.mom(), np.arange(1, len(sentence) + 1)
            chances.append(model.confidence(sentence, trees)[mom, words][~chosen])
            right.append((mom == sentence.gold())[~chosen])
        return np.concatenate(chances), np.concatenate(right)

    for way, fixing in (("free", False), ("around fixed heads", True)):
        chances, right = run(fixing)
        yield f"UAS of the other words, {way}", 100 * right.mean(), "%"
        yield f"their calibration error, {way}", 100 * calibration_error(chances, right), "%"
    times = fastest({False: lambda: run(False), True: lambda: run(True)})
    yield "with fixed heads against without", times[True] / times[False], "times the time"


def _learned(train: Sequence[Sentence], dev: Sequence[Sentence]) -> Iterator[Figure]:
    random = np.random.default_rng(0)
    partial = [_partly(s, random.random(len(s)) < KNOWN) for s in train[WHOLE:]]
    usable = [s for s in partial if set(treebank.cells_of(s, treebank.HEAD)) != {"_"}]
    ways = {"skipped": train[:WHOLE], "used": [*train[:WHOLE], *usable], "made whole": train}
    for parser in ("shift-reduce", "graph", "mixed"):
        for way, sentences in ways.items():
            scores = evaluate(train_parser(sentences, parser=parser), dev, Method(ONE_BEST), 1)
            yield f"LAS of {parser}, partial trees {way}", scores.summary()["best_las"], "%"


def _partly(sentence: Sentence, known: np.ndarray) -> Sentence:
    """The sentence with HEAD and DEPREL only on the `known` words."""
    rows = [line.split("\t") for line in treebank.write(sentence).strip().split("\n")]
    for row in rows:
        if row[0].isdecimal() and not known[int(row[0]) - 1]:
            row[treebank.HEAD] = row[treebank.DEPREL] = "_"
    return treebank.from_conllu(map("\t".join, rows))
