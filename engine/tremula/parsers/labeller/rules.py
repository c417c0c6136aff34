"""What UD allows a relation: the errors of its validator at level 3 that labels can avoid.

The rules are tables here, and `choice.py` searches within them. The tests hold them to the
validator itself. A set of relations is an integer with a bit for each.

Any tree can be labelled within these rules, with `punct` for punctuation and `dep` for the rest.
That is why one rule is missing: punctuation should have no dependents, but no label can help it.
"""

from functools import lru_cache

import numpy as np

from tremula.parsers.labeller.relations import OUTER_SUBJECTS, RELATIONS, universal
from tremula.text.attributes import feats_by_name
from tremula.text.treebank import UNIVERSAL_TAGS

_NAMES = (*RELATIONS, *OUTER_SUBJECTS)


def _set(names: str) -> int:
    return sum(1 << _NAMES.index(name) for name in names.split())


def bit_of(deprel: str) -> int:
    """The set of this one relation. One that UD does not have is as free as `dep`."""
    name = deprel if deprel in OUTER_SUBJECTS else universal(deprel)
    return _set(name if name in _NAMES else "dep")


ANY = (1 << len(_NAMES)) - 1
SUBJECT, OBJECT = _set("nsubj csubj"), _set("obj")
"""A head has at most one of each."""
HEAD_FIRST = _set("appos conj fixed flat goeswith")
ADVMOD, FIXED, GOESWITH, OBLIQUE = map(_set, ("advmod", "fixed", "goeswith", "obl"))
CLAUSAL = _set("cop nsubj csubj nsubj:outer csubj:outer")
"""A noun with such a dependent is a predicate, and so may have obliques."""

# A word's relation gives it a role, which limits the relations of its own dependents.
FREE, NOMINAL, MARKER, AUXILIARY, DETERMINER, CLASSIFIER, CONJUNCTION, IN_PHRASE, IN_WORD = range(9)
_ALWAYS = "conj goeswith punct reparandum"
_ROLES = {  # The relations that give the role, and those that the word's dependents may have.
    FREE: (0, ANY),
    NOMINAL: (_set("dislocated expl iobj nmod nsubj nsubj:outer obj obl vocative"), ANY),
    MARKER: (_set("case mark"), _set(f"{_ALWAYS} fixed cc advmod obl")),
    AUXILIARY: (_set("aux cop"), _set(f"{_ALWAYS} fixed cc")),
    DETERMINER: (
        _set("det"),
        _set(f"{_ALWAYS} fixed cc advmod obl case clf compound det discourse flat parataxis"),
    ),
    CLASSIFIER: (_set("clf"), _set(f"{_ALWAYS} fixed cc advmod obl")),
    CONJUNCTION: (_set("cc"), _set(f"{_ALWAYS} fixed")),
    IN_PHRASE: (FIXED, _set(_ALWAYS)),
    IN_WORD: (GOESWITH, 0),
}
GIVEN_BY, DEPENDENTS = np.array([_ROLES[role] for role in range(len(_ROLES))], np.int64).T.copy()
OF_POSSESSIVE = _set("acl appos nmod")
"""A possessive determiner may have these dependents too."""


def role_of(deprel: str) -> int:
    return next((role for role, (given, _) in _ROLES.items() if given & bit_of(deprel)), FREE)


def _all_but(tags: str) -> set[str]:
    return set(UNIVERSAL_TAGS) - set(tags.split())


_TAGS = {
    "advmod": {"ADJ", "ADV", "CCONJ", "DET", "PART", "SYM"},
    "aux": {"AUX"},
    "case": _all_but("ADJ AUX DET NUM PRON PROPN"),
    "cc": _all_but("ADJ AUX DET INTJ NOUN NUM PRON PROPN VERB"),
    "cop": {"AUX", "DET", "PRON", "SYM"},
    "det": {"DET", "PRON"},
    "expl": {"DET", "PART", "PRON"},
    "fixed": _all_but("PROPN"),
    "mark": _all_but("ADJ AUX DET INTJ NOUN NUM PRON PROPN"),
    "nummod": {"NOUN", "NUM", "SYM"},
    "punct": {"PUNCT"},
}

# What the rules ask about a word, in the bits above those of the relations.
IS_NOUN, IS_NAME, IS_NEGATION, IS_POSSESSIVE, IS_TYPO = (ANY + 1 << i for i in range(5))


@lru_cache(1 << 14)
def word_facts(tag: str, feats: str) -> int:
    """The relations that a word's tag allows it, together with its `IS_` bits."""
    values = feats_by_name(feats)
    acts_as = values.get("ExtPos", tag)  # The first word of "of course" acts as an adverb.
    if acts_as == "PUNCT":
        allowed = _set("punct")
    elif acts_as in UNIVERSAL_TAGS:
        allowed = ANY - sum(_set(name) for name, tags in _TAGS.items() if acts_as not in tags)
    else:
        allowed = ANY
    if (tag, feats) != ("X", "_"):
        allowed &= ~GOESWITH
    return (
        allowed
        | IS_NOUN * (tag in ("NOUN", "PRON", "PROPN"))
        | IS_NAME * (acts_as == "PROPN")
        | IS_NEGATION * (tag in ("ADV", "PART") and values.get("Polarity") == "Neg")
        | IS_POSSESSIVE * (values.get("Poss") == "Yes")
        | IS_TYPO * (values.get("Typo") == "Yes")
    )
