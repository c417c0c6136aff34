"""Telling trees from what tools put in the HEAD column when they have not parsed.

Stanza hangs each word on the one before it, and others write 0 throughout. Neither gives
relations. A chain is a sound tree, though, and a treebank without relations has real ones among
its short sentences, so a chain is judged together with the sentences around it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from tremula.base.notes import note
from tremula.text.columns import HEAD
from tremula.text.sentence import PLACEHOLDER, Invalid, Sentence, cells_of, fault_of, is_partial

_LONGEST_REAL_RUN = 12  # Arcs between words, in chains that follow one another.
_MOST_HELD = 100  # Sentences. Those of one word add no arcs, and must not fill the memory.

Item = Sentence | Invalid


def without_placeholders(items: Iterable[Item]) -> Iterator[Item]:
    """The items, with no tree where the file has only a placeholder."""
    run: list[Item] = []  # Chains that are not yet judged, and what is unreadable between them.
    arcs = 0
    neighbour: Sentence | None = None  # The nearest sentence that is not such a chain.
    for item in items:
        if isinstance(item, Invalid) or _is_bare_chain(item):
            run.append(item)
            arcs += len(item) - 1 if isinstance(item, Sentence) else 0
            if arcs > _LONGEST_REAL_RUN or len(run) > _MOST_HELD or isinstance(run[0], Invalid):
                yield from _judged(run, arcs, neighbour)
                run = []
            continue
        neighbour = _cleared(item) if _is_all_zeros(item) else item
        yield from _judged(run, arcs, neighbour)
        yield neighbour
        run, arcs = [], 0
    yield from _judged(run, arcs, neighbour)


def _judged(run: list[Item], arcs: int, neighbour: Sentence | None) -> list[Item]:
    if not arcs:  # One word has only one tree, which is real unless those around it are not.
        real = neighbour is None or not neighbour._origin.placeholder
    else:
        bare_trees = neighbour is not None and _has_own_heads(neighbour) and _is_bare(neighbour)
        real = bare_trees and arcs <= _LONGEST_REAL_RUN
    return run if real else [_cleared(s) if isinstance(s, Sentence) else s for s in run]


def _has_own_heads(sentence: Sentence) -> bool:
    return sentence.heads is not None or is_partial(sentence)


def _is_bare(sentence: Sentence) -> bool:
    """Whether no word has a relation. Some tools do name that of the root."""
    return sentence.deprels.count("_") >= max(len(sentence) - 1, 1)


def _is_bare_chain(sentence: Sentence) -> bool:
    heads = sentence.heads
    return heads is not None and _is_bare(sentence) and np.array_equal(heads, range(len(heads)))


def _is_all_zeros(sentence: Sentence) -> bool:
    """Varied relations would show that someone began a tree, which is then a faulty one."""
    if not fault_of(sentence) or len(set(sentence.deprels)) > 1:
        return False
    return set(cells_of(sentence, HEAD)) == {"0"}


def _cleared(sentence: Sentence) -> Sentence:
    note(
        f"{sentence._origin.source or 'The file'} has sentences whose {PLACEHOLDER}. "
        "They count as having no tree, and are never scored against or trained on."
    )
    origin = sentence._origin._replace(fault=None, placeholder=True)
    return replace(sentence, heads=None, deprels=("_",) * len(sentence), _origin=origin)
