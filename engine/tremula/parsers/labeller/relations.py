"""The universal relations of UD v2, what a file's DEPREL means among them, and LAS."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tremula.text.treebank import Sentence

RELATIONS = (
    "dep",  # First, so that it wins when all scores are equal.
    *("acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound"),
    *("conj", "cop", "csubj", "det", "discourse", "dislocated", "expl", "fixed", "flat"),
    *("goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan"),
    *("parataxis", "punct", "reparandum", "vocative", "xcomp"),
)
"""All but `root`, which is never a choice. A model's weights depend on this order."""

UNLABELLED = -1

_UD1 = {
    "auxpass": "aux",
    "csubjpass": "csubj",
    "dobj": "obj",
    "foreign": "flat",
    "mwe": "fixed",
    "name": "flat",
    "neg": "advmod",
    "nsubjpass": "nsubj",
}


@lru_cache(1024)
def universal(deprel: str) -> str:
    """The relation without its subtype and by its UD 2 name, as LAS compares it."""
    name = deprel.partition(":")[0].strip().lower()
    return _UD1.get(name, name)


@lru_cache(1024)
def number_of(deprel: str) -> int:
    """A place in `RELATIONS`, or `UNLABELLED`.

    A relation from another scheme counts as `dep`. Were it left out, a file that shares only `det`
    with UD would teach that every word is a determiner.
    """
    name = universal(deprel)
    if name in ("_", "root"):
        return UNLABELLED
    return RELATIONS.index(name) if name in RELATIONS else 0


def las(sentence: Sentence, heads: np.ndarray, relations: Sequence[str]) -> float:
    """The percentage of words with the gold head and universal relation, as in CoNLL 2018.

    NaN if the sentence has no gold tree, or no relations.
    """
    if sentence.heads is None or set(sentence.deprels) == {"_"}:
        return np.nan
    words = zip((heads == sentence.heads).tolist(), relations, sentence.deprels, strict=True)
    right = sum(attached and ours == universal(gold) for attached, ours, gold in words)
    return 100 * right / len(sentence)
