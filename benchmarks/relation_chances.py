"""Whether RelProb can be trusted: `python -m benchmarks.relation_chances MODEL FILE...`."""

from pathlib import Path

import numpy as np
import pandas as pd
import typer

from tremula.measure.trust import calibration_error
from tremula.models import lookup
from tremula.parsers.labeller.relations import universal
from tremula.text import treebank


def main(model: str, files: list[Path], sentences: int = 400) -> None:
    """Label the gold trees of the first sentences, and set the probabilities against the truth."""
    labeller, rows = lookup.model(model).labeller, []
    for file in files:
        chances, right = [], []
        for sentence in treebank.read(file)[:sentences]:
            heads = sentence.gold()
            deprels = labeller.label(sentence, heads)
            same = np.array([*map(universal, deprels)]) == [*map(universal, sentence.deprels)]
            chances.append(labeller.confidence(sentence, heads, deprels)[heads > 0])
            right.append(same[heads > 0])
        said, found = np.concatenate(chances), np.concatenate(right)
        rows.append((file.name, said.mean(), found.mean(), calibration_error(said, found)))
    columns = ["file", "mean RelProb", "right", "calibration error"]
    print(pd.DataFrame(rows, columns=columns).round(3).to_string(index=False))


if __name__ == "__main__":
    typer.run(main)
