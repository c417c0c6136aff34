"""All that a splitter has learned, and how it is stored."""

from typing import Any, NamedTuple

import numpy as np

from tremula.base.archive import Arrays
from tremula.base.limits import check_version
from tremula.text.splitter import variants
from tremula.text.splitter.features import SLOTS
from tremula.text.splitter.lexicon import ROLES, Lexicon
from tremula.text.splitter.multiword import Expansion, Expansions
from tremula.text.splitter.patterns import STYLES
from tremula.text.splitter.tokens import Conventions

_VERSION = 1


class Knowledge(NamedTuple):
    style: str  # Which fixed patterns it starts from.
    conventions: Conventions
    variants: dict[int, str]  # For `str.translate`.
    lexicon: Lexicon
    expansions: Expansions
    weights: np.ndarray  # (SLOTS,) of bytes.


def stored(known: Knowledge) -> tuple[dict[str, Any], Arrays]:
    meta = {
        "version": _VERSION,
        "style": known.style,
        "conventions": known.conventions._asdict(),
        "variants": ["".join(map(chr, known.variants)), "".join(known.variants.values())],
        "unaccents": known.expansions.unaccents,
        "expansions": [
            [head, tail, list(before), list(after), whole]
            for head, tail, before, after, whole in known.expansions.rules
        ],
    }
    slots = np.flatnonzero(known.weights)
    return meta, {
        "slots": _packed(slots),
        "weights": known.weights[slots],
        "keys": _packed(known.lexicon.keys),
        "folds": np.ascontiguousarray(known.lexicon.folds.T),
    }


def restored(meta: dict[str, Any], arrays: Arrays) -> Knowledge:
    check_version("splitter", meta["version"], _VERSION)
    slots, keys, values = _unpacked(arrays["slots"]), _unpacked(arrays["keys"]), arrays["weights"]
    rules = [
        Expansion(head, tail, tuple(before), tuple(after), bool(whole))
        for head, tail, before, after, whole in meta["expansions"]
    ]
    same = dict(zip(*meta["variants"], strict=True))
    if not (
        meta["style"] in STYLES
        and variants.is_sound(same)
        and (values.dtype, values.shape) == (np.int8, slots.shape)
        and (slots < SLOTS).all()
        and (arrays["folds"].dtype, arrays["folds"].shape) == (np.uint8, (ROLES, len(keys)))
        and len(keys) > 0
        and (keys[1:] > keys[:-1]).all()
        and all(rule.is_sound() for rule in rules)
    ):
        raise ValueError("The splitter is damaged")
    weights = np.zeros(SLOTS, np.int8)
    weights[slots] = values
    conventions = Conventions(*(bool(meta["conventions"][name]) for name in Conventions._fields))
    lexicon = Lexicon(keys, np.ascontiguousarray(arrays["folds"].T))
    expansions = Expansions(rules, bool(meta["unaccents"]))
    return Knowledge(meta["style"], conventions, str.maketrans(same), lexicon, expansions, weights)


def _packed(rising: np.ndarray) -> np.ndarray:
    """(4, n): the bytes of the gaps between the numbers, which compress far better than they do."""
    gaps = np.diff(rising.astype(np.int64), prepend=0).astype("<u4")
    return np.ascontiguousarray(gaps.view(np.uint8).reshape(-1, 4).T)


def _unpacked(packed: np.ndarray) -> np.ndarray:
    if packed.dtype != np.uint8 or packed.ndim != 2 or len(packed) != 4:
        raise ValueError("The splitter is damaged")
    return np.cumsum(packed.T.ravel().view("<u4"), dtype=np.uint32)
