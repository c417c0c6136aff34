"""The Penn historical corpora, whose trees have leaves that are not words of the text.

ID names the sentence and CODE holds page numbers and remarks. Empty elements stand under their
own category, as in (NP-SBJ *con*) and (C 0), where the Penn Treebank has -NONE-. Elsewhere "*" and
"0" are real words, so these rules hold only in a file that has shown itself to be of this kind.
"""

import re
from itertools import accumulate, compress

from tremula.base.notes import note
from tremula.const.tree import Span, Tree

_CLAUSES = ("IP-MAT", "IP-SUB", "IP-INF", "IP-IMP", "CP-THT", "CP-QUE")
_MARKUP_TAG = re.compile(r"ID|CODE|LB|CODING(-.*)?")
_MARKUP_PHRASES = ("METADATA", "VERSION")
_TRACE = re.compile(r"\*([A-Za-z]+\*)?([-=]\d+)*")


def shows(label: str, word: str, depth: int) -> bool:
    """Whether only such a corpus has this bracket. `word` is empty for a phrase."""
    if word:
        return (label == "ID" and depth == 1) or (label == "CODE" and word[0] in "<{")
    return label.startswith(_CLAUSES) or (label == "VERSION" and depth == 1)


def text_only(tree: Tree) -> Tree:
    """The tree without those leaves, and without the phrases that hold nothing else."""
    kept = [_is_word(word, tag) for word, tag in zip(tree.words, tree.tags, strict=True)]
    for label, start, end in tree.spans:
        if label in _MARKUP_PHRASES:
            kept[start:end] = [False] * (end - start)
    if all(kept):
        return tree
    note("This is a Penn historical corpus: its ID and CODE nodes and empty elements are left out.")
    before = [0, *accumulate(kept)]
    spans = (Span(label, before[start], before[end]) for label, start, end in tree.spans)
    return Tree(
        tuple(compress(tree.words, kept)),
        tuple(compress(tree.tags, kept)),
        tuple(span for span in spans if span.start < span.end),
    )


def _is_word(word: str, tag: str) -> bool:
    empty = _TRACE.fullmatch(word) or (word == "0" and not tag.startswith("NUM"))
    return not (empty or _MARKUP_TAG.fullmatch(tag))
