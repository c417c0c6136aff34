"""How far confidence can be trusted. Each takes the arcs' confidences, and which are right."""

import numpy as np
import pandas as pd

BINS = 10


def reliability(confidence: np.ndarray, right: np.ndarray) -> pd.DataFrame:
    """For each of ten equal-width bins that has arcs: their number, confidence and accuracy."""
    arcs = pd.DataFrame({"confidence": confidence, "accuracy": right.astype(float)})
    groups = arcs.groupby(np.minimum((confidence * BINS).astype(int), BINS - 1))
    return groups.mean().assign(arcs=groups.size()).reset_index(drop=True)


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The gap between confidence and accuracy, averaged over the bins by their arcs."""
    bins = reliability(confidence, right)
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["arcs"]))


def auroc(confidence: np.ndarray, right: np.ndarray) -> float:
    """The chance that a right arc has more confidence than a wrong one. A tie counts half."""
    good, bad = int(right.sum()), int((~right).sum())
    if not good or not bad:
        return np.nan
    # Equal confidences differ in their last bits, and not in the same way on every processor.
    ranks = pd.Series(confidence.round(12)).rank().to_numpy()
    return float((ranks[right].sum() - good * (good + 1) / 2) / (good * bad))


def coverage(confidence: np.ndarray, right: np.ndarray) -> pd.DataFrame:
    """For each threshold in steps of 0.01: the share of arcs that reach it, and their accuracy."""
    arcs = pd.Series(right).groupby(np.floor(confidence * 100) / 100).agg(["size", "sum"])
    kept = arcs.iloc[::-1].cumsum()
    return pd.DataFrame(
        {"coverage": kept["size"] / len(right), "accuracy": kept["sum"] / kept["size"]}
    ).reset_index(names="threshold")
