"""The labeller's accuracy and cost: `python -m benchmarks.labeller DATA`."""

import gc
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from tremula.experiments import protocols
from tremula.models import corpora
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.labeller.relations import universal
from tremula.text.treebank import Sentence


def main(data: Annotated[Path, typer.Argument(help="The folder with ud/ and ud-full/.")]) -> None:
    """Label the gold trees of test sets, beside the commonest relation for two tags and a side."""
    cut, whole = ({c.id: c for c in corpora.in_folder(data / name)} for name in ("ud", "ud-full"))
    danish, english = cut["Danish-DDT"], whole["English-EWT"]
    others = protocols.sources(cut.values(), ["Danish"])
    cross = [sentence for corpus in others for sentence in protocols.cross_part(corpus, "train")]
    light = protocols.light_sample(danish.read("train"))
    Labeller.train(cross[:100]).label(cross[0], cross[0].gold())  # Compiling is not timed.
    rows = {
        "Danish, light": measure(light, danish.read("test"), delex=False),
        "Danish, cross-lingual": measure(cross, danish.read("test"), delex=True),
        "English-EWT": measure(english.read("train"), english.read("test"), delex=False),
    }
    print(pd.DataFrame.from_dict(rows, orient="index").round(2).to_string())


def measure(train: Sequence[Sentence], test: Sequence[Sentence], delex: bool) -> dict[str, float]:
    start = time.process_time()
    labeller = Labeller.train(train, delex)
    trained = time.process_time()
    gc.collect()  # With so many sentences in memory, one collection would outweigh the labelling.
    started = time.process_time()
    labels = [labeller.label(sentence, sentence.gold()) for sentence in test]
    labelled = time.process_time()
    ours = [universal(label) for tree in labels for label in tree]

    seen: dict[object, Counter[str]] = defaultdict(lambda: Counter(dep=0))
    for shape, relation in _arcs(train):
        seen[shape][relation] += 1
    shapes, gold = zip(*_arcs(test), strict=True)
    commonest = [seen[shape].most_common(1)[0][0] for shape in shapes]
    return {
        "sentences": len(train),
        "accuracy": 100 * np.mean(np.array(ours) == np.array(gold)),
        "baseline": 100 * np.mean(np.array(commonest) == np.array(gold)),
        "training s": trained - start,
        "KB": len(zlib.compress(labeller.weights.tobytes())) / 1e3,
        "µs a sentence": 1e6 * (labelled - started) / len(test),
    }


def _arcs(sentences: Sequence[Sentence]) -> list[tuple[object, str]]:
    return [
        ((s.tags[i], head and s.tags[head - 1], head > i), universal(s.deprels[i]))
        for s in sentences
        for i, head in enumerate(s.gold().tolist())
    ]


if __name__ == "__main__":
    typer.run(main)
