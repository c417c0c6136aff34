"""Reading `np.savez(path, *matrices)`: a matrix of arc scores a sentence."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, islice

import numpy as np

from tremula.base import npz
from tremula.base.errors import InputError
from tremula.base.files import Source, name_of
from tremula.base.limits import MAX_WORDS, megabytes
from tremula.base.notes import note
from tremula.lists.spanning import best_tree
from tremula.parsers.given import evidence
from tremula.parsers.given.entry import Entries, Entry, Item, plain_id
from tremula.parsers.given.layouts import HOW, Layout, checked_scores, numbers
from tremula.text.treebank import Sentence

_WORDS_SHOWN = 30
_LARGEST_MEMBER = 8 * (MAX_WORDS + 1) ** 2 + 4096  # Of float64, with its header.


def entries(
    source: Source, items: Iterable[Item], max_bytes: int | None = None, named: Layout | None = None
) -> Entries:
    """Matrices go with sentences in order or, if they were saved under names, by `sent_id`."""
    name = name_of(source)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(npz.opened(source))
        except npz.Foreign as error:
            raise InputError(f"{error.cause}. Write it with {HOW}", name) from None
        if max_bytes is not None and sum(file.sizes.values()) > max_bytes:
            cause = f"The scores are over the limit of {megabytes(max_bytes)} unpacked"
            raise InputError(cause, name)
        members = {plain_id(key): key for key in file.sizes}
        numbered = "arr_0" in members
        count, remaining = 0, iter(items)
        first = list(islice(remaining, evidence.SENTENCES))

        def key_of(index: int, sentence: Sentence) -> str:
            return f"arr_{index}" if numbered else plain_id(sentence.id)

        def readable() -> Iterator[tuple[Sentence, np.ndarray]]:
            for index, item in enumerate(first):
                if isinstance(item, Sentence) and (key := key_of(index, item)) in members:
                    with suppress(InputError):  # It is raised in its turn.
                        yield item, numbers(_array(file, members[key]))

        try:
            layout = evidence.judged(readable(), named)
        except InputError as error:
            raise InputError(error.cause, name).hinted(error.command_hint) from None
        shown = False
        owners: dict[str, int] = {}  # A hash of the words that each name's matrix went to.

        def matrix(index: int, sentence: Sentence) -> Entry:
            nonlocal shown
            key = key_of(index, sentence)
            try:
                if key not in members:
                    raise InputError(f"is missing. Name it by its sent_id, or use {HOW}")
                words = hash(sentence.forms)
                if not numbered and owners.setdefault(key, words) != words:
                    raise InputError(f"went to another sentence with that sent_id. Use {HOW}")
                scores = checked_scores(_array(file, members[key]), len(sentence), layout)
            except InputError as error:
                which = f" ({key})" if numbered and key in members else ""
                cause = f"The matrix{which} for sentence {sentence.id} {error.cause}"
                raise InputError(cause, name) from None
            if not shown and len(sentence) > 1:  # One word's tree is the same in every layout.
                shown = True
                note(
                    f"The first best tree of {name}, read as {layout} "
                    f"(word ← head): {_tree(sentence, scores)}"
                )
            return Entry(scores)

        remaining = chain(first, remaining)
        for count, item in enumerate(remaining, 1):
            if numbered and count > len(members):
                count += sum(1 for _ in remaining)
                break
            yield item, partial(matrix, count - 1)
        if len(members) > count or (numbered and len(members) < count):
            cause = f"The number of matrices is {len(members):,}, but of sentences {count:,}"
            raise InputError(cause, name)


def _array(file: npz.Npz, key: str) -> np.ndarray:
    if file.sizes[key] > _LARGEST_MEMBER:
        raise InputError(f"is larger than that of a sentence at the limit of {MAX_WORDS:,} words")
    try:
        return file.array(key)
    except npz.Foreign:
        raise InputError(f"is pickled, which is unsafe to read. Write it with {HOW}") from None
    except npz.Damaged:
        raise InputError("is damaged") from None


def _tree(sentence: Sentence, scores: np.ndarray) -> str:
    forms = ("root", *sentence.forms)
    heads = best_tree(scores)[:_WORDS_SHOWN]
    arcs = (f"{forms[word]:.40} ← {forms[head]:.40}" for word, head in enumerate(heads, 1))
    return " · ".join([*arcs, *"…" * (len(sentence) > _WORDS_SHOWN)])
