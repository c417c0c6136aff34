"""Words in figures: how wide they are, which way they run, and how they stay mere text."""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_QUOTED = re.compile("(?<=“)[^“”]+(?=”)")


def escape_xml(text: str) -> str:
    """Text for SVG or HTML, as content or as an attribute's value."""
    return html.escape(_NOT_XML.sub("\ufffd", text))


def escape_plotly(text: str) -> str:
    """Text for a Plotly label, which reads some HTML, `%{templates}` and `$maths$`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def figure(value: float, style: str) -> str:
    """A number with a true minus sign, or a dash for NaN. What rounds to zero is not negative."""
    if math.isnan(value):
        return "–"
    text = format(value, style)
    return (text if re.search("[1-9]|inf", text) else format(abs(value), style)).replace("-", "−")


def isolate(text: str) -> str:
    """Text that keeps its own direction inside a line that runs the other way."""
    return f"\u2068{text}\u2069"


def isolate_quotes(message: str) -> str:
    """Right-to-left words in “quotes” would swap places with their neighbours in a list."""
    return _QUOTED.sub(lambda q: isolate(q[0]) if right_to_left([q[0]]) else q[0], message)


def right_to_left(words: Iterable[str]) -> bool:
    """Whether most of the letters are in a right-to-left script."""
    classes = Counter(unicodedata.bidirectional(char) for word in words for char in word)
    return classes["R"] + classes["AL"] > classes["L"]


def text_width(text: str, size: float) -> float:
    """A slightly generous width in pixels: the font is the viewer's, so it cannot be measured."""
    return size * sum(map(_ems, text))


def _ems(char: str) -> float:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(char) in "WF":
        return 1.0
    if char in "mwMW%@жмшщыю":
        return 0.85
    if char in "fijlrtI.,:;!'()- ":
        return 0.33
    return 0.7 if char.isupper() else 0.56
