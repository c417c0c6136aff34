"""Several lists on one corpus, side by side. Each table is tidy, with the list's name in `list`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.base.parallel import Progress, stage
from tremula.lists.methods import Method
from tremula.measure import trust
from tremula.measure.bootstrap import Ratios, paired_bootstrap
from tremula.measure.evaluation import Evaluation, evaluate
from tremula.models.model import Model
from tremula.text.treebank import Sentence

BASELINE = "1-best"
GROUPINGS = ("sentence length", "arc length", "tag")

# The upper end of each band: its label.
_SENTENCE_LENGTHS = {10: "1–10", 20: "11–20", 30: "21–30", 40: "31–40", np.inf: "41+"}
_ARC_LENGTHS = {0: "root", 1: "1", 2: "2", 4: "3–4", 7: "5–7", np.inf: "8+"}


def compare(
    model: Model,
    sentences: Sequence[Sentence],
    methods: Mapping[str, Method],
    threads: int | None = None,
    progress: Progress | None = None,
    known: dict[Method, Evaluation] | None = None,
) -> "Comparison":
    """Evaluate each named method. `known` holds earlier work on the same model and sentences."""
    known = {} if known is None else known
    missing = [method for method in dict.fromkeys(methods.values()) if method not in known]
    for place, method in enumerate(missing):
        report = stage(progress, place, len(missing))
        known[method] = evaluate(model, sentences, method, threads, report)
    return Comparison({name: known[method] for name, method in methods.items()})


@dataclass(frozen=True, eq=False)
class Comparison:
    """Evaluations of one model on the same sentences. Gains are in points of MOM UAS."""

    evaluations: Mapping[str, Evaluation]

    @property
    def scored(self) -> int:
        """How many sentences have a gold tree. With none, there are only scores and sentences."""
        return sum(sentence.heads is not None for sentence in self._first.sentences)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row a list, with its `Evaluation.summary`."""
        return pd.DataFrame([{"list": name, **e.summary()} for name, e in self.evaluations.items()])

    def gains(self, against: str = BASELINE, by: str | None = None) -> pd.DataFrame:
        """Each list's gain over 1-best or over another list, with a 95% interval.

        `by` is one of `GROUPINGS`, and gives a row for each `group` of words.
        """
        if not self.scored:
            raise InputError("No sentence has a gold tree to score against")
        words = self._first.words.query("gold >= 0")
        keys = [words["sentence"], self._groups(words, by).rename("group")]
        trees = {name: result.words["mom"] for name, result in self.evaluations.items()}
        right = pd.DataFrame({BASELINE: words["best"], **trees}, words.index).eq(words["gold"], 0)
        sums = right.assign(words=1).groupby(keys, observed=True).sum().unstack(fill_value=0)
        rows = [
            (name, group, sums["words", group].sum())
            for name in self.evaluations
            if name != against
            for group in sums["words"].columns.sort_values()
        ]
        table = pd.DataFrame(rows, columns=["list", "group", "words"]).assign(against=against)
        ours, theirs, sizes = (
            sums[[(column or name, group) for name, group, _ in rows]].to_numpy()
            for column in (None, against, "words")
        )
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


def verdict(gains: pd.DataFrame) -> list[str]:
    """A table of `Comparison.gains`, without groups, in plain sentences."""
    against, low, high = gains["against"].iloc[0], gains["low"], gains["high"]
    if low.isna().all():
        return ["One sentence is too few to tell a gain from chance."]
    kinds = {
        f"Better than {against} beyond chance": low > 0,
        "Too close to tell": (low <= 0) & (high >= 0),
        f"Worse than {against} beyond chance": high < 0,
    }
    return [
        f"{kind}: {'; '.join(gains['list'][rows])}." for kind, rows in kinds.items() if rows.any()
    ]


def _arcs(result: Evaluation, raw: bool) -> tuple[np.ndarray, np.ndarray]:
    confidence, right = result.arcs()
    return result.words.query("gold >= 0")["support"].to_numpy() if raw else confidence, right


def _banded(values: pd.Series, bands: Mapping[float, str]) -> pd.Series:
    return pd.cut(values, [-1, *bands], labels=list(bands.values()))
