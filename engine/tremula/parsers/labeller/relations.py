"""The universal relations of UD 2, how a file's DEPREL maps onto them, and LAS."""

from collections.abc import Container, Sequence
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
"""All but `root`. The weights in a model file of version 1 depend on this order."""

OUTER_SUBJECTS = ("csubj:outer", "nsubj:outer")
"""The only subtypes that UD's rules look at: a head may have these beside its one subject."""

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


@lru_cache(4096)
def without_subtype(deprel: str) -> str:
    return deprel.partition(":")[0].strip()


def universal(deprel: str) -> str:
    """The relation without its subtype, and by its UD 2 name if it has one from UD 1."""
    name = without_subtype(deprel)
    return _UD1.get(name, name)


def las(
    sentence: Sentence, heads: np.ndarray, relations: Sequence[str], known: Container[str] = ()
) -> float:
    """The percentage of words with the gold head and relation, subtypes aside, as in CoNLL 2018.

    A gold relation from UD 1 also matches its UD 2 name, unless it is `known` to the labeller,
    which could then have given the old one. NaN if the sentence has no gold tree, or no relations.
    """
    if sentence.heads is None or set(sentence.deprels) == {"_"}:
        return np.nan
    words = zip(
        (heads == sentence.heads).tolist(),
        map(without_subtype, relations),
        map(without_subtype, sentence.deprels),
        strict=True,
    )
    right = sum(
        attached and (ours == gold or (ours == _UD1.get(gold) and gold not in known))
        for attached, ours, gold in words
    )
    return 100 * right / len(sentence)
