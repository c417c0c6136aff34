"""A list of K dependency trees for one sentence."""

from collections.abc import Sequence
from copy import copy, deepcopy
from functools import cache, cached_property
from textwrap import shorten
from typing import Any, Protocol, Self

import numpy as np

from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.lists import metrics
from tremula.lists.analyses import Analyses
from tremula.lists.methods import Method
from tremula.lists.mom import max_over_shares
from tremula.lists.readings import Readings, readings_of
from tremula.lists.trees import checked_heads, checked_trees
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Sentence, check_sentence, with_tags

Gold = Sentence | np.ndarray | Sequence[int] | None


def arc_counts(heads: np.ndarray) -> np.ndarray:
    """(n+1, n+1), [head, dependent]: how many of the trees `heads` (K, n) hold each arc."""
    size = heads.shape[1] + 1
    arcs = heads * size + np.arange(1, size)
    return np.bincount(arcs.ravel(), minlength=size * size).reshape(size, size)


class Maker(Protocol):
    """What a list needs of the model that made it."""

    def label(self, sentence: Sentence, heads: np.ndarray, *, fixed: Fixed) -> tuple[str, ...]: ...


class KList(Analyses[np.ndarray, Sentence]):
    """`heads` is (K, n): a tree a row, numbered as in CoNLL-U.

    `tags` is None, unless each tree was parsed with tags of its own. `maker` is the model that made
    the list. It is left behind when the list is pickled, which would otherwise cost megabytes.
    `fixed` is what every tree was made to hold.

    >>> trees = KList([[2, 0, 2], [2, 0, 2], [2, 0, 1], [0, 1, 2]])
    >>> float(trees.marginals[2, 3])
    0.75
    >>> trees.mom().tolist()
    [2, 0, 2]
    """

    tags: tuple[tuple[str, ...], ...] | None = None
    maker: Maker | None = None
    fixed: Fixed = NOTHING

    def __init__(
        self, heads: np.ndarray | Sequence[Sequence[int]], sentence: Sentence | None = None
    ) -> None:
        self.heads = checked_trees(heads)
        if sentence is not None:
            self.check_fits(sentence)
        super().__init__(sentence, None, "")

    @classmethod
    def parsed(
        cls,
        heads: np.ndarray,
        sentence: Sentence | None = None,
        method: Method | None = None,
        sources: str | Sequence[str] = "",
        maker: Maker | None = None,
        fixed: Fixed = NOTHING,
    ) -> Self:
        """A parser's output, which is trusted to be trees."""
        trees = cls.__new__(cls)
        trees.heads, trees.maker, trees.fixed = np.asarray(heads, np.int32), maker, fixed
        Analyses.__init__(trees, sentence, method, sources)
        return trees

    def __len__(self) -> int:
        return len(self.heads)

    def __getitem__(self, index: int) -> np.ndarray:
        return self.heads[index]

    def __repr__(self) -> str:
        about = f"“{shorten(self.sentence.text, 60, placeholder=' …')}”" if self.sentence else ""
        facts = [f"{len(self.firsts)} distinct", *filter(None, [self.settings()])]
        over = about or f"{self.heads.shape[1]} words"
        return f"<KList of {len(self)} trees over {over}: {'; '.join(facts)}>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"maker": None}

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The copy shares the `maker`, which never changes."""
        twin = copy(self)
        vars(twin).update(deepcopy(self.__getstate__(), memo), maker=self.maker)
        return twin

    def settings(self) -> str:
        """How the list was made, in words, if that is known."""
        return (
            "picked from a list with " * self.is_selection + str(self.method) if self.method else ""
        )

    def check_fits(self, sentence: Sentence) -> None:
        check_sentence(sentence)
        if (words := self.heads.shape[1]) != len(sentence):
            raise InputError(f"The list's trees have {words} words, not {len(sentence)}")

    @cached_property
    def counts(self) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the number of trees that hold each arc."""
        return arc_counts(self.heads)

    @cached_property
    def marginals(self) -> np.ndarray:
        """(n+1, n+1), [head, dependent]: the share of the trees that hold each arc."""
        return self.counts / len(self)

    def mom(self) -> np.ndarray:
        """The max-over-marginals tree. It need not be in the list, nor be projective."""
        return max_over_shares(self.heads)

    def readings(self) -> Readings:
        """The few groups of trees that differ in meaning, and the choices that tell them apart."""
        typical = self.by_typicality()
        return readings_of(self.words(), self.heads, self.marginals, typical, cache(self.relations))

    def by_typicality(self) -> np.ndarray:
        """The trees' places, by falling sum of marginals. Among equals, usual tags come first."""
        sums = self.marginals[self.heads, np.arange(1, self.heads.shape[1] + 1)].sum(axis=1)
        unusual = np.not_equal(self.tags, self.words().tags).sum(axis=1) if self.tags else 0 * sums
        return np.lexsort((unusual, -sums.round(9)))

    def words(self, place: int | None = None) -> Sentence:
        """The sentence, with the tags of the tree at `place`. Unknown words are numbered."""
        numbers = map(str, range(1, self.heads.shape[1] + 1))
        sentence = self.sentence or Sentence.from_words(numbers)
        return (
            with_tags(sentence, self.tags[place]) if self.tags and place is not None else sentence
        )

    def relations(self, place: int) -> tuple[str, ...]:
        """Those of the tree at a place in the list. Without a `maker`, only fixed ones show."""
        if self.maker is None:
            return tuple(self.fixed.deprels.get(i + 1, "") for i in range(self.heads.shape[1]))
        return self.maker.label(self.words(place), self.heads[place], fixed=self.fixed)

    def support(self, heads: np.ndarray) -> np.ndarray:
        """(n,): the marginal of each arc of a tree."""
        heads = checked_heads(heads, self.heads.shape[1])
        return self.marginals[heads, np.arange(1, len(heads) + 1)]

    def uas(self, gold: Gold = None) -> np.ndarray:
        """(K,): the UAS of each tree, against a sentence's gold tree or against heads."""
        gold = self._own_sentence() if gold is None else gold
        words = self.heads.shape[1]
        heads = checked_heads(gold.gold() if isinstance(gold, Sentence) else gold, words)
        if isinstance(gold, Sentence) and self.sentence and gold.forms != self.sentence.forms:
            note("A list was scored against the tree of a sentence with other words than its own.")
        return 100 * metrics.correct(self.heads, heads) / words

    accuracy = uas

    def oracle_uas(self, gold: Gold = None) -> float:
        return float(self.uas(gold).max())

    def uas_percentiles(self, gold: Gold = None) -> dict[int, float]:
        """The UAS of the trees at the 1st, 25th, 50th, 75th and 100th percentile of the list."""
        values = metrics.percentiles(self.uas(gold)).tolist()
        return dict(zip(metrics.PERCENTILES, values, strict=True))

    def diversity(self) -> metrics.Diversity:
        return metrics.Diversity(
            len(self.firsts), *metrics.spread(self.marginals[:, 1:], len(self))
        )

    def _members_at(self, places: np.ndarray) -> dict[str, Any]:
        tags = self.tags and tuple(self.tags[place] for place in places.tolist())
        return {"heads": self.heads[places], "tags": tags}

    def _find_distinct(self) -> tuple[np.ndarray, np.ndarray]:
        return metrics.distinct(self.heads)
