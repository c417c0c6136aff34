"""Several lists on one corpus, side by side. Each table is tidy, with the list's name in `list`."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.measure import trust
from tremula.measure.bootstrap import Ratios, paired_bootstrap
from tremula.measure.evaluation import Evaluation

BASELINE = "1-best"
GROUPINGS = ("sentence length", "arc length", "tag")

# The upper end of each band: its label.
_SENTENCE_LENGTHS = {10: "1–10", 20: "11–20", 30: "21–30", 40: "31–40", np.inf: "41+"}
_ARC_LENGTHS = {0: "root", 1: "1", 2: "2", 4: "3–4", 7: "5–7", np.inf: "8+"}


@dataclass(frozen=True, eq=False)
class Comparison:
    """Evaluations of the same sentences. Gains are in points of MOM UAS."""

    evaluations: Mapping[str, Evaluation]

    @property
    def scored(self) -> int:
        """How many sentences have a gold tree. With none, there are only scores and sentences."""
        return sum(sentence.heads is not None for sentence in self._first.sentences)

    def only(self, names: Container[str]) -> "Comparison":
        return Comparison({name: e for name, e in self.evaluations.items() if name in names})

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row a list, with its `Evaluation.summary`."""
        return pd.DataFrame([{"list": name, **e.summary()} for name, e in self.evaluations.items()])

    def gains(self, against: str = BASELINE, by: str | None = None) -> pd.DataFrame:
        """Each list's gain over its own 1-best tree or over another list, with a 95% interval.

        `by` is one of `GROUPINGS`, and gives a row for each `group` of words.
        """
        if not self.scored:
            raise InputError("No sentence has a gold tree to score against")
        words = self._first.words.query("gold >= 0")
        keys = [words["sentence"], self._groups(words, by).rename("group")]

        def sums(counted: pd.Series) -> pd.DataFrame:
            """(sentences, groups)"""
            by_group = counted[words.index].groupby(keys, observed=True).sum()
            return by_group.unstack(fill_value=0).sort_index(axis="columns")

        def right(name: str, tree: str) -> pd.DataFrame:
            theirs = self.evaluations[name].words
            return sums(theirs[tree] == theirs["gold"])

        names, counts = [n for n in self.evaluations if n != against], sums(words["gold"] >= 0)
        rows = [(name, group, size) for name in names for group, size in counts.sum().items()]
        table = pd.DataFrame(rows, columns=["list", "group", "words"]).assign(against=against)
        ours, sizes = np.hstack([right(n, "mom") for n in names]), np.tile(counts, len(names))
        rivals = (right(n, "best") if against == BASELINE else right(against, "mom") for n in names)
        theirs = np.hstack(list(rivals))
        found = paired_bootstrap(Ratios(100 * ours, sizes), Ratios(100 * theirs, sizes))
        table = table.assign(**found._asdict())
        return table if by else table.drop(columns="group")

    def percentiles(self) -> pd.DataFrame:
        """The top of the paper's Figures 1 to 3. `members` is "full" or "distinct"."""
        return self._full_and_distinct(Evaluation.percentiles)

    def histogram(self) -> pd.DataFrame:
        """The bottom of the same figures."""
        return self._full_and_distinct(Evaluation.histogram)

    def reliability(self, raw: bool = False) -> pd.DataFrame:
        """Accuracy by confidence, of the MOM trees' arcs. `raw` takes marginals as confidence."""
        return self._each(lambda result: trust.reliability(*_arcs(result, raw)))

    def coverage(self, raw: bool = False) -> pd.DataFrame:
        """Accuracy when only the most confident arcs are kept."""
        return self._each(lambda result: trust.coverage(*_arcs(result, raw)))

    def trust(self, raw: bool = False) -> pd.DataFrame:
        """A row a list: calibration error and AUROC."""
        arcs = {name: _arcs(result, raw) for name, result in self.evaluations.items()}
        return pd.DataFrame(
            [(n, trust.calibration_error(*a), trust.auroc(*a)) for n, a in arcs.items()],
            columns=["list", "calibration_error", "auroc"],
        )

    def sentences(self) -> pd.DataFrame:
        """A row a sentence, indexed by its place, those on which the lists differ most first.

        A list's column holds its MOM tree's UAS, or its doubt if no sentence has a gold tree.
        1-best is the first list's.
        """
        measure = "mom_uas" if self.scored else "doubt"
        values = pd.DataFrame({name: e.table[measure] for name, e in self.evaluations.items()})
        if self.scored:
            values.insert(0, BASELINE, self._first.table["best_uas"])
        table = self._first.table[["sent_id", "words"]].assign(
            text=[sentence.text for sentence in self._first.sentences]
        )
        spread = (values.max(axis=1) - values.min(axis=1)) * table["words"]
        return table.join(values).loc[spread.sort_values(ascending=False, kind="stable").index]

    @property
    def _first(self) -> Evaluation:
        return next(iter(self.evaluations.values()))

    def _groups(self, words: pd.DataFrame, by: str | None) -> pd.Series:
        if by is None:
            return pd.Series("all", words.index)
        if by == "sentence length":
            return _banded(words["sentence"].map(self._first.table["words"]), _SENTENCE_LENGTHS)
        if by == "arc length":
            lengths = (words["gold"] - words["word"]).abs().where(words["gold"] > 0, 0)
            return _banded(lengths, _ARC_LENGTHS)
        if by == "tag":
            return words["tag"].cat.reorder_categories(list(words["tag"].value_counts().index))
        raise InputError(f"Gains are grouped by {' or '.join(GROUPINGS)}, not {by!r}")

    def _each(self, table_of: Callable[[Evaluation], pd.DataFrame]) -> pd.DataFrame:
        tables = {name: table_of(result) for name, result in self.evaluations.items()}
        return pd.concat(tables, names=["list"]).reset_index("list").reset_index(drop=True)

    def _full_and_distinct(self, shape: Callable[[Evaluation, bool], pd.Series]) -> pd.DataFrame:
        def both(result: Evaluation) -> pd.DataFrame:
            shapes = {"full": shape(result, False), "distinct": shape(result, True)}
            return pd.concat(shapes, names=["members"]).reset_index()

        return self._each(both)


def _arcs(result: Evaluation, raw: bool) -> tuple[np.ndarray, np.ndarray]:
    confidence, right = result.arcs()
    return result.words.query("gold >= 0")["support"].to_numpy() if raw else confidence, right


def _banded(values: pd.Series, bands: Mapping[float, str]) -> pd.Series:
    return pd.cut(values, [-1, *bands], labels=list(bands.values()))
