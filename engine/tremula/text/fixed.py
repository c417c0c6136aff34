"""Heads, relations and tags that a person has settled, and that a parser must work around."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from types import MappingProxyType
from typing import Any, Self

from tremula.base.errors import InputError
from tremula.text.columns import DEPREL, HEAD
from tremula.text.heads import cycle_in, listed
from tremula.text.sentence import Sentence, cells_of, check_sentence, checked, error_at
from tremula.text.writer import with_tags


@dataclass(frozen=True, repr=False)
class Fixed:
    """What holds in every tree, by word. Words are numbered from 1, and head 0 is the root.

    >>> Fixed({7: 2}, deprels={2: "root"})
    Fixed(heads={2: 0, 7: 2}, deprels={2: 'root'})
    """

    heads: Mapping[int, int] = field(default_factory=dict)
    deprels: Mapping[int, str] = field(default_factory=dict)
    tags: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        heads = _by_word("head", self.heads, _head)
        deprels = _by_word("relation", self.deprels, _label)
        tags = {word: tag.upper() for word, tag in _by_word("tag", self.tags, _label).items()}
        for word, deprel in deprels.items():
            if deprel.lower() == "root":
                heads.setdefault(word, 0)
        for name, values in (("heads", heads), ("deprels", deprels), ("tags", tags)):
            object.__setattr__(self, name, MappingProxyType(dict(sorted(values.items()))))

    @classmethod
    def checked(cls, sentence: Sentence) -> Self:
        """The cells of the words that have `Checked=Yes`."""
        check_sentence(sentence)
        return cls._cells(sentence, [i for i, mark in enumerate(checked(sentence)) if mark])

    @classmethod
    def filled(cls, sentence: Sentence) -> Self:
        """Every HEAD, DEPREL and UPOS cell that is not _."""
        check_sentence(sentence)
        return cls._cells(sentence, range(len(sentence)))

    @classmethod
    def _cells(cls, sentence: Sentence, places: Iterable[int]) -> Self:
        if not (places := list(places)):
            return cls()
        columns = cells_of(sentence, HEAD), cells_of(sentence, DEPREL), sentence.tags
        heads, deprels, tags = ({i + 1: c[i] for i in places if c[i] != "_"} for c in columns)
        for word, cell in heads.items():
            if not cell.isdecimal() or len(cell) > 20:
                cause = f"the head of {named(sentence, [word])} is {cell[:20]!r}, not a number"
                raise refusal(sentence, word, cause)
        return cls({word: int(cell) for word, cell in heads.items()}, deprels, tags)

    def __bool__(self) -> bool:
        return any(self._parts())

    def __hash__(self) -> int:
        return hash(tuple(tuple(part.items()) for part in self._parts()))

    def __or__(self, other: "Fixed") -> "Fixed":
        """Both together. Where they differ, `other` wins."""
        pairs = zip(self._parts(), other._parts(), strict=True)
        return Fixed(*({**ours, **theirs} for ours, theirs in pairs))

    def __reduce__(self) -> tuple[type[Self], tuple[dict[int, Any], ...]]:
        return type(self), tuple(map(dict, self._parts()))

    def __repr__(self) -> str:
        parts = (f"{name}={dict(part)}" for name, part in vars(self).items() if part)
        return f"Fixed({', '.join(parts)})"

    def check(self, sentence: Sentence) -> None:
        """Raise InputError, naming the words, unless some tree of the sentence holds all this."""
        n, heads = len(sentence), self.heads
        if beyond := [word for part in self._parts() for word in part if not 1 <= word <= n]:
            raise refusal(sentence, 1, f"word {beyond[0]} is fixed, but the words are 1 to {n}")
        for word, head in heads.items():
            if not 0 <= head <= n:
                cause = f"is fixed to head {head}, but the words are 1 to {n}, and the root is 0"
            elif head == word:
                cause = "is fixed as its own head"
            elif head and self.deprels.get(word, "").lower() == "root":
                cause = f"has the relation root, but is fixed to {named(sentence, [head])}"
            else:
                continue
            raise refusal(sentence, word, f"{named(sentence, [word])} {cause}")
        if cycle := cycle_in([heads.get(word, 0) for word in range(n + 1)]):
            cause = f"the fixed arcs of {named(sentence, cycle)} make a cycle"
            raise refusal(sentence, cycle[0], cause)
        if len(roots := [word for word, head in heads.items() if head == 0]) > 1:
            cause = f"{named(sentence, roots)} are fixed as roots, but a tree has one root"
            raise refusal(sentence, roots[1], cause)

    def labelled(
        self, sentence: Sentence, heads: Iterable[int], deprels: Iterable[str]
    ) -> tuple[str, ...]:
        """A tree's `deprels`, with the fixed ones in place. None may land on another arc."""
        for word, head in enumerate(heads, 1):
            if word in self.deprels and self.heads.get(word, head) != head:
                cause = (
                    f"{named(sentence, [word])} is fixed as {self.deprels[word]!r:.40} on head "
                    f"{self.heads[word]}, but has head {head} in this tree. Parse with `fixed` too"
                )
                raise refusal(sentence, word, cause)
        return tuple(self.deprels.get(word, own) for word, own in enumerate(deprels, 1))

    def tagged(self, sentence: Sentence) -> Sentence:
        """The sentence, checked, with the fixed tags in place of its own."""
        if self:
            self.check(sentence)
        if all(sentence.tags[word - 1] == tag for word, tag in self.tags.items()):
            return sentence
        return with_tags(sentence, [self.tags.get(w, t) for w, t in enumerate(sentence.tags, 1)])

    def _parts(self) -> tuple[Mapping[int, Any], ...]:
        return self.heads, self.deprels, self.tags


Fixable = Fixed | Mapping[int, int] | None
"""What `fixed=` takes. A plain dict holds heads."""


def as_fixed(given: Fixable) -> Fixed:
    if given is None:
        return NOTHING
    return given if isinstance(given, Fixed) else Fixed(given)


def named(sentence: Sentence, words: Iterable[int]) -> str:
    """The words for a message, as in: words 2 “saw” and 5 “with”."""
    names = [f"{word} “{sentence.forms[word - 1][:40]}”" for word in words]
    return f"word{'s' * (len(names) > 1)} {listed(names)}"


def refusal(sentence: Sentence, word: int, cause: str) -> InputError:
    return error_at(sentence, f"In sentence {sentence.id}, {cause}", word - 1)


def _by_word(what: str, given: object, cell: Callable[[str, Any], Any]) -> dict[int, Any]:
    if not isinstance(given, Mapping):
        kind = type(given).__name__
        raise InputError(f"Give fixed {what}s as a dict from a word's number, not as {kind}")
    for word in given:
        if not _is_whole(word):
            raise InputError(f"A fixed word is named by its number, from 1, not by {word!r:.40}")
    return {int(w): cell(f"The fixed {what} of word {w}", value) for w, value in given.items()}


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _head(what: str, value: Any) -> int:
    if not _is_whole(value):
        raise InputError(f"{what} is {value!r:.40}, which is not a word's number")
    return int(value)


def _label(what: str, value: object) -> str:
    if not isinstance(value, str) or value.strip() in ("", "_") or set(value) & set("\t\n\r"):
        raise InputError(f"{what} is {value!r:.40}, which is not a name that CoNLL-U can store")
    return value.strip()


NOTHING = Fixed()
