"""What Doitch et al. (2019) report in their text: figures, and claims that our results can test."""

from typing import NamedTuple

SYSTEMS = {
    "1-best": "The parser’s one best tree",
    "K-best": "Its K highest-scoring distinct trees",
    "AFN": "Additive noise, with sigma fixed at 1",
    "MFN": "Multiplicative noise, with sigma fixed at 1",
    "ALN": "Additive noise, with a learned sigma",
    "MLN": "Multiplicative noise, with a learned sigma",
    "KG": "The one best tree of Kiperwasser and Goldberg’s BiLSTM parser",
}

CORPORA = {"cross": 72, "light": 13, "full": 31}

# At K = 100: the mean, median and corpora won of MOM, then those of the oracle.
_STATED: dict[str, dict[str, tuple[float | None, ...]]] = {
    "cross": {
        "1-best": (66.4, 70.2, 0, 66.4, 70.2, 0),
        "K-best": (58.5, 62.8, 0, None, None, 0),
        "MFN": (None, None, None, 77.1, None, 14),
        "MLN": (67.4, 71.4, 39, 80.3, 83.4, 58),
        "KG": (66.6, 69.9, 26, 66.6, 69.9, 0),
    },
    "light": {"MFN": (None, None, 12, None, None, 13)},
    "full": {
        "1-best": (82.3, None, None, 82.3, None, None),
        "K-best": (72.9, None, None, 87.3, None, None),
        "MLN": (82.5, None, None, 91.7, None, None),
    },
}
_LIGHT_GAINS = {"mom_gain": 1.5, "oracle_gain": 14.8}  # of MFN; the text gives no levels


def figures(experiment: str, system: str) -> dict[str, float]:
    """Those that the text gives, by column of our tables. A gain is over the mean of 1-best."""
    stated = _STATED[experiment]
    names = [f"{tree}_{kind}" for tree in ("mom", "oracle") for kind in ("mean", "median", "won")]
    found = {n: v for n, v in zip(names, stated.get(system, ()), strict=False) if v is not None}
    for tree in ("mom", "oracle"):
        if system != "1-best" and f"{tree}_mean" in found:
            best = figures(experiment, "1-best")["mom_mean"]
            found[f"{tree}_gain"] = round(found[f"{tree}_mean"] - best, 1)
    return found | (_LIGHT_GAINS if (experiment, system) == ("light", "MFN") else {})


class Claim(NamedTuple):
    """That the mean `measure` of the system `higher` is above that of each of `lower`."""

    experiment: str
    statement: str
    measure: str
    higher: str
    lower: tuple[str, ...]
    k: int = 100


_MOM, _ORACLE, _MIDDLE = "mom_uas", "oracle_uas", "middle_uas"
DISTINCT = " without repeats"
"""After a system's name: its lists with each tree once."""

_CROSS = [
    ("MLN’s MOM tree beats the 1-best tree", _MOM, "MLN", ("1-best",)),
    ("ALN’s MOM tree beats the 1-best tree", _MOM, "ALN", ("1-best",)),
    ("MLN has the best MOM tree of the four noises", _MOM, "MLN", ("AFN", "MFN", "ALN")),
    ("Learning sigma helps additive noise’s MOM tree", _MOM, "ALN", ("AFN",)),
    ("Learning sigma helps multiplicative noise’s MOM tree", _MOM, "MLN", ("MFN",)),
    ("MFN’s MOM tree is worse than the 1-best tree", _MOM, "1-best", ("MFN",)),
    ("K-best’s MOM tree is worse than the 1-best tree", _MOM, "1-best", ("K-best",)),
    ("MLN’s MOM tree beats the neural parser", _MOM, "MLN", ("KG",)),
    ("MLN’s oracle beats K-best’s", _ORACLE, "MLN", ("K-best",)),
    ("Learning sigma helps additive noise’s oracle", _ORACLE, "ALN", ("AFN",)),
    ("Learning sigma helps multiplicative noise’s oracle", _ORACLE, "MLN", ("MFN",)),
    ("MLN’s middle tree beats K-best’s", _MIDDLE, "MLN", ("K-best",)),
    ("The trees that MLN repeats are its better ones", _MIDDLE, "MLN", (f"MLN{DISTINCT}",)),
    ("K-best holds more distinct trees than MLN", "distinct_trees", "K-best", ("MLN",)),
]
_LIGHT = [
    ("MFN’s MOM tree beats the 1-best tree", _MOM, "MFN", ("1-best",)),
    ("MFN has the best MOM tree of the lists", _MOM, "MFN", ("K-best", "AFN")),
    ("MFN’s MOM tree beats the neural parser", _MOM, "MFN", ("KG",)),
    ("MFN has the best oracle", _ORACLE, "MFN", ("K-best", "AFN")),
    ("MFN’s middle tree beats K-best’s", _MIDDLE, "MFN", ("K-best",)),
]
_FULL = [
    ("K-best’s MOM tree is worse than the 1-best tree", _MOM, "1-best", ("K-best",)),
    ("MLN’s oracle beats K-best’s", _ORACLE, "MLN", ("K-best",)),
    ("MLN’s middle tree beats K-best’s", _MIDDLE, "MLN", ("K-best",)),
]
CLAIMS = [
    *(Claim("cross", *claim) for claim in _CROSS),
    *(
        Claim("cross", f"At K = {k}, MLN’s {tree} beats K-best’s", measure, "MLN", ("K-best",), k)
        for k in (10, 200)
        for tree, measure in (("MOM tree", _MOM), ("oracle", _ORACLE))
    ),
    *(Claim("light", *claim) for claim in _LIGHT),
    *(Claim("full", *claim) for claim in _FULL),
]
