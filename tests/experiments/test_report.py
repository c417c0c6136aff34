"""The paper's tables and the verdicts on its claims, from results small enough to check by eye."""

import json
from dataclasses import replace

import pandas as pd
import pytest

from tremula.experiments.report import CONFIRMED, REVERSED, UNCLEAR, read_report
from tremula.figures import results as figures

CORPORA = ["A-1", "A-2", "B-1", "C-1"]
# System and K: MOM UAS on each corpus, what the oracle adds, and distinct trees.
SCORES = {
    ("1-best", 1): ([60, 70, 50, 80], 0, 1),
    ("K-best", 10): ([59, 69, 49, 79], 8, 10),
    ("K-best", 100): ([58, 66, 47, 77], 20, 90),
    ("MFN", 100): ([62, 71, 53, 81], 12, 60),
    ("MLN", 10): ([60, 70, 50, 80], 5, 5),
    ("MLN", 100): ([62, 73, 51, 82], 10, 40),
    ("Mixed", 100): ([65, 75, 52, 85], 10, 70),
}


def write(folder, **tables):
    folder.mkdir()
    (folder / "settings.json").write_text(json.dumps({"version": 1, "sigma_sentences": 123}))
    for name, rows in tables.items():
        pd.DataFrame(rows).to_csv(folder / f"{name}.csv", index=False)


def row(corpus, system, k, uas, more=0, experiment="cross"):
    named = {"experiment": experiment, "corpus": corpus, "language": corpus[0], "system": system}
    return named | {"k": k, "mom_uas": uas, "oracle_uas": uas + more}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    scores = [
        row(corpus, system, k, uas, more) | {"distinct_trees": trees}
        for (system, k), (values, more, trees) in SCORES.items()
        for corpus, uas in zip(CORPORA, values, strict=True)
    ]
    middles = {("MLN", "full"): 60, ("MLN", "distinct"): 55, ("K-best", "full"): 61}
    named = [
        ({"corpus": corpus, "system": system, "list": members}, uas + place)
        for (system, members), uas in middles.items()
        for place, corpus in enumerate(CORPORA)
    ]
    write(
        folder / "cross",
        scores=scores,
        percentiles=[key | {"percentile": 50, "uas": uas} for key, uas in named],
        histogram=[key | {"uas_from": 0, "trees": 100} for key, _ in named],
    )
    neural = [row("B-1", "KG", 1, 55), row("C-1", "KG", 1, 79), row("D-1", "KG", 1, 99)]
    write(folder / "kg", scores=[*neural, row("A-1", "KG", 1, 99, experiment="light")])
    return read_report(folder)


def test_the_summary_has_means_medians_and_wins_beside_the_papers(report):
    rows = report.tables("cross")[0].rows.set_index("system")
    assert rows.index.tolist() == ["1-best", "K-best", "MFN", "MLN", "Mixed"]
    ours = rows.loc["MLN", ["mom_mean", "mom_gain", "mom_median", "oracle_mean", "trees_mean"]]
    assert ours.tolist() == [67, 2, 67.5, 77, 40]
    # A tie counts for both, and Mixed takes no corpus from the paper's systems.
    assert rows["mom_won"].tolist() == [0, 0, 2, 3, 3]
    theirs = rows.loc["MLN", ["paper_mom_mean", "paper_mom_gain", "paper_oracle_won"]]
    assert theirs.tolist() == [67.4, 1.0, 58]
    assert rows.filter(like="paper_").loc["Mixed"].isna().all()


def test_a_system_run_on_some_corpora_is_compared_on_those_alone(report):
    table = report.tables("cross")[1]
    rows = table.rows.set_index("system")
    assert "KG" in table.title and "2 of the 4" in table.note
    assert rows["mom_mean"][["1-best", "MLN", "KG"]].tolist() == [65, 66.5, 67]
    assert rows["mom_won"][["MFN", "MLN", "KG"]].tolist() == [0, 1, 1]


def test_lists_are_compared_at_each_k(report):
    rows = report.tables("cross")[2].rows
    assert rows[["system", "k", "mom_mean", "oracle_won"]].to_numpy().tolist() == [
        ["K-best", 10, 64, 4],
        ["MLN", 10, 65, 0],
        ["K-best", 100, 62, 4],
        ["MLN", 100, 67, 0],
    ]


def test_verdicts_follow_the_results(report):
    claims = report.claims().set_index("claim")
    assert claims["verdict"].to_dict() == {
        "MLN’s MOM tree beats the 1-best tree": CONFIRMED,
        "Learning sigma helps multiplicative noise’s MOM tree": UNCLEAR,
        "MFN’s MOM tree is worse than the 1-best tree": REVERSED,
        "K-best’s MOM tree is worse than the 1-best tree": CONFIRMED,
        "MLN’s MOM tree beats the neural parser": UNCLEAR,
        "MLN’s oracle beats K-best’s": REVERSED,
        "Learning sigma helps multiplicative noise’s oracle": REVERSED,
        "MLN’s middle tree beats K-best’s": REVERSED,
        "The trees that MLN repeats are its better ones": CONFIRMED,
        "K-best holds more distinct trees than MLN": CONFIRMED,
        "At K = 10, MLN’s MOM tree beats K-best’s": CONFIRMED,
        "At K = 10, MLN’s oracle beats K-best’s": REVERSED,
    }
    neural = claims.loc["MLN’s MOM tree beats the neural parser"]
    assert neural[["gap", "paper_gap", "holds_on", "corpora"]].tolist() == [-0.5, 0.8, 1, 2]
    assert claims["paper_gap"]["K-best’s MOM tree is worse than the 1-best tree"] == 7.9


def test_languages_and_shapes_are_means_over_corpora(report):
    table = report.by_language("cross", "oracle_uas")
    assert table.set_index(["language", "system"]).loc["A", "MLN"].tolist() == [65, 77.5, 12.5]
    (trace,) = figures.by_language(table, ["KG"], "oracle").data
    assert (trace.x, trace.y) == (("B (50)", "C (80)"), (5, -1))
    ranks, _, best = report.shapes("cross")
    assert ranks["uas"].tolist() == [61.5, 56.5, 62.5] and best == 65


def test_the_markdown_holds_every_table(report):
    text = figures.markdown(report)
    assert "| MLN | 67.0 (67.4) | +2.0 (+1.0) | 67.5 (71.4) | 3 (39) | 77.0 (80.3) |" in text
    assert "| A-1 | 60.0 | 58.0 | 62.0 | 62.0 |  | 65.0 |" in text
    assert "at most 123 development sentences" in text and "### We find the opposite" in text


def test_a_folder_without_results_gives_no_report(tmp_path):
    assert read_report(tmp_path) is None


def test_the_encoders_rows_have_a_table_of_their_own_with_its_caveat(report):
    assert "With a pretrained encoder" not in [table.title for table in report.tables("cross")]
    rows = [
        row(corpus, system, 100, uas + more, 9) | {"distinct_trees": 50}
        for system, more in (("Mixed", 0), ("Multilingual", 6))
        for corpus, uas in (("A-1", 60), ("B-1", 70))
    ]
    table = replace(report, with_encoder=pd.DataFrame(rows)).tables("cross")[-1]
    assert table.rows[["mom_mean", "oracle_mean"]].to_numpy().tolist() == [[65, 74], [71, 80]]
    assert "no tree of the target" in table.note and "has read text" in table.note


def test_the_spread_is_between_the_seeds_means_over_corpora(report):
    def scores(best, mln):
        rows = [row(c, "1-best", 1, uas) for c, uas in zip(CORPORA, best, strict=False)]
        return rows + [row(c, "MLN", 100, uas, 9) for c, uas in zip(CORPORA, mln, strict=False)]

    more = [r | {"seed": 1} for r in scores([61, 71], [64, 72])]
    more += [r | {"seed": 2} for r in scores([60, 74], [70, 70])]
    tables = {"scores": pd.DataFrame(scores([60, 70], [61, 71])), "seeds": pd.DataFrame(more)}
    run = report.runs["cross"]._replace(tables=tables)
    table = replace(report, runs={"cross": run}).tables("cross")[-1]
    assert table.title == "Over 3 seeds"
    best, mln = table.rows.filter(like="mom_").to_numpy().tolist()
    assert best[:2] == [66, 1] and mln == [68, 2, 2, 1]  # MLN's means are 66, 68 and 70.
