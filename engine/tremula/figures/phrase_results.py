"""The constituency experiment's results as tables, with the published figures beside them."""

import pandas as pd

from tremula.experiments.runner import Results
from tremula.figures.text import figure
from tremula.lists.noise import WEIGHT_NOISES

# Model: its name, and Henderson's (NAACL 2003) recall and precision on the test set.
_VOCABULARIES = {
    "craft-tags": ("Tags", 83.3, 84.3),
    "craft-freq200": ("Freq ≥ 200", 88.3, 89.2),
    "craft-freq20": ("Freq ≥ 20", 88.8, 89.5),
}
# Model: its name, and his F on the validation set.
_ABLATIONS = {
    "ablation-none": ("Nothing (Freq ≥ 200)", 88.8),
    "ablation-corner": ("Left-corner child", 86.9),
    "ablation-child": ("Most recent child", 85.8),
    "ablation-ancestor": ("Left-corner ancestor", 84.0),
    "ablation-all": ("All three", 80.5),
}


def vocabularies(results: Results) -> pd.DataFrame:
    dev, test = _scores(results, "dev"), _scores(results, "test")
    pairs = results.tables["models"].set_index("model")["pairs"]
    rows = [
        (name, pairs[model], dev[model], test[model], 2 * recall * precision / (recall + precision))
        for model, (name, recall, precision) in _VOCABULARIES.items()
    ]
    return pd.DataFrame(rows, columns=["Model", "Pairs", "Dev F1", "Test F1", "Paper’s F1"])


def ablations(results: Results) -> pd.DataFrame:
    dev = _scores(results, "dev")
    rows = [(name, dev[model], paper) for model, (name, paper) in _ABLATIONS.items()]
    table = pd.DataFrame(rows, columns=["Label only", "Dev F1", "Paper’s F1"])
    table.insert(2, "Change", table["Dev F1"] - table["Dev F1"][0])
    table["Paper’s change"] = table["Paper’s F1"] - table["Paper’s F1"][0]
    return table


def ablation_verdict(results: Results) -> str:
    table = ablations(results)[1:-1]
    ours, theirs = (
        table.sort_values(column)["Label only"].str.lower().tolist()
        for column in ("Change", "Paper’s change")
    )
    order = "as in the paper" if ours == theirs else f"where the paper has {', '.join(theirs)}"
    trained = results.tables["models"].set_index("model")["sentences"]
    return (
        f"From the costliest to the cheapest: {', '.join(ours)}, {order}. These five models "
        f"trained on {trained['ablation-none']:,} of the {trained['craft-freq200']:,} sentences."
    )


def lists(results: Results) -> pd.DataFrame:
    rows = results.tables["lists"]
    interval = [
        f"{figure(low, '+.1f')} to {figure(high, '+.1f')}" if method != "1-best" else ""
        for method, low, high in rows[["method", "gain_low", "gain_high"]].to_numpy()
    ]
    return pd.DataFrame(
        {
            "List": rows["method"].str.capitalize(),
            "Sigma": rows["sigma"],
            "MOM F1": rows["f1"],
            "Gain over 1-best (95%)": interval,
            "Oracle F1": rows["oracle_f1"],
            "Distinct trees": rows["distinct_trees"],
            "Pairwise distance": rows["pairwise_distance"],
        }
    )


def list_verdict(results: Results) -> str:
    rows = results.tables["lists"]
    noisy = rows[rows["method"].isin(WEIGHT_NOISES)]
    kbest = rows[rows["method"] == "K-best"].set_index("model")["oracle_f1"]
    higher = (noisy["oracle_f1"] > noisy["model"].map(kbest)).sum()
    return (
        f"Of the {len(noisy)} perturbed lists, {(noisy['gain_low'] > 0).sum()} beat the 1-best "
        f"tree by more than chance, {(noisy['gain_high'] < 0).sum()} lose to it, and {higher} "
        "have a higher oracle than K-best."
    )


def _scores(results: Results, split: str) -> pd.Series:
    scores = results.tables["scores"]
    return scores[scores["split"] == split].set_index("model")["f1"]
