"""Several files of trees as one list a sentence. Each is a saved list or plain CoNLL-U."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, repeat, tee

import numpy as np

from tremula.base.errors import InputError
from tremula.base.files import BYTE_ORDER_MARK, Source, name_of, raw_lines
from tremula.base.limits import MAX_K
from tremula.parsers.given import conllu, lists
from tremula.parsers.given.entry import Entries, Entry, Item
from tremula.text.treebank import Sentence

_STARTS_CONLLU = re.compile(r"#|\d[\d.-]*\s")


def entries(
    sources: Source | Sequence[Source], items: Iterable[Item], max_bytes: int | None = None
) -> Entries:
    """The trees of the first file come first."""
    files = sources if isinstance(sources, list | tuple) else [sources]
    if not files:
        raise InputError("There is no file of trees")
    readers = map(partial(_entries, max_bytes), files, tee(items, len(files)))
    for row in zip(*readers, strict=True):
        yield row[0][0], partial(_joined, [entry for _, entry in row])


def _entries(max_bytes: int | None, source: Source, items: Iterable[Item]) -> Entries:
    lines, blank, first = raw_lines(source, max_bytes, "CoNLL-U or a saved list"), 0, ""
    for first in lines:
        if first.removeprefix(BYTE_ORDER_MARK).strip():
            break
        blank += 1
    reader = conllu if _STARTS_CONLLU.match(first.removeprefix(BYTE_ORDER_MARK)) else lists
    return reader.entries(chain(repeat("\n", blank), [first], lines), name_of(source), items)


def _joined(parts: list[Callable[[Sentence], Entry]], sentence: Sentence) -> Entry:
    found = [part(sentence) for part in parts]
    trees = np.concatenate([entry.array for entry in found])
    if len(trees) > MAX_K:
        raise InputError(f"Together, the lists for sentence {sentence.id} exceed {MAX_K:,} trees")
    return Entry(trees, tuple(arc for entry in found for arc in entry.arcs))
