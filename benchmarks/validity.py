"""How many parsed sentences pass UD's validator at level 3, with and without the labeller's rules.

`python -m benchmarks DATA --only validity` runs the nine shipped models, and
`python -m benchmarks.validity MODEL GOLD` any other. Both start from the raw text of a test set.
"""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from udtools import Validator
from udtools.incident import Error

import tremula
from benchmarks.timing import Figure
from tremula.experiments.languages import MAIN
from tremula.measure import conll18
from tremula.models.model import Model
from tremula.text import treebank
from tremula.text.treebank import Sentence

_WAYS = ("arc by arc", "whole tree")

Faults = dict[str, list[set[str]]]
"""For each way of labelling, the names of the validator's errors in each sentence."""


def measure(treebanks: Path) -> Iterator[Figure]:
    pooled: Faults = {way: [] for way in _WAYS}
    for language, name in MAIN.items():
        [path] = (treebanks / f"UD_{name}").glob("*-test.conllu*")
        faults = faults_of(tremula.load(language), tremula.read(path))
        yield from _shares(name, faults)
        for way in _WAYS:
            pooled[way] += faults[way]
    yield from _shares("All nine", pooled)
    yield from _causes(pooled)


def faults_of(model: Model, gold: Sequence[Sentence]) -> Faults:
    """Parse the text of `gold` as `tremula parse --text` does, and label each tree both ways."""
    labellers = model.labeller.without_rules(), model.labeller
    validator = Validator(level=3, output=None)
    faults: Faults = {way: [] for way in _WAYS}
    for sentence in model.read_text(conll18.raw_text(gold)):
        heads = model.sample(sentence, model.k).mom()
        for way, labeller in zip(_WAYS, labellers, strict=True):
            text = treebank.write(sentence, heads.tolist(), labeller.label(sentence, heads))
            incidents = validator.validate_file_handle(io.StringIO(text)).error_tracker
            faults[way].append({found.testid for found in incidents if isinstance(found, Error)})
    return faults


def _shares(name: str, faults: Faults) -> Iterator[Figure]:
    for way, sentences in faults.items():
        yield f"{name}, {way}: valid", 100 * sentences.count(set()) / len(sentences), "%"


def _causes(faults: Faults) -> Iterator[Figure]:
    """A sentence may fail on several errors, and then counts for each."""
    for way, sentences in faults.items():
        for error, count in Counter(e for errors in sentences for e in errors).most_common():
            yield f"Sentences with `{error}`, {way}", 100 * count / len(sentences), "%"


def main(
    model: Annotated[str, typer.Argument(help="A model file, or a shipped language.")],
    gold: Annotated[Path, typer.Argument(help="A CoNLL-U file, whose text is parsed.")],
) -> None:
    faults = faults_of(tremula.load(model), tremula.read(gold))
    for what, figure, unit in (*_shares(gold.name, faults), *_causes(faults)):
        print(f"{figure:6.2f} {unit}  {what}")


if __name__ == "__main__":
    typer.run(main)
