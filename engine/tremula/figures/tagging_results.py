"""The tables of the tagging and KG experiments, beside the figures of Doitch et al. (2019)."""

import pandas as pd

from tremula.experiments.runner import Results

_SYSTEMS = ["1-best", "K-best", "MLN"]
_PAPER_VOTE = [51.44, 41.56, 53.05]
_PAPER_MOM = [28.1, 26.7, 29.8]
_PAPER_ORACLE = [28.1, 37.6, 46.0]


def tagging(results: Results) -> pd.DataFrame:
    """Accuracy, averaged over corpora."""
    ours = _means(results.tables["tagging"])
    columns = {
        "Vote": ours["vote_accuracy"],
        "Paper’s vote": _PAPER_VOTE,
        "Oracle": ours["oracle_accuracy"],
        "Distinct": ours["distinct_sequences"],
    }
    return pd.DataFrame(columns).reset_index(names="System")


def parsing(results: Results) -> pd.DataFrame:
    """UAS with predicted tags, averaged over corpora."""
    ours = _means(results.tables["parsing"].query("tags == 'predicted'"))
    columns = {
        "MOM": ours["mom_uas"],
        "Paper’s MOM": _PAPER_MOM,
        "Oracle": ours["oracle_uas"],
        "Paper’s oracle": _PAPER_ORACLE,
    }
    return pd.DataFrame(columns).reset_index(names="System")


def by_corpus(results: Results) -> pd.DataFrame:
    tags = results.tables["tagging"].pivot(index="corpus", columns="system")["vote_accuracy"]
    trees = results.tables["parsing"].pivot(index="corpus", columns=["tags", "system"])
    columns = {
        "1-best tags": tags["1-best"],
        "MLN vote": tags["MLN"],
        "1-best UAS": trees["mom_uas", "predicted", "1-best"],
        "K-best MOM": trees["mom_uas", "predicted", "K-best"],
        "MLN MOM": trees["mom_uas", "predicted", "MLN"],
        "MLN oracle": trees["oracle_uas", "predicted", "MLN"],
        "1-best UAS, gold tags": trees["mom_uas", "gold", "1-best"],
    }
    return pd.DataFrame(columns).reset_index(names="Corpus")


def tagging_verdict(results: Results) -> str:
    votes = _means(results.tables["tagging"])["vote_accuracy"]
    gain, claimed = votes["MLN"] - votes["1-best"], _PAPER_VOTE[2] - _PAPER_VOTE[0]
    others = ""
    if "sweep" in results.tables:
        swept = results.tables["sweep"].groupby("sigma")["vote_accuracy"].mean() - votes["1-best"]
        others = f"; the best of those tried would have gained {swept.max():+z.2f}"
    sigma = results.tables["training"]["sigma"].iloc[0]
    return (
        f"{_confirmed(gain, claimed)}: the perturbed vote gains {gain:+z.2f} on 1-best, where the "
        f"paper’s gains {claimed:+.2f}. Sigma is {sigma:g}, chosen on English development data"
        f"{others}. Our K-best list is exact, and for a tagger that scores each word alone its "
        "vote is always the 1-best sequence."
    )


def parsing_verdict(results: Results) -> str:
    systems = parsing(results).set_index("System").T
    gains = systems["MLN"] - systems["1-best"]
    leads = systems["MLN"] - systems["K-best"]
    gain, claimed = gains["MOM"], gains["Paper’s MOM"]
    lead, claimed_lead = leads["Oracle"], leads["Paper’s oracle"]
    return (
        f"{_confirmed(gain, claimed)}: MLN’s MOM gains {gain:+z.1f} on 1-best (the paper: "
        f"{claimed:+.1f}). {_confirmed(lead, claimed_lead)}: its oracle gains {lead:+z.1f} on "
        f"K-best’s (the paper: {claimed_lead:+.1f})."
    )


def kg_coverage(results: Results) -> str:
    """What the KG rows cover, and what they cost."""
    runs, scores = results.tables["runs"], results.tables["scores"]
    minutes = runs.groupby("experiment")["cpu_seconds"].sum() / 60
    corpora = scores["experiment"].value_counts()
    return (
        f"KG, the Kiperwasser-Goldberg parser, was run on {corpora.get('light', 0)} light corpora "
        f"({minutes.get('light', 0):.0f} minutes of one core) and cross-lingually on "
        f"{corpora.get('cross', 0)} corpora ({minutes.get('cross', 0):.0f} minutes). Like the "
        f"mixed parser, it holds out languages in {results.settings['folds']} groups."
    )


def _means(table: pd.DataFrame) -> pd.DataFrame:
    return table.groupby("system").mean(numeric_only=True).loc[_SYSTEMS]


def _confirmed(ours: float, papers: float) -> str:
    if ours >= papers / 2:
        return "Confirmed"
    return "Confirmed in direction only" if ours >= papers / 10 else "Not confirmed"
