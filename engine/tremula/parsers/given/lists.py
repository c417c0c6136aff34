"""Reading what `--save-lists` writes: a line of JSON a sentence, with its trees' heads."""

import json
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from tremula.base.errors import InputError
from tremula.base.files import BYTE_ORDER_MARK
from tremula.base.limits import MAX_K, check_version
from tremula.lists.trees import first_unsound
from tremula.parsers.given.entry import Entries, Entry, Item, plain_id
from tremula.text.treebank import Sentence, tree_fault

VERSION = 1

_FORMAT = 'Each line must be like {"sent_id": "s1", "heads": [[2, 0, 2], [0, 1, 2]]}'
# Parsed, a line of brackets takes 25 times its size. This leaves room for keys that are ignored.
_MOST_BRACKETS = 100 * MAX_K


class _Record(NamedTuple):
    line: int
    sent_id: str | None
    heads: list[Any]


def entries(lines: Iterable[str], name: str, items: Iterable[Item]) -> Entries:
    """Lists go with sentences by `sent_id` or, if they have none, in order."""
    records = _records(lines, name)
    # The lists that were read before their sentence came. None wait if the files' orders agree.
    early: dict[str | None, deque[_Record]] = defaultdict(deque)

    def find(sent_id: str) -> _Record | None:
        if early.get(sent_id):
            return early[sent_id].popleft()
        for record in records:
            if record.sent_id in (sent_id, None):
                return record
            early[record.sent_id].append(record)
        return None

    def trees(record: _Record | None, sentence: Sentence) -> Entry:
        if record is None:
            raise InputError(f"There is no list for sentence {sentence.id}", name)
        try:
            return Entry(_checked(record.heads, len(sentence)))
        except InputError as error:
            cause = f"In the list for sentence {sentence.id}, {error.cause}"
            raise InputError(cause, name, record.line) from None

    unreadable = 0  # An unreadable sentence has no known id, so its list may be left over.
    for item in items:
        record = None
        if isinstance(item, Sentence):
            record = find(plain_id(item.id))
        else:
            unreadable += 1
            if (following := next(records, None)) and following.sent_id is not None:
                early[following.sent_id].append(following)
        yield item, partial(trees, record)
    for count, record in enumerate(chain(*early.values(), records), 1):
        if count > unreadable or record.sent_id is None:
            which = "" if record.sent_id is None else f" for {record.sent_id[:80]!r}"
            raise InputError(f"No sentence is left for the list{which}", name, record.line)


def _records(lines: Iterable[str], name: str) -> Iterator[_Record]:
    for number, line in enumerate(lines, 1):
        if (line := line.removeprefix(BYTE_ORDER_MARK)).strip():
            try:
                yield _record(line, number)
            except InputError as error:
                raise InputError(error.cause, name, number) from None


def _record(line: str, number: int) -> _Record:
    if line.count("[") + line.count("{") > _MOST_BRACKETS:
        raise InputError(f"The list is over the limit of {MAX_K:,} trees")
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        raise InputError(f"The line is not JSON, or is cut short. {_FORMAT}") from None
    if isinstance(record, dict):
        check_version("list", record.get("version", VERSION), VERSION)
    if not isinstance(record, dict) or not isinstance(record.get("heads"), list):
        raise InputError(f"The line has no list of heads. {_FORMAT}")
    sent_id = record.get("sent_id")
    return _Record(number, None if sent_id is None else plain_id(sent_id), record["heads"])


def _checked(trees: list[Any], words: int) -> np.ndarray:
    if not 1 <= len(trees) <= MAX_K:
        raise InputError(f"there must be from 1 to {MAX_K:,} trees, not {len(trees):,}")
    allowed = {*range(words + 1), *map(str, range(words + 1))}  # Heads may be strings, like cells.
    for number, tree in enumerate(trees, 1):
        if not isinstance(tree, list):
            raise InputError(f"tree {number} is not a list of heads. {_FORMAT}")
        if len(tree) != words:
            raise InputError(f"tree {number} has {len(tree)} heads for {words} words")
        if not {*map(type, tree)} <= {int, float, str} or not {*tree} <= allowed:
            raise _fault(number, tree)
    heads = np.array(trees, np.int32)
    if (row := first_unsound(heads)) is not None:
        raise _fault(row + 1, heads[row].tolist())
    return heads


def _fault(number: int, tree: list[Any]) -> InputError:
    whole = (int(h) if isinstance(h, float) and h.is_integer() else h for h in tree)
    found = tree_fault([h if isinstance(h, str) and h.isascii() else json.dumps(h) for h in whole])
    cause = found[1] if found else "its heads must be plain whole numbers"
    return InputError(f"tree {number} is not a tree: {cause}")
