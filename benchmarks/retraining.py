"""What Review's retraining gains on sentences that were not checked.

An annotator is played by a treebank: in half of its test set, the words whose heads the model
doubts most get their gold annotation. LAS is measured on the other half, with gold tags.
"""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.timing import Figure
from tremula.models import lookup
from tremula.models.model import Model
from tremula.parsers.labeller.relations import universal
from tremula.review.retraining import retrain
from tremula.text import treebank
from tremula.text.treebank import Sentence

# Each model, and treebanks whose language or kind of text is not its main one.
_CASES = {
    lookup.CROSS: ("Irish-IDT", "Hungarian-Szeged", "Korean-GSD", "Indonesian-GSD"),
    None: ("Chinese-CFL", "German-LIT", "Finnish-OOD", "Russian-Taiga"),
}
_CHECKED = (30, 300)


def measure(treebanks: Path) -> Iterator[Figure]:
    for name, corpora in _CASES.items():
        scores, seconds = [], []
        for corpus in corpora:
            [path] = (treebanks / f"UD_{corpus}").glob("*-test.conllu*")
            sentences, base = treebank.read(path)[:400], lookup.model(name, corpus.split("-")[0])
            worked, rest = sentences[::2], sentences[1::2]
            models = [base]
            for count in _CHECKED:
                checked = with_doubtful_checked(base, worked, count)
                start = time.process_time()
                models.append(retrain(checked, base))
            seconds.append(time.process_time() - start)
            scores.append([_las(model, rest) for model in models])
        kind = "Cross-lingual model" if name else "The language's model"
        before, *after = np.array(scores).T
        yield f"{kind}, before", before.mean(), "LAS"
        for count, gains in zip(_CHECKED, after - before, strict=True):
            yield f"{kind}, mean gain from {count} words", gains.mean(), "LAS"
            yield f"{kind}, least gain from {count} words", gains.min(), "LAS"
        yield f"{kind}, time for {_CHECKED[-1]} words", float(np.median(seconds)), "s"


def with_doubtful_checked(model: Model, gold: Sequence[Sentence], count: int) -> list[Sentence]:
    """The sentences with `Checked=Yes` on the model's least certain words, punctuation aside."""
    sure = []
    for sentence in gold:
        trees = model.sample(sentence)
        chances = model.confidence(sentence, trees)[trees.mom(), np.arange(1, len(sentence) + 1)]
        sure.append(chances + np.equal(sentence.tags, "PUNCT"))
    ranks = np.concatenate(sure).argsort().argsort()
    marks = np.split(ranks < count, np.cumsum(list(map(len, gold)))[:-1])
    return [
        treebank.with_tree(s, s.gold(), s.deprels, {"Checked": ["Yes" if m else None for m in row]})
        for s, row in zip(gold, marks, strict=True)
    ]


def _las(model: Model, gold: Sequence[Sentence]) -> float:
    right = []
    for sentence in gold:
        heads = model.sample(sentence).mom()
        pairs = zip(model.label(sentence, heads), sentence.deprels, strict=True)
        right.append((heads == sentence.gold()) & [universal(a) == universal(b) for a, b in pairs])
    return 100 * float(np.concatenate(right).mean())
