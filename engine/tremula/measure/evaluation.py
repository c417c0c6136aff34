"""What a method's lists achieve on a corpus.

Attachment scores are percentages of all the words of the sentences that have a gold tree, and are
NaN where there is none. LAS leaves out sentences without relations too. Diversity is a mean over
all sentences.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from tremula.base.parallel import Progress, ordered_map
from tremula.lists import metrics
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.measure import trust
from tremula.models.model import Model
from tremula.parsers.labeller.relations import las
from tremula.text.treebank import Sentence

UAS_BINS = np.arange(0, 101, 10)


class Outcome(NamedTuple):
    """What is kept of one sentence's list."""

    best: np.ndarray  # The model's 1-best tree.
    mom: np.ndarray
    support: np.ndarray  # The marginal of each arc of the MOM tree.
    confidence: np.ndarray  # The model's probability that each of those arcs is right.
    diversity: metrics.Diversity
    correct: np.ndarray | None  # The right heads in each tree, in list order.
    correct_distinct: np.ndarray | None  # The same for each distinct tree.
    best_las: float
    mom_las: float
    relations: tuple[str, ...]  # Of the MOM tree.


def outcome(model: Model, sentence: Sentence, trees: KList) -> Outcome:
    best, mom = model.parse(sentence), trees.mom()
    correct = distinct = None
    if sentence.heads is not None:
        correct = metrics.correct(trees.heads, sentence.heads).astype(np.int16)
        distinct = correct[trees.firsts]
    known = model.labeller.scheme.names
    relations = model.label(sentence, mom)
    best_las = las(sentence, best, model.label(sentence, best), known)
    mom_las = las(sentence, mom, relations, known)
    votes = trees.support(mom), model.confidence(sentence, trees)[mom, np.arange(1, len(mom) + 1)]
    return Outcome(
        best, mom, *votes, trees.diversity(), correct, distinct, best_las, mom_las, relations
    )


def evaluate(
    model: Model,
    sentences: Sequence[Sentence],
    method: Method,
    threads: int | None = None,
    progress: Progress | None = None,
) -> "Evaluation":
    def run(sentence: Sentence) -> Outcome:
        return outcome(model, sentence, model.klist(sentence, method))

    return Evaluation(sentences, list(ordered_map(run, sentences, threads, progress)))


@dataclass(frozen=True, eq=False)
class Evaluation:
    sentences: Sequence[Sentence]
    outcomes: Sequence[Outcome]

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a sentence. `doubt` is 1 less the mean marginal of the MOM tree's arcs."""
        rows = []
        for sentence, result in zip(self.sentences, self.outcomes, strict=True):
            best = mom = oracle = np.nan
            if result.correct is not None:
                best = metrics.uas(result.best, sentence.heads)
                mom = metrics.uas(result.mom, sentence.heads)
                oracle = 100 * int(result.correct.max()) / len(sentence)
            scores = (best, mom, oracle, mom - best, 1 - result.support.mean())
            rows.append((sentence.id, len(sentence), *scores, *result.diversity))
        scores_named = ("best_uas", "mom_uas", "oracle_uas", "mom_gain", "doubt")
        return pd.DataFrame(
            rows, columns=["sent_id", "words", *scores_named, *metrics.Diversity._fields]
        )

    @cached_property
    def words(self) -> pd.DataFrame:
        """A row a word. `sentence` is a row of `table`, and `gold` is -1 where there is none."""
        lengths = [len(sentence) for sentence in self.sentences]
        golds = [np.full(len(s), -1) if s.heads is None else s.heads for s in self.sentences]
        return pd.DataFrame(
            {
                "sentence": np.repeat(np.arange(len(lengths)), lengths),
                "word": np.concatenate([np.arange(1, n + 1) for n in lengths]),
                "tag": pd.Categorical([tag for s in self.sentences for tag in s.tags]),
                "gold": np.concatenate(golds),
                "best": np.concatenate([result.best for result in self.outcomes]),
                "mom": np.concatenate([result.mom for result in self.outcomes]),
                "support": np.concatenate([result.support for result in self.outcomes]),
                "confidence": np.concatenate([result.confidence for result in self.outcomes]),
            }
        )

    def summary(self) -> dict[str, float]:
        table = self.table
        scored, arcs = table.dropna(), self.arcs()
        voted = any(len(correct) > 1 for correct in self._correct(distinct=False))
        return {
            "sentences": len(table),
            "words": int(table["words"].sum()),
            **{
                name: float((scored[name] * scored["words"]).sum()) / self._gold_words
                for name in ("best_uas", "mom_uas", "oracle_uas")
            },
            **{name: self._las(name) for name in ("best_las", "mom_las")},
            **{name: float(table[name].mean()) for name in metrics.Diversity._fields},
            "calibration_error": trust.calibration_error(*arcs) if voted else np.nan,
            "auroc": trust.auroc(*arcs) if voted else np.nan,
        }

    @property
    def is_corrected(self) -> bool:
        """Whether an arc's confidence is anything but its share of the list."""
        return not np.allclose(self.words["confidence"], self.words["support"])

    def arcs(self) -> tuple[np.ndarray, np.ndarray]:
        """For each MOM arc that can be scored, its confidence and whether it is right."""
        words = self.words[self.words["gold"] >= 0]
        return words["confidence"].to_numpy(), (words["mom"] == words["gold"]).to_numpy()

    def oracle_curve(self) -> pd.Series:
        """Oracle UAS by the length at which each list is cut."""
        lists = self._correct(distinct=False)
        total = np.zeros(max(map(len, lists), default=0))
        for correct in lists:
            total[: len(correct)] += np.maximum.accumulate(correct)
            total[len(correct) :] += correct.max()
        index = pd.RangeIndex(1, len(total) + 1, name="k")
        return pd.Series(100 * total / self._gold_words, index, name="oracle_uas")

    def percentiles(self, distinct: bool = False) -> pd.Series:
        """The UAS of taking each list's tree at a given percentile (the paper's Figure 1, top)."""
        total = np.zeros(len(metrics.PERCENTILES))
        for correct in self._correct(distinct):
            total += metrics.percentiles(correct)
        index = pd.Index(metrics.PERCENTILES, name="percentile")
        return pd.Series(100 * total / self._gold_words, index, name="uas")

    def histogram(self, distinct: bool = False) -> pd.Series:
        """The percentage of all trees in each 10-point band of UAS (Figure 1, bottom)."""
        counts = np.zeros(len(UAS_BINS) - 1)
        lengths = (len(sentence) for sentence in self.sentences if sentence.heads is not None)
        for n, correct in zip(lengths, self._correct(distinct), strict=True):
            counts += np.bincount(np.minimum(10 * correct // n, 9), minlength=10)
        index = pd.Index(UAS_BINS[:-1], name="uas_from")
        return pd.Series(100 * counts / (counts.sum() or np.nan), index, name="trees")

    def _las(self, name: str) -> float:
        scores = np.array([getattr(result, name) for result in self.outcomes])
        words = self.table["words"].to_numpy() * ~np.isnan(scores)
        return float(np.nansum(scores * words) / (words.sum() or np.nan))

    def _correct(self, distinct: bool) -> list[np.ndarray]:
        lists = (r.correct_distinct if distinct else r.correct for r in self.outcomes)
        return [correct for correct in lists if correct is not None]

    @cached_property
    def _gold_words(self) -> float:
        return sum(len(s) for s in self.sentences if s.heads is not None) or np.nan
