"""The relations that a labeller can give: those of its training file, as the file writes them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_RELATIONS
from tremula.parsers.labeller import choice
from tremula.parsers.labeller.relations import (
    OUTER_SUBJECTS,
    RELATIONS,
    universal,
    without_subtype,
)
from tremula.text.columns import fits_a_cell
from tremula.text.labels import check_labels
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

UD_SHARE = 0.9
"""A file is UD if this share of its words have a UD tag and relation, and keep UD's rules."""
_SENTENCES_TO_JUDGE = 150
_EXEMPT_WORDS, _EXEMPT_SHARE = 3, 0.01  # With fewer breaches than either, the rule wins.

Family = tuple[str, ...]
"""A relation and its subtypes, such as `nmod` and `nmod:poss`, the commonest first."""


def _for_rules(deprel: str) -> str:
    return deprel if deprel in OUTER_SUBJECTS else universal(deprel)


@dataclass(frozen=True)
class Scheme:
    """A labeller first picks a family for each word, and then a member of it.

    So subtypes never split a relation's votes, and LAS is what it would be without them. Each
    choice has columns of weights: first one for each family, and then one for each member of the
    families that have several. A word on the root always has the family `roots`.

    `exempt` are the relations that a UD file often uses, and mostly against the rules, as one that
    heads coordination by its last word does with `conj`. They may go wherever `dep` may.
    """

    families: tuple[Family, ...] = (("dep",),)
    roots: Family = ("root",)
    ud: bool = False  # Whether UD's rules apply.
    exempt: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        labels = [label for family in self.members for label in family]
        if not (self.families and all(self.members) and all(map(fits_a_cell, labels))):
            raise ValueError("These are not relations")
        check_labels("relation", labels)
        most = MAX_RELATIONS + 3  # `dep`, `punct` and `root` may have been added.
        if len(set(labels)) > most or len(labels) > 2 * most:  # Each may also be the root's.
            raise ValueError("There are too many relations")
        if self.ud and not {"dep", "punct"} <= self.names:
            raise ValueError("UD's rules need `dep` and `punct`")

    @cached_property
    def members(self) -> tuple[Family, ...]:
        """Every family by its number. The root's is the last."""
        return (*self.families, self.roots)

    @cached_property
    def names(self) -> frozenset[str]:
        """The relations of words that are not on the root, without their subtypes."""
        return frozenset(without_subtype(family[0]) for family in self.families)

    @cached_property
    def bounds(self) -> np.ndarray:
        """The members of family f have the columns from `bounds[f]` up to `bounds[f + 1]`."""
        widths = [len(family) if len(family) > 1 else 0 for family in self.members]
        return np.cumsum([len(self.families), *widths], dtype=np.int64)

    @cached_property
    def columns(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def options(self) -> choice.Options:
        return choice.options_of([family[0] for family in self.families], self.exempt)

    @cached_property
    def _places(self) -> dict[tuple[bool, str], tuple[int, int]]:
        return {
            (number == len(self.families), label): (number, member)
            for number, family in enumerate(self.members)
            for member, label in enumerate(family)
        }

    def family_of(self, deprel: str) -> int:
        """The family that UD's rules would take a relation for, or else that of `dep`."""
        names = [_for_rules(family[0]) for family in self.families]
        return names.index(name if (name := _for_rules(deprel)) in names else "dep")

    def places(self, sentence: Sentence) -> list[tuple[int, int]]:
        """Each word's gold family and member, or -1 twice where it has none of this scheme."""
        return list(map(self._places.get, _arcs(sentence), repeat((-1, -1))))


UNIVERSAL = Scheme(tuple((name,) for name in RELATIONS), ud=True)
"""The scheme of every model in a file of version 1."""


def check_relations(sentences: Iterable[Sentence]) -> None:
    labels = {deprel.strip() for sentence in sentences for deprel in sentence.deprels} - {"_"}
    if len(labels) > MAX_RELATIONS:
        raise InputError(
            f"The sentences have {len(labels):,} different relations in DEPREL, "
            f"which is over the limit of {MAX_RELATIONS:,}"
        )


def scheme_of(sentences: Sequence[Sentence]) -> Scheme:
    """The scheme of sentences with gold trees, which come in random order."""
    counts = Counter(chain.from_iterable(map(_arcs, sentences)))
    roots: list[str] = []
    families: dict[str, list[str]] = {}
    for (on_root, label), _ in counts.most_common():
        if label == "_" or not fits_a_cell(label):
            continue
        if on_root:
            roots.append(label)
        elif label != "root":
            name = label if label in OUTER_SUBJECTS else without_subtype(label)
            families.setdefault(name, []).append(label)
    roots = roots or ["root"]
    if not families:
        return Scheme(roots=tuple(roots))

    completed = families | {name: [name] for name in ("dep", "punct") if name not in families}
    # In UD the root has one name, and any other that a file gives it is a slip.
    as_ud = Scheme(tuple(map(tuple, completed.values())), (roots[0],), ud=True)
    judged = _judged(as_ud, sentences[:_SENTENCES_TO_JUDGE])
    return judged or Scheme(tuple(map(tuple, families.values())), tuple(roots))


def _judged(scheme: Scheme, sentences: Sequence[Sentence]) -> Scheme | None:
    """The scheme with the exemptions that the sentences need, or None if they are not UD."""
    families = np.arange(len(scheme.families))
    gold = np.array([family for sentence in sentences for family, _ in scheme.places(sentence)])
    # With a point for each gold relation, the search keeps as many as the rules allow.
    points = (gold[:, None] == families).astype(np.int32)
    ends = np.cumsum([len(sentence) for sentence in sentences])
    parts = zip(np.split(points, ends[:-1]), sentences, strict=True)
    kept = np.concatenate([choice.best_valid(p, s, s.gold(), scheme.options) for p, s in parts])
    uses, breaks = points.sum(axis=0), points[kept != gold].sum(axis=0)
    universal_tags = points[[t in UNIVERSAL_TAGS for s in sentences for t in s.tags]].sum(axis=0)
    is_exempt = (2 * breaks > uses) & (breaks >= max(_EXEMPT_WORDS, _EXEMPT_SHARE * uses.sum()))
    is_universal = [universal(family[0]) in RELATIONS for family in scheme.families]
    if (universal_tags - breaks * ~is_exempt)[is_universal].sum() < UD_SHARE * uses.sum():
        return None
    exempt = (scheme.families[number][0] for number in families[is_exempt])
    return replace(scheme, exempt=tuple(sorted(map(without_subtype, exempt))))


def _arcs(sentence: Sentence) -> Iterable[tuple[bool, str]]:
    """Whether each word is on the root, and its relation."""
    return zip((sentence.gold() == 0).tolist(), map(str.strip, sentence.deprels), strict=True)
