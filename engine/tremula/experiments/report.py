"""The dependency experiments as the paper's tables, and its claims tested on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.experiments import no_feats, paper
from tremula.experiments.protocols import LIGHT_SENTENCES
from tremula.experiments.runner import Results, read_results
from tremula.lists.methods import DEFAULT_K
from tremula.measure.bootstrap import Ratios, paired_bootstrap

EXPERIMENTS = {"cross": "Cross-lingual", "light": "Lightly supervised", "full": "Whole treebanks"}
SYSTEMS = paper.SYSTEMS | {
    "Mixed": "One list from several perturbed parsers, which read morphology too; not in the paper",
    no_feats.SYSTEM: "Mixed without morphology, so on the same input as the paper’s systems",
    "Encoder": "A head on a pretrained encoder, with Gumbel noise on its arcs; not in the paper",
    "Multilingual": "One list from Encoder and Mixed; not in the paper",
}
CONFIRMED, UNCLEAR, REVERSED = VERDICTS = ("Confirmed", "Too close to tell", "We find the opposite")

_BASELINE = "1-best"
# The columns that name a row of each table, and those that hold its numbers.
_COLUMNS = {
    "scores": (["experiment", "corpus", "language", "system", "k"], ["k", "mom_uas", "oracle_uas"]),
    "percentiles": (["corpus", "system", "list", "percentile"], ["percentile", "uas"]),
    "histogram": (["corpus", "system", "list", "uas_from"], ["uas_from", "trees"]),
    "seeds": (["seed", "corpus", "system"], ["seed", "mom_uas", "oracle_uas"]),
}
_GUESTS = ("kg", "no-feats")  # Experiments whose scores are rows in the tables of the three.
_TITLES = {
    "cross": "Table 1. Cross-lingual parsing",
    "light": "Table 4. Lightly supervised parsing",
    "full": "Parsing with whole treebanks",
}


class Table(NamedTuple):
    """Beside a column `x` of `rows` may stand `paper_x`, which is NaN where the paper has none."""

    name: str  # fit for a file
    title: str
    note: str
    rows: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Report:
    """`scores` has a row for each experiment, corpus, system and K. Means are over corpora."""

    runs: dict[str, Results]
    scores: pd.DataFrame
    with_encoder: pd.DataFrame | None = None  # Scores too, but on a sample of each test set.

    def caveat(self) -> str:
        sizes = {run.settings["sigma_sentences"] for run in self.runs.values()}
        counts = [
            f"{self._of(name)['corpus'].nunique()} against {paper.CORPORA[name]} "
            f"({EXPERIMENTS[name].lower()})"
            for name in self.runs
        ]
        return (
            "The data differ a little from the paper’s, so compare differences more than levels. "
            f"Our test corpora against the paper’s: {', '.join(counts)}. Some training samples "
            "come from other files. Where sigma is learned, it is on a sample of at most "
            f"{' or '.join(map(str, sorted(sizes)))} development sentences. The paper’s figures "
            "are those that its text states."
        )

    def tables(self, experiment: str) -> list[Table]:
        """The summary; the same on fewer corpora, for systems that lack some; and that by K."""
        scores = self._of(experiment)
        corpora = scores.groupby("system", sort=False)["corpus"].agg(frozenset)
        everywhere = corpora[_BASELINE]
        tables = []
        for shared in dict.fromkeys([everywhere, *corpora]):
            systems = [system for system, own in corpora.items() if own >= shared]
            rows = _summary(scores[scores["corpus"].isin(shared) & scores["system"].isin(systems)])
            if shared == everywhere:
                title = _TITLES[experiment]
                note = f"{len(shared)} corpora, K = {DEFAULT_K}."
                tables.append(Table(experiment, title, note, _beside_paper(rows, experiment)))
            else:
                lacking = " and ".join(corpora.index[corpora == shared])
                name = f"{experiment}-with-{lacking.lower().replace(' ', '-')}"
                title = f"On the corpora where {lacking} was run"
                note = f"Every row is on the same {len(shared)} of the {len(everywhere)} corpora."
                tables.append(Table(name, title, note, rows))
        more = (self._by_k, self._over_seeds, self._with_encoder)
        return tables + [table for make in more for table in make(experiment)]

    def by_corpus(self, experiment: str, measure: str = "mom_uas") -> Table:
        """A row a corpus, and a column a system."""
        scores = self._of(experiment)
        rows = scores.pivot(index="corpus", columns="system", values=measure)
        rows = rows[scores["system"].unique()].rename_axis(columns=None).reset_index()
        title = f"{'Table 3. ' * (experiment == 'cross')}Corpus by corpus"
        note = f"UAS of the {'MOM' if measure == 'mom_uas' else 'oracle'} tree."
        return Table(f"{experiment}-by-corpus", title, note, rows)

    def by_language(self, experiment: str, measure: str = "mom_uas") -> pd.DataFrame:
        """Each system's UAS and gain over 1-best, as means over a language's corpora."""
        scores = self._of(experiment)
        best = scores[scores["system"] == _BASELINE].set_index("corpus")["mom_uas"]
        scores = scores.assign(uas=scores[measure], best_uas=scores["corpus"].map(best))
        means = scores.groupby(["language", "system"], sort=False)[["best_uas", "uas"]].mean()
        return means.assign(gain=means["uas"] - means["best_uas"]).reset_index()

    def shapes(self, experiment: str) -> tuple[pd.DataFrame, pd.DataFrame, float]:
        """Percentiles and histogram as a `Comparison` has them, and the UAS of 1-best."""
        ranks, bands = (
            self.runs[experiment]
            .tables[name]
            .rename(columns={"list": "members", "system": "list"})
            .groupby(["list", "members", place], sort=False, as_index=False)[[value]]
            .mean()
            for name, place, value in (
                ("percentiles", "percentile", "uas"),
                ("histogram", "uas_from", "trees"),
            )
        )
        scores = self._of(experiment)
        return ranks, bands, scores.loc[scores["system"] == _BASELINE, "mom_uas"].mean()

    def claims(self) -> pd.DataFrame:
        """Each claim that there are results for, with a verdict from its 95% interval.

        The bootstrap draws languages, since corpora of one language share a model. A claim over
        several rivals is tested against the strongest.
        """
        tested = (self._test(claim) for claim in paper.CLAIMS if claim.experiment in self.runs)
        return pd.DataFrame([row for row in tested if row])

    def _test(self, claim: paper.Claim) -> dict[str, Any] | None:
        values = self._values(claim).reindex(columns=[claim.higher, *claim.lower]).dropna()
        if values.empty:
            return None
        rival = str(values[list(claim.lower)].mean().idxmax())
        gaps = values[claim.higher] - values[rival]
        languages = values.groupby(level="language")
        sums, sizes = languages.sum(), languages.size().to_numpy()[:, None]
        found = paired_bootstrap(
            Ratios(sums[[claim.higher]].to_numpy(), sizes), Ratios(sums[[rival]].to_numpy(), sizes)
        )
        gap, low, high = (float(value[0]) for value in found)
        stated = {"mom_uas": "mom_mean", "oracle_uas": "oracle_mean"}.get(claim.measure)
        return {
            "experiment": claim.experiment,
            "claim": claim.statement,
            "verdict": CONFIRMED if low > 0 else REVERSED if high < 0 else UNCLEAR,
            "measure": claim.measure,
            "system": claim.higher,
            "system_mean": values[claim.higher].mean(),
            "rival": rival,
            "rival_mean": values[rival].mean(),
            "gap": gap,
            "low": low,
            "high": high,
            "paper_gap": _paper_gap(claim, rival, stated) if stated else np.nan,
            "holds_on": int((gaps > 0).sum()),
            "corpora": len(gaps),
        }

    def _values(self, claim: paper.Claim) -> pd.DataFrame:
        """A row a corpus, and a column a system."""
        scores = self._of(claim.experiment, claim.k)
        if claim.measure == "middle_uas":
            middle = self.runs[claim.experiment].tables["percentiles"].query("percentile == 50")
            scores = middle.assign(
                system=middle["system"] + np.where(middle["list"] == "full", "", paper.DISTINCT),
                language=middle["corpus"].map(scores.groupby("corpus")["language"].first()),
                middle_uas=middle["uas"],
            )
        return scores.pivot(index=["language", "corpus"], columns="system", values=claim.measure)

    def _by_k(self, experiment: str) -> list[Table]:
        scores = self.scores[self.scores["experiment"] == experiment]
        scores = scores[scores.groupby("system")["k"].transform("nunique") > 1]
        if scores.empty:
            return []
        rows = pd.concat({k: _summary(part) for k, part in scores.groupby("k")}, names=["k"])
        rows = rows.reset_index("k").reset_index(drop=True)
        rows.insert(0, "system", rows.pop("system"))
        note = "A corpus is won between lists of the same K. The paper’s text has only K = 100."
        return [Table(f"{experiment}-by-k", "Table 2. Shorter and longer lists", note, rows)]

    def _over_seeds(self, experiment: str) -> list[Table]:
        tables = self.runs[experiment].tables
        if "seeds" not in tables:
            return []
        scores = pd.concat([tables["scores"].assign(seed=0), tables["seeds"]])
        columns: dict[str, pd.Series] = {}
        for tree in ("mom", "oracle"):
            uas = scores.pivot_table(f"{tree}_uas", "seed", "system", sort=False)
            gain = uas.drop(columns=_BASELINE).sub(uas[_BASELINE], axis=0)
            columns |= {f"{tree}_mean": uas.mean(), f"{tree}_spread": uas.std()}
            columns |= {f"{tree}_gain": gain.mean(), f"{tree}_gain_spread": gain.std()}
        rows = pd.DataFrame(columns).loc[scores["system"].unique()].reset_index(names="system")
        note = (
            f"A seed chooses the {LIGHT_SENTENCES} training sentences, their order and the noise; "
            "the other tables have the first. A spread is the standard deviation, between seeds, "
            "of the mean over corpora."
        )
        return [Table(f"{experiment}-seeds", f"Over {len(uas)} seeds", note, rows)]

    def _with_encoder(self, experiment: str) -> list[Table]:
        if self.with_encoder is None:
            return []
        scores = self.with_encoder[self.with_encoder["experiment"] == experiment]
        if scores.empty:
            return []
        rows = _summary(scores).drop(columns=["mom_won", "oracle_won"])
        trees = "only the 300 training trees" if experiment == "light" else "no tree"
        note = (
            f"{scores['corpus'].nunique()} corpora, K = {DEFAULT_K}. Every row is on the same "
            f"sample of each test set. The heads saw {trees} of the target language, but the "
            "encoder has read text in most of these languages."
        )
        return [Table(f"{experiment}-with-encoder", "With a pretrained encoder", note, rows)]

    def _of(self, experiment: str, k: int = DEFAULT_K) -> pd.DataFrame:
        scores = self.scores
        return scores[(scores["experiment"] == experiment) & scores["k"].isin([1, k])]


def read_report(folder: Path) -> Report | None:
    """From whichever of `folder`/cross, light and full have finished, with others' rows."""
    runs = {
        name: read_results(folder / name)
        for name in (*EXPERIMENTS, *_GUESTS, "multilingual")
        if (folder / name / "scores.csv").is_file()
    }
    for name, run in runs.items():
        needed = ["scores"] if name not in EXPERIMENTS else ["scores", "percentiles", "histogram"]
        for table in needed + ["seeds"] * ("seeds" in run.tables):
            _check_table(run, table, str(folder / name / f"{table}.csv"))
        if name in EXPERIMENTS:
            _check_run(run, name, folder / name)
    encoder = runs.pop("multilingual").tables["scores"] if "multilingual" in runs else None
    parts = [run.tables["scores"] for run in runs.values()]
    runs = {name: run for name, run in runs.items() if name in EXPERIMENTS}
    if not runs:
        return None
    scores = pd.concat(parts, ignore_index=True)
    has_baseline = (scores["system"] == _BASELINE).groupby([scores["experiment"], scores["corpus"]])
    scores = scores[has_baseline.transform("any")]
    order = {system: place for place, system in enumerate(SYSTEMS)}
    scores = scores.sort_values("system", key=lambda s: s.map(order), kind="stable")
    return Report(runs, scores, encoder)


def _check_table(run: Results, name: str, path: str) -> None:
    if name not in run.tables:
        raise InputError("The table is missing. Run the experiment again to finish it", path)
    table, (keys, numbers) = run.tables[name], _COLUMNS[name]
    if table.empty:
        raise InputError("The table has no rows", path)
    for column in (*keys, *numbers):
        if column not in table:
            cause = (
                f"The first line must name the columns, {column} among them, with commas between"
            )
            raise InputError(cause, path)
        cells = (
            pd.to_numeric(table[column], errors="coerce") if column in numbers else table[column]
        )
        if (bad := cells.isna() | cells.isin([np.inf, -np.inf])).any():
            wanted = "a number, such as 74.5," if column in numbers else "a value"
            row = int(bad.argmax()) + 1
            raise InputError(f"Row {row} needs {wanted} in the column {column}", path)
    if (again := table.duplicated(keys)).any():
        raise InputError(f"Row {int(again.argmax()) + 1} repeats an earlier one", path)


def _check_run(run: Results, name: str, folder: Path) -> None:
    scores, path = run.tables["scores"], str(folder / "scores.csv")
    if scores.query("experiment == @name and system == @_BASELINE and k == 1").empty:
        raise InputError(f"The table has no {_BASELINE} row of the {name} experiment", path)
    if "distinct_trees" not in scores.select_dtypes("number"):
        raise InputError("The column distinct_trees must hold numbers", path)
    if not isinstance(run.settings.get("sigma_sentences"), int):
        raise InputError("The setting sigma_sentences is missing", str(folder / "settings.json"))


def _summary(scores: pd.DataFrame) -> pd.DataFrame:
    """A row a system. It wins a corpus if none of the paper's systems is better there."""
    systems: Sequence[str] = scores["system"].unique().tolist()
    columns = {}
    for tree in ("mom", "oracle"):
        uas = scores.pivot(index="corpus", columns="system", values=f"{tree}_uas")[systems]
        best = uas[[system for system in systems if system in paper.SYSTEMS]].max(axis=1)
        columns[f"{tree}_mean"] = uas.mean()
        if _BASELINE in systems:
            columns[f"{tree}_gain"] = (uas.mean() - uas[_BASELINE].mean()).drop(_BASELINE)
        columns |= {f"{tree}_median": uas.median(), f"{tree}_won": uas.ge(best, axis=0).sum()}
    trees = scores["distinct_trees"].fillna(1).groupby(scores["system"])  # KG gives one tree
    columns |= {"trees_mean": trees.mean(), "trees_median": trees.median()}
    return pd.DataFrame(columns).loc[list(systems)].reset_index(names="system")


def _beside_paper(rows: pd.DataFrame, experiment: str) -> pd.DataFrame:
    stated = pd.DataFrame([paper.figures(experiment, system) for system in rows["system"]])
    return rows.join(stated.add_prefix("paper_"))


def _paper_gap(claim: paper.Claim, rival: str, column: str) -> float:
    if claim.k != DEFAULT_K:
        return np.nan
    ours, theirs = (paper.figures(claim.experiment, system) for system in (claim.higher, rival))
    if rival == _BASELINE:
        return ours.get(column.replace("mean", "gain"), np.nan)
    return round(ours.get(column, np.nan) - theirs.get(column, np.nan), 1)
