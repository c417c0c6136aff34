"""Reading another parser's CoNLL-U: one tree a sentence, with that parser's own relations."""

from collections.abc import Iterable
from functools import partial
from unicodedata import normalize

from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.parsers.given.entry import Entries, Entry, Item
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

_SAME_WORDS = "Give the parser the same sentences, in order and already split into words"


def entries(lines: Iterable[str], name: str, items: Iterable[Item]) -> Entries:
    """Trees go with sentences in order, as parsers number their output afresh."""
    trees, count = treebank.from_lines(lines, name), 0
    for count, item in enumerate(items, 1):
        if (parsed := next(trees, None)) is None:
            raise InputError(f"The file ends before sentence number {count:,}. {_SAME_WORDS}", name)
        yield item, partial(_entry, parsed, name)
    if more := sum(1 for _ in trees):
        cause = f"The number of trees is {count + more:,}, but of sentences {count:,}"
        raise InputError(f"{cause}. {_SAME_WORDS}", name)


def _entry(parsed: Item, name: str, sentence: Sentence) -> Entry:
    if isinstance(parsed, Invalid):
        raise parsed.error
    for place, (theirs, ours) in enumerate(zip(parsed.forms, sentence.forms, strict=False)):
        if normalize("NFC", theirs) != normalize("NFC", ours):
            cause = (
                f"Word {place + 1} is {theirs!r:.40}, but {ours!r:.40} in sentence {sentence.id}"
            )
            raise treebank.error_at(parsed, f"{cause}. {_SAME_WORDS}", place)
    if len(parsed) != len(sentence):
        cause = f"The tree has {len(parsed)} words, but sentence {sentence.id} has {len(sentence)}"
        raise treebank.error_at(parsed, f"{cause}. {_SAME_WORDS}")
    if parsed.heads is None:
        cause = f"Sentence {parsed.id} has not been parsed: its heads are _, or only placeholders"
        raise treebank.fault_of(parsed) or treebank.error_at(parsed, cause)
    relations = treebank.cells_of(parsed, treebank.DEPREL)
    if "_" in relations:
        note(f"Some arcs of {name} have no relation, so Tremula names those.")
    arcs = zip(parsed.heads.tolist(), range(1, len(parsed) + 1), relations, strict=True)
    return Entry(parsed.heads[None], tuple(arc for arc in arcs if arc[2] != "_"))
