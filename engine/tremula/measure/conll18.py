"""The scores of the CoNLL 2018 shared task (Zeman et al., 2018, section 4.1), for parsing raw text.

The system's tokens and sentences may differ from the gold ones. Both are therefore laid over the
same characters, without white space, and a word counts only where it is aligned with a gold word.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.text.sentence import Sentence, tokens_of
from tremula.text.splitter.gold import joined_without_spaces, spaces_after

_CONTENT_RELATIONS = frozenset(
    {"nsubj", "obj", "iobj", "csubj", "ccomp", "xcomp", "obl", "vocative", "expl", "dislocated"}
    | {"advcl", "advmod", "discourse", "nmod", "appos", "nummod", "acl", "amod", "conj", "fixed"}
    | {"flat", "compound", "list", "parataxis", "orphan", "goeswith", "reparandum", "root", "dep"}
)
_ROOT, _NO_HEAD = -1, -2


class Scores(NamedTuple):
    """F1, in percent. LAS ignores subtypes, and CLAS is LAS for content words alone."""

    tokens: float
    sentences: float
    words: float
    upos: float
    uas: float
    las: float
    clas: float


class _Word(NamedTuple):
    start: int  # Where its token lies among the characters.
    stop: int
    shares_token: bool
    form: str
    tag: str
    head: int  # An index among all the words.
    relation: str


@dataclass
class _Corpus:
    characters: str = ""
    tokens: set[tuple[int, int]] = field(default_factory=set)
    sentences: set[tuple[int, int]] = field(default_factory=set)
    words: list[_Word] = field(default_factory=list)


def raw_text(gold: Iterable[Sentence]) -> str:
    """The `# text` lines joined by a space, or by nothing in Chinese and Japanese.

    Paragraphs are not marked, because they would give sentence ends away. A sentence whose
    `# text` is missing, or is not its tokens, gets its text from the tokens.
    """
    texts = list(map(_text_of, gold))
    return ("" if joined_without_spaces("".join(texts)) else " ").join(texts)


def score(gold: Iterable[Sentence], system: Iterable[Sentence]) -> Scores:
    """Both must hold the same text. A sentence without a tree has every head wrong."""
    right, ours = _corpus(gold), _corpus(system)
    if right.characters != ours.characters:
        both = enumerate(zip_longest(right.characters, ours.characters))
        at = next(place for place, (a, b) in both if a != b)
        expected, found = (corpus.characters[at : at + 20] for corpus in (right, ours))
        raise InputError(f"The texts differ: the gold one has “{expected}”, the other “{found}”")

    gold_of = dict(_aligned(right.words, ours.words))
    pairs = [(right.words[g], ours.words[s]) for s, g in gold_of.items()]
    gold_of[_ROOT] = _ROOT
    attached = [(g, s) for g, s in pairs if gold_of.get(s.head) == g.head]
    labelled = [g for g, s in attached if g.relation == s.relation]
    words = len(right.words) + len(ours.words)
    return Scores(
        tokens=_f1(len(right.tokens & ours.tokens), len(right.tokens) + len(ours.tokens)),
        sentences=_f1(
            len(right.sentences & ours.sentences), len(right.sentences) + len(ours.sentences)
        ),
        words=_f1(len(pairs), words),
        upos=_f1(sum(g.tag == s.tag for g, s in pairs), words),
        uas=_f1(len(attached), words),
        las=_f1(len(labelled), words),
        clas=_f1(_content(labelled), _content(right.words) + _content(ours.words)),
    )


def _f1(correct: int, total_of_both: int) -> float:
    return 200 * correct / total_of_both if total_of_both else 0.0


def _content(words: Iterable[_Word]) -> int:
    return sum(word.relation in _CONTENT_RELATIONS for word in words)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _text_of(sentence: Sentence) -> str:
    tokens = tokens_of(sentence)
    stated = sentence.text != " ".join(sentence.forms) or all(t.space_after for t in tokens[:-1])
    if stated and _squeezed(sentence.text) == _squeezed("".join(token.form for token in tokens)):
        return sentence.text
    spaces = spaces_after(sentence, tokens)
    return "".join(t.form + " " * space for t, space in zip(tokens, spaces, strict=True)).rstrip()


def _corpus(sentences: Iterable[Sentence]) -> _Corpus:
    corpus, parts, place = _Corpus(), [], 0
    for sentence in sentences:
        first, opening = len(corpus.words), place
        heads = [] if sentence.heads is None else sentence.heads.tolist()
        for token in tokens_of(sentence):
            parts.append(_squeezed(token.form))
            start, place = place, place + len(parts[-1])
            corpus.tokens.add((start, place))
            several = len(token.words) > 1
            for form in token.words if several else parts[-1:]:
                i = len(corpus.words) - first
                head = (first + heads[i] - 1 if heads[i] else _ROOT) if heads else _NO_HEAD
                tag, relation = sentence.tags[i], sentence.deprels[i].partition(":")[0]
                corpus.words.append(_Word(start, place, several, form.lower(), tag, head, relation))
        corpus.sentences.add((opening, place))
    corpus.characters = "".join(parts)
    return corpus


def _aligned(gold: Sequence[_Word], system: Sequence[_Word]) -> Iterator[tuple[int, int]]:
    """The index of each system word that is aligned, and that of its gold word."""
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].shares_token or system[s].shares_token:
            # The words of a multiword token have no characters of their own, so forms decide.
            golds, systems = _multiword_span(gold, system, g, s)
            common = _common([gold[i].form for i in golds], [system[i].form for i in systems])
            yield from ((systems[j], golds[i]) for i, j in common)
            g, s = golds.stop, systems.stop
        elif (gold[g].start, gold[g].stop) == (system[s].start, system[s].stop):
            yield s, g
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _multiword_span(
    gold: Sequence[_Word], system: Sequence[_Word], g: int, s: int
) -> tuple[range, range]:
    """The words on each side in the shortest stretch from here that cuts no multiword token."""
    sides, nexts = (gold, system), [g, s]
    leader = 0 if gold[g].shares_token else 1
    opener, other = sides[leader][nexts[leader]], sides[1 - leader][nexts[1 - leader]]
    nexts[1 - leader] += not other.shares_token and other.start < opener.start
    firsts, stop = tuple(nexts), opener.stop
    while True:
        waiting = [(side[nexts[i]], i) for i, side in enumerate(sides) if nexts[i] < len(side)]
        if not any(w.start < stop if w.shares_token else w.stop <= stop for w, _ in waiting):
            return range(firsts[0], nexts[0]), range(firsts[1], nexts[1])
        word, side = min(waiting, key=lambda pair: pair[0].start)
        nexts[side] += 1
        if word.shares_token:
            stop = max(stop, word.stop)


def _common(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The places of a longest common subsequence. In a tie, an item of `first` is passed over."""
    longest = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i in reversed(range(len(first))):
        for j in reversed(range(len(second))):
            skipping = max(longest[i + 1][j], longest[i][j + 1])
            longest[i][j] = longest[i + 1][j + 1] + 1 if first[i] == second[j] else skipping
    i = j = 0
    while i < len(first) and j < len(second):
        if first[i] == second[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
