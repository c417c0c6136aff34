"""Users' text in widgets that read Markdown: labels, captions, messages and tooltips."""

import re

from tremula.figures.text import isolate_quotes

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit makes links, emoji and arrows out of text that is already unescaped.
_PATTERN_STARTS = re.compile(r"(:(?=[^\s\d])|@|(?i:www)(?=\.)|[-<>~](?=[-=>]))")
_WORD_JOINER = "\u2060"


def plain(text: str) -> str:
    """Markdown that shows `text` as it is, on one line."""
    joined = _PATTERN_STARTS.sub(rf"\1{_WORD_JOINER}", " ".join(text.split()))
    return _PUNCTUATION.sub(r"\\\1", isolate_quotes(joined))


def counted(count: int, noun: str = "sentence") -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
