"""How many planted errors Review ranks near the top: `python -m benchmarks.review FILE...`."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import pandas as pd
import typer

from benchmarks.planting import KINDS, planted
from tremula.models.model import DEFAULT_PARSER
from tremula.review.arc_prior import ArcPrior
from tremula.review.folds import folds
from tremula.review.judge import review
from tremula.review.opinion import contest
from tremula.text import treebank
from tremula.text.treebank import Sentence

CHANGED, TOP = 0.02, 0.05


def main(
    files: Annotated[list[Path], typer.Argument(help="Treebanks, each reviewed on its own.")],
    sentences: Annotated[int | None, typer.Option(help="Use only the first so many.")] = None,
    parser: str = DEFAULT_PARSER,
    seed: int = 0,
) -> None:
    """Change 2% of the heads, and print the percentage of those that rank in the top 5% of arcs."""
    rows = [
        {"file": file.name.partition(".")[0], "heads": kind}
        | measure(treebank.read(file)[:sentences], kind, parser, seed)
        for file in files
        for kind in KINDS
    ]
    table = pd.DataFrame(rows)
    means = table.groupby("heads", sort=False).mean(numeric_only=True).loc[:, "doubt":]
    print(table.round(1).to_string(index=False), "\n\nMeans\n", means.round(1).to_string(), sep="")


def measure(original: Sequence[Sentence], kind: str, parser: str, seed: int) -> dict[str, object]:
    """Review's doubt, beside three simpler rankings of the same arcs."""
    changed = planted(original, kind, CHANGED, seed)
    wrong = np.concatenate([a.gold() != b.gold() for a, b in zip(original, changed, strict=True)])
    start = time.process_time()
    found = review(changed, parser=parser, seed=seed, threads=1)
    seconds = time.process_time() - start
    verdicts = [found.verdict(number) for number in range(1, len(changed) + 1)]
    confidence = np.concatenate([verdict.confidence for verdict in verdicts])
    rival = np.concatenate(
        [contest(verdict.opinion.head, verdict.sentence.gold())[1] for verdict in verdicts]
    )
    rankings = {
        "doubt": np.concatenate([verdict.doubt for verdict in verdicts]),
        "low confidence": -confidence,
        "rival's lead": rival - confidence,
        "rare shape": -_usualness(changed, seed),
    }
    found_by = {name: caught(scores, wrong) for name, scores in rankings.items()}
    return {"words": len(wrong), "changed": int(wrong.sum()), "CPU s": seconds, **found_by}


def _usualness(sentences: Sequence[Sentence], seed: int) -> np.ndarray:
    shares = {}
    for fold in folds(sentences, seed):
        prior = ArcPrior(fold.training_set)
        for place in fold.judged:
            heads = sentences[place].gold()
            shares[place] = prior.of(sentences[place])[heads, np.arange(1, len(heads) + 1)]
    return np.concatenate([shares[place] for place in sorted(shares)])


def caught(scores: np.ndarray, wrong: np.ndarray) -> float:
    """The percentage of wrong arcs in the top 5%. Those tied at the cut share the last places."""
    places = round(TOP * len(scores))
    cut = np.sort(scores)[-places]
    above, tied = scores > cut, scores == cut
    return float(
        100 * (wrong[above].sum() + wrong[tied].mean() * (places - above.sum())) / wrong.sum()
    )


if __name__ == "__main__":
    typer.run(main)
