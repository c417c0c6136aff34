"""Systems on one corpus, over several seeds: their mean scores, spread and gains."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tremula.lists import metrics
from tremula.measure.bootstrap import Ratios, paired_bootstrap
from tremula.measure.evaluation import Evaluation
from tremula.measure.significance import holm, sign_flip_p

Tally = dict[str, Any]
"""What is kept of one evaluation, in plain numbers and lists that JSON can hold."""

SCORES = (
    *("best_uas", "uas", "oracle_uas", "best_las", "las"),
    *metrics.Diversity._fields,
    *("calibration_error", "auroc"),
)
GAINS = ("mom", "oracle")
LEVEL = 0.05
_GAIN_PARTS = ("gain", "gain_low", "gain_high", "p", "p_holm")
GAIN_COLUMNS = tuple(f"{tree}_{part}" for tree in GAINS for part in _GAIN_PARTS)


def tally(result: Evaluation) -> Tally:
    """Its summary, the length of its longest list, and the right heads of each sentence."""
    summary, table = result.summary(), result.table
    summary |= {"uas": summary["mom_uas"], "las": summary["mom_las"]}
    right = {
        tree: (table[f"{tree}_uas"] * table["words"] / 100).round().astype(int).tolist()
        for tree in ("best", *GAINS)
    }
    scores = {name: summary[name] for name in SCORES}
    return {"scores": scores, "longest": len(result.oracle_curve()), "right": right}


def standings(
    runs: Mapping[str, Sequence[Tally]], words: Sequence[int], baseline: str | None
) -> pd.DataFrame:
    """A row a system, from its tally at each seed. `words` has the length of each sentence.

    Gains are over the baseline's MOM and oracle trees, or with None over a system's own 1-best.
    """
    rows, pairs = {}, {}
    for name, tallies in runs.items():
        scores = pd.DataFrame([one["scores"] for one in tallies], dtype=float)
        rows[name] = {**scores.mean().to_dict(), **scores.std().add_suffix("_sd").to_dict()}
        is_list = max(one["longest"] for one in tallies) > 1
        for tree in GAINS:
            if baseline is None and is_list:
                pairs[name, tree] = _right(tallies, tree), _right(tallies, "best")
            elif baseline not in (None, name) and (is_list or tree == "mom"):
                pairs[name, tree] = _right(tallies, tree), _right(runs[str(baseline)], tree)
    for (name, tree), gain in zip(pairs, _gains(list(pairs.values()), words), strict=True):
        rows[name] |= {f"{tree}_{part}": value for part, value in gain.items()}
    spreads = (f"{name}_sd" for name in SCORES)
    return pd.DataFrame(rows.values(), list(rows), [*SCORES, *spreads, *GAIN_COLUMNS], float)


def corrected(table: pd.DataFrame) -> pd.DataFrame:
    """With Holm's correction, for which every gain in the table is one family."""
    adjusted = holm(table[[f"{tree}_p" for tree in GAINS]].to_numpy())
    return table.assign(**{f"{tree}_p_holm": adjusted[:, i] for i, tree in enumerate(GAINS)})


def verdict(rows: pd.DataFrame, against: str) -> list[str]:
    """The MOM gains in one corpus's rows of a `corrected` table, in plain sentences."""
    gain, p = rows["mom_gain"], rows["mom_p_holm"]
    kinds = {
        f"Better than {against} beyond chance": (p < LEVEL) & (gain > 0),
        "Too close to tell": p >= LEVEL,
        f"Worse than {against} beyond chance": (p < LEVEL) & (gain < 0),
    }
    return [f"{kind}: {'; '.join(rows['system'][at])}." for kind, at in kinds.items() if at.any()]


def _right(tallies: Sequence[Tally], tree: str) -> np.ndarray:
    """(seeds, sentences)"""
    return np.array([one["right"][tree] for one in tallies])


def _gains(
    pairs: Sequence[tuple[np.ndarray, np.ndarray]], words: Sequence[int]
) -> list[dict[str, float]]:
    """A sentence counts once, with its mean over the seeds: more seeds are not more evidence."""
    if not pairs:
        return []
    sizes = np.repeat(np.array(words)[:, None], len(pairs), axis=1)
    ours, theirs = (
        Ratios(100 * np.column_stack([right.mean(axis=0) for right in side]), sizes)
        for side in zip(*pairs, strict=True)
    )
    p = [sign_flip_p(len(b) * a.sum(axis=0) - len(a) * b.sum(axis=0)) for a, b in pairs]
    found = zip(*paired_bootstrap(ours, theirs), p, strict=True)
    return [dict(zip(_GAIN_PARTS, values, strict=False)) for values in found]
