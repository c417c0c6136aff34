"""What the rest of the engine uses of sentences and CoNLL-U, under one name."""

from collections.abc import Sequence

from tremula.text.blocks import PlainText
from tremula.text.columns import DEPREL, DEPS, FEATS, FORM, HEAD, ID, LEMMA, MISC, UPOS, XPOS
from tremula.text.heads import FREE, tree_fault
from tremula.text.reader import from_conllu, from_lines, read, screened, stream, strictly, usable
from tremula.text.sentence import (
    CHECKED,
    UNIVERSAL_TAGS,
    Invalid,
    Sentence,
    Token,
    cells_of,
    check_sentence,
    checked,
    checked_sentences,
    comments_of,
    error_at,
    fault_of,
    invalid,
    is_partial,
    known_heads,
    line_of,
    misc_of,
    tags_in,
    tokens_of,
    xpos_of,
)
from tremula.text.tag_sets import check_tag_set, foreign_tags, without_foreign_tags
from tremula.text.writer import PARSED_COLUMNS, preamble, with_columns, with_tags, with_tree, write

__all__ = [
    "CHECKED",
    "DEPREL",
    "DEPS",
    "FEATS",
    "FORM",
    "FREE",
    "HEAD",
    "ID",
    "LEMMA",
    "MISC",
    "PARSED_COLUMNS",
    "UNIVERSAL_TAGS",
    "UPOS",
    "XPOS",
    "Invalid",
    "PlainText",
    "Sentence",
    "Token",
    "cells_of",
    "check_sentence",
    "check_tag_set",
    "checked",
    "checked_sentences",
    "comments_of",
    "error_at",
    "fault_of",
    "foreign_tags",
    "from_conllu",
    "from_lines",
    "from_words",
    "invalid",
    "is_partial",
    "known_heads",
    "line_of",
    "misc_of",
    "preamble",
    "read",
    "screened",
    "stream",
    "strictly",
    "tags_in",
    "tokens_of",
    "tree_fault",
    "usable",
    "with_columns",
    "with_tags",
    "with_tree",
    "without_foreign_tags",
    "write",
    "xpos_of",
]


def from_words(forms: Sequence[str], tags: Sequence[str], sent_id: str = "1") -> Sentence:
    """A sentence with no tree."""
    return Sentence.from_words(list(forms), list(tags), id=sent_id)
