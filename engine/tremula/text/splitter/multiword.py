"""Multiword tokens: which tokens stand for several words, and for which.

Training turns each one that it sees into an expansion. French *du* gives one that fits *du* alone.
Spanish *hacerlo* gives one that fits any token that ends in *lo*. The model then chooses, for each
token in its context, one of the expansions that fit it, or none.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.limits import MAX_LABEL_CHARACTERS
from tremula.text.splitter import lattice
from tremula.text.splitter.characters import LOWER, Characters
from tremula.text.splitter.features import Templates, Views, around, hashes, paired, string_hashes
from tremula.text.splitter.lattice import Lattice
from tremula.text.splitter.lexicon import EXPANDED, VERB, WORD, parts_of_speech
from tremula.text.splitter.passage import Passage, Tokens

_LONGEST_AFFIX = 12
_MOST_WORDS = 20
_FORM = re.compile(r"[^\s\0\ud800-\udfff]+( [^\s\0\ud800-\udfff]+)*")
# A text may meet this many expansions for each token, and some more. Hebrew meets about one.
_MOST_FITTING, _SPARE_FITTING = 20, 100_000
_COMBINED = 12  # So many of the commonest endings may also follow each other, as in dá-me-lo.
_PRIOR, _SURE = 3.0, 10.0
_ACCENTED, _UNACCENTED = "áéíóúÁÉÍÓÚ", "aeiouAEIOU"
_UNACCENT = str.maketrans(_ACCENTED, _UNACCENTED)

# The rule is the expansion, and its affix is the word that it puts next to the stem.
_EXPAND = Templates(
    "expand",
    """rule, rule w+0, rule s+0, seen word, stem_known word accent, accent words, likely words,
    affix stem_known word, stem1 stem_known, stem2 word, stem3, affix stem1, affix stem2,
    affix stem3, stem, size stem_known, s+0 word, rule w-1, rule w+1, rule e-1, rule e+1, rule w-2,
    rule s-1, rule s+1, rule w-2 w-1, rule w-2 e-1, rule w+2, w+1 whole, w+1 stem_known word,
    e-1 whole, rule end3-1, rule end1-1, rule pos-1, rule pos-2 pos-1, rule pos-1 w-2,
    stem_pos word, affix stem_pos, stem_pos pos+0, pos+1 whole, affix pos+0""",
)

Seen = tuple[str, tuple[str, ...]]
"""A multiword token and its words, as `characters.spelling` gives them."""


class Expansion(NamedTuple):
    """A token `head + stem + tail` stands for the words `before`, the stem, and the words `after`.

    One that is `whole` has no stem, and fits only the token `tail`.
    """

    head: str
    tail: str
    before: tuple[str, ...]
    after: tuple[str, ...]
    whole: bool = False

    def is_sound(self) -> bool:
        """Whether it makes words that CoNLL-U can hold. A file may say anything."""
        words = (*self.before, *self.after)
        if not all(isinstance(text, str) for text in (self.head, self.tail, *words)):
            return False
        if self.whole:
            fits = bool(self.tail) and not self.head and not self.before
        else:
            sides = ((self.head, self.before), (self.tail, self.after))
            fits = all(bool(a) == bool(b) and len(a) <= _LONGEST_AFFIX for a, b in sides)
        size = len(words) + (not self.whole)
        fits = fits and all(len(word) <= MAX_LABEL_CHARACTERS for word in words)
        return fits and 2 <= size <= _MOST_WORDS and all(map(_FORM.fullmatch, words))


class Expansions:
    """With `unaccents`, a stem loses the accent that its endings made it need, as in Spanish."""

    def __init__(self, rules: Sequence[Expansion] = (), unaccents: bool = False) -> None:
        self.rules, self.unaccents = list(rules), unaccents
        self.sizes = np.array([len(r.before) + len(r.after) + (not r.whole) for r in rules], int)
        self._heads = np.array([len(rule.head) for rule in rules], int)
        self._tails = np.array([len(rule.tail) for rule in rules], int)
        self._whole = np.array([rule.whole for rule in rules], bool)
        self._affixes = string_hashes((*r.before[-1:], *r.after[:1])[-1] for r in rules)
        self._shapes = sorted({(len(r.head), len(r.tail)) for r in rules if not r.whole})
        tails = string_hashes(rule.tail for rule in rules)
        keys = np.where(self._whole, tails, paired(string_hashes(r.head for r in rules), tails))
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]

    def only(self, numbers: Sequence[int]) -> "Expansions":
        """The same rules under the same numbers, of which only these ever fit a token."""
        fewer, kept = copy(self), np.isin(self._order, numbers)
        fewer._order, fewer._keys = self._order[kept], self._keys[kept]
        return fewer

    def best(self, passage: Passage, tokens: Tokens, weights: np.ndarray) -> np.ndarray:
        """For each token, the number of its expansion, or -1."""
        chosen = np.full(len(tokens.starts), -1)
        if len(self._keys):
            places, rules, paths = self._search(passage, tokens)
            taken = lattice.best(paths, weights)[: len(places)]
            chosen[places[taken]] = rules[taken]
        return chosen

    def examples(self, passage: Passage, tokens: Tokens, gold: np.ndarray) -> lattice.Examples:
        places, rules, paths = self._search(passage, tokens)
        foreign = passage.foreign[tokens.starts[np.append(places, np.unique(places))]]
        return lattice.Examples(
            paths, lattice.chosen_or_none(places, gold[places] == rules), foreign
        )

    def words(self, number: int, typed: str, text: Characters, start: int, stop: int) -> list[str]:
        """The words of the token between these plain characters, as typed where they can be."""
        rule = self.rules[number]

        def piece(low: int, high: int) -> str:
            return typed[text.starts[low] : text.stops[high - 1]]

        def affixes(words: tuple[str, ...], spelt: str, low: int) -> list[str]:
            edges = list(accumulate(map(len, words), initial=low))
            if "".join(words) == spelt and not any(text.joined[edge] for edge in edges):
                return [piece(*pair) for pair in pairwise(edges)]
            form = piece(start, stop)
            if len(form) > 1 and form.isupper():
                return [word.upper() for word in words]
            if words and low == start and form[0].isupper():
                return [words[0].capitalize(), *words[1:]]
            return list(words)

        low, high = start + len(rule.head), stop - len(rule.tail)
        stems = [] if rule.whole else [piece(low, high)]
        if self.unaccents and rule.after:
            stems = list(map(_without_pronouns, stems))
        return [
            *affixes(rule.before, rule.head, start),
            *stems,
            *affixes(rule.after, rule.tail, high),
        ]

    def _fitting(self, passage: Passage, tokens: Tokens) -> tuple[np.ndarray, np.ndarray]:
        """Each pair of a token and an expansion that fits it."""
        text, starts, stops = passage.text, tokens.starts, tokens.stops
        places, keys = [np.arange(len(starts))], [tokens.words]
        for head, tail in self._shapes:
            long = np.flatnonzero(stops - starts > head + tail)
            low, high = starts[long], stops[long]
            places.append(long)
            keys.append(
                paired(hashes(text.codes, low, low + head), hashes(text.codes, high - tail, high))
            )
        key = np.concatenate(keys)
        firsts = np.searchsorted(self._keys, key)
        hits = np.flatnonzero(self._keys[firsts.clip(max=len(self._keys) - 1)] == key)
        counts = np.searchsorted(self._keys, key[hits], "right") - firsts[hits]
        if counts.sum() > _MOST_FITTING * len(starts) + _SPARE_FITTING:
            raise InputError("The model's splitter has too many ways to expand these tokens")
        offsets = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        rules = self._order[np.repeat(firsts[hits], counts) + offsets]
        place = np.repeat(np.concatenate(places)[hits], counts)
        # Two hashes can be equal by chance, so the lengths are checked too.
        low, high = starts[place] + self._heads[rules], stops[place] - self._tails[rules]
        fits = np.where(self._whole[rules], low == high, low < high)
        place, rules, low, high = place[fits], rules[fits], low[fits], high[fits]
        never = passage.cuts.never
        allowed = ~never[low] & (~never[high] | (high == stops[place]))
        return place[allowed], rules[allowed]

    def _search(self, passage: Passage, tokens: Tokens) -> tuple[np.ndarray, np.ndarray, Lattice]:
        places, rules = self._fitting(passage, tokens)
        codes = bare = passage.text.codes
        if self.unaccents:
            bare = codes.copy()
            for accented, unaccented in _UNACCENT.items():
                bare[codes == accented] = unaccented
        low = tokens.starts[places] + self._heads[rules]
        high = tokens.stops[places] - self._tails[rules]
        stems, folds = hashes(bare, low, high), passage.folds[low]
        stem_levels = passage.lexicon.levels(stems, folds)
        seen = passage.lexicon.levels(paired(tokens.words[places], rules), folds)[EXPANDED]
        own = {"w": tokens.words, "s": tokens.shapes, "e": tokens.endings}
        own["pos"] = parts_of_speech(tokens.levels)
        for size in (1, 3):
            own[f"end{size}"] = hashes(
                codes, np.maximum(tokens.starts, tokens.stops - size), tokens.stops
            )
        views = around(own, tokens.paragraphs, places, range(-2, 3))
        views |= {f"stem{n}": hashes(bare, np.maximum(low, high - n), high) for n in (1, 2, 3)}
        views |= {
            "rule": rules,
            "affix": self._affixes[rules],
            "words": self.sizes[rules],
            "whole": self._whole[rules],
            "seen": seen,
            "word": tokens.levels[WORD][places],
            "stem": stems,
            "stem_known": stem_levels[WORD],
            "stem_pos": parts_of_speech(stem_levels),
            "size": np.minimum(high - low, 6),
            "accent": stems != hashes(codes, low, high),
            "likely": passage.cuts.likely[high] & ~self._whole[rules],
        }
        priors = np.where((seen > views["word"]) | views["likely"], _PRIOR, -_PRIOR)
        priors[seen > views["word"] + 1] = _SURE
        if self.unaccents:
            is_verb, is_lower = stem_levels[VERB] > 0, passage.text.kinds[low] == LOWER
            priors[_takes_pronouns(views, is_verb, is_lower)] = _SURE
        return places, rules, lattice.choices(places, priors, _EXPAND.slots(views))


def _takes_pronouns(views: Views, is_verb: np.ndarray, is_lower: np.ndarray) -> np.ndarray:
    """Whether a stem looks like a Spanish infinitive or imperative with pronouns joined to it.

    Treebanks have too few imperatives to learn them from. They show by the accent that the pronouns
    bring (cómpra-lo, cuénta-me-lo), except for the few of one syllable (di-me).
    """

    def among(view: str, strings: str) -> np.ndarray:
        return np.isin(views[view], string_hashes(strings.split()))

    short = among("stem", "da di haz pon ten")
    # An unknown stem is a verb by its ending, except in such as char-la, cuader-nos and repar-te.
    unknown = among("stem2", "ar er ir") & among("affix", "lo los la las le les se")
    unknown |= among("stem2", "ar") & among("affix", "me nos")
    infinitive = (is_verb & among("stem1", "r")) | (unknown & is_lower & (views["size"] > 4))
    # Nouns can look the same (péta-lo), but hardly any ends in two pronouns, or in -ame or -ate.
    personal = among("stem1", "a") & among("affix", "me te")
    no_noun = (views["stem_known"] > 0) | (views["words"] > 2) | personal
    inflected = (among("stem1", "a e") & no_noun) | among("stem2", "an en") | among("stem3", "ndo")
    accented = views["accent"] & inflected
    return (short | infinitive | accented) & ~views["whole"] & (views["word"] == 0)


def learn_expansions(tokens: Iterable[Seen]) -> tuple[Expansions, dict[Seen, int]]:
    """The expansions that explain these tokens, and the number of each token's own."""
    seen = sorted(set(tokens))
    lost = sum(not t.startswith(w[0]) and t.translate(_UNACCENT) == "".join(w) for t, w in seen)
    kept = sum(t == "".join(w) and w[0] != w[0].translate(_UNACCENT) for t, w in seen)
    unaccents = lost > kept
    uses = Counter(word for _, words in seen for word in words)
    own = {each: _expansion(*each, uses, unaccents) for each in seen}
    own = {each: rule for each, rule in own.items() if rule.is_sound()}
    rules = Counter(own.values())
    endings = [r.tail for r, _ in rules.most_common() if r == Expansion("", r.tail, (), (r.tail,))]
    if any(len(rule.after) > 1 and not rule.whole for rule in rules) or unaccents:
        pairs = product(endings[:_COMBINED], repeat=2)
        rules.update(
            Expansion("", a + b, (), (a, b)) for a, b in pairs if len(a + b) <= _LONGEST_AFFIX
        )
    numbers = {rule: number for number, rule in enumerate(sorted(rules))}
    return Expansions(list(numbers), unaccents), {each: numbers[rule] for each, rule in own.items()}


def _expansion(
    token: str, words: tuple[str, ...], uses: Counter[str], unaccents: bool
) -> Expansion:
    """The stem is the word that fewest other multiword tokens have."""
    place = min(range(len(words)), key=lambda i: (uses[words[i]], -len(words[i])))
    before, stem, after = words[:place], words[place], words[place + 1 :]
    spelt = token.translate(_UNACCENT) if unaccents and after else token
    low = len("".join(before)) if spelt == "".join(words) else spelt.find(stem)
    head, tail = token[:low], token[low + len(stem) :]
    visible = spelt == "".join(words) or (low >= 0 and len(stem) > 2)
    rule = Expansion(head, tail, before, after)
    return rule if visible and rule.is_sound() else Expansion("", token, (), words, whole=True)


def _without_pronouns(verb: str) -> str:
    """A Spanish verb loses the accent that its pronouns gave it, but not one of its own."""
    verb = unicodedata.normalize("NFC", verb)
    own = verb.lower().endswith("ír") or verb.lower() in ("dé", "esté")
    return verb if own else verb.translate(_UNACCENT)
