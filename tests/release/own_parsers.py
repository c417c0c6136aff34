"""Parsers as a user of the first release would have written them. Do not bring them up to date."""

from pathlib import Path

import numpy as np
from tremula.noise import normals
from tremula.parser import Parser

_shown = {}
exec((Path(__file__).parent / "manual" / "architecture.txt").read_text("utf-8"), _shown)


class Chain(Parser):
    """Has no arc scores. One word is the root, and the others hang in two chains towards it."""

    noises = ("root",)

    def __init__(self, usual):
        self.usual = usual  # How far along a sentence its root lies, from 0 to 1.

    @classmethod
    def train(cls, lesson):
        assert (lesson.delex, lesson.seed, lesson.epochs) == (False, 3, 2)
        lesson.progress(1, 1)
        sentences = [*lesson.sentences, *lesson.dev]
        return cls(float(np.mean([s.gold().argmin() / len(s) for s in sentences])))

    def scores_of_roots(self, sentence):
        return -abs(np.arange(len(sentence)) - self.usual * len(sentence))

    def tree(self, sentence, root):
        heads = [i + 2 if i < root else i if i > root else 0 for i in range(len(sentence))]
        return np.array(heads, np.int32)

    def parse(self, sentence):
        return self.kbest(sentence, 1)[0]

    def kbest(self, sentence, k):
        roots = np.argsort(-self.scores_of_roots(sentence), kind="stable")[:k]
        return np.array([self.tree(sentence, root) for root in roots])

    def sample(self, sentence, k, noise):
        scores, words = self.scores_of_roots(sentence), np.arange(len(sentence))
        noisy = [scores + noise.sigma * normals(words, noise.seed, i) for i in range(k)]
        return np.array([self.tree(sentence, row.argmax()) for row in noisy])

    def stored(self):
        return {"usual": self.usual}, {}

    @classmethod
    def restore(cls, meta, arrays):
        return cls(meta["usual"])


OWN = {"nearest": _shown["Nearest"], "shaken": _shown["Shaken"], "chain": Chain}
