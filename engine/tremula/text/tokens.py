"""Splitting typed text into words: English as English-EWT splits it, others at punctuation."""

import re
import unicodedata
from itertools import islice

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("’‘´", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑–", "-")
    | {"—": "--", "…": "..."}
)

_ABBREVIATIONS = (
    "mr|mrs|ms|dr|drs|prof|st|jr|sr|mt|rev|gen|sen|gov|capt|lt|sgt|inc|corp|ltd|co|dept|ave|blvd"
    "|vs|etc|approx|ext|jan|feb|aug|sept?|oct|nov|dec"
)
_PREFIXES = "e|anti|co|counter|ex|inter|mid|mis|multi|neo|non|over|post|pre|pro|re|semi|sub|un|vice"
_UNITS = "am|pm|k|m|mm|cm|km|kg|mg|lbs?|oz|ft|mph|gb|mb|hrs?|mins?|yrs?"
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))\b"
_ADDRESS = r"""(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]']|\w[\w.+-]*@\w+(?:[.-]\w+)*"""
_NUMBER = r"\d+(?:[.,:]\d+)+"
_RUNS = r"\.{2,}(?![!?])|[.!?]*[!?][.!?]*|(?P<mark>[-*=_+~<>$\#])(?P=mark)+"
_SIGN = r"\S(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d\S)*"  # An emoji can be several characters.
# Python's \w leaves out combining marks, which Arabic and the scripts of India need, and joiners.
_MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_LETTERS = rf"[\w{_MARKS}\u200c\u200d]+"

# At each place, the first of these that matches is the word.
_ENGLISH = re.compile(
    rf"""
      {_ADDRESS}
    | \w[\w-]*(?:\.[\w-]+)*\.(?:com|org|net|edu|gov|doc|xls|pdf|html?|jpg|txt)\b
    | (?:[a-z]\.){{2,}}(?!$) | [a-z](?:\.[a-z])+\b       # U.S., but the last stop ends the sentence
    | (?:{_ABBREVIATIONS}|ph\.d|(?-i:[A-HJ-Z]))\.(?!$|\.)
    | (?<!\w)[:;=]-?[()DP](?!\w)                         # :-)
    | \d+(?:/\d+){{1,2}} | (?:\d{{3}}-){{1,2}}\d{{4}}\b  # dates and telephone numbers
    | {_NUMBER} | \d+(?=(?:{_UNITS})\b) | \d+'s\b | '\d\ds?\b
    | {_CLITIC} | \w+?(?={_CLITIC})
    | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
    | (?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)(?=nt\b)
    | i(?=(?:m|ve)\b) | (?:that|what)(?=s\b) | (?:you|they)(?=(?:re|ve)\b)
    | [bw]/[co]?(?!\w) | (?-i:[A-Z]+&[A-Z]+)\b
    | (?:(?:{_PREFIXES})-)?{_LETTERS}(?:'(?!(?:s|m|d|re|ve|ll)\b)\w+)*
    | {_RUNS} | {_SIGN}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_OTHER = rf"{_ADDRESS}|{_NUMBER}|{_LETTERS}(?:[-'’]{_LETTERS})*|{_RUNS}|{_SIGN}"
_ELIDED = r"(?i:\w{1,2}|\w*qu|\w+ll|quest)['’](?=\w)"  # l'homme, dell'arte
_PATTERNS = {"English": _ENGLISH} | dict.fromkeys(
    ("French", "Italian", "Catalan"), re.compile(f"{_ELIDED}|{_OTHER}")
)


def tokenise(text: str, language: str = "English", most: int | None = None) -> list[str]:
    """The words of one sentence. English gets plain punctuation, as its models were trained on.

    Each word costs a scan to the next space, so `most` stops early in text that is too long.

    >>> tokenise("Dr. Lee can't see the well-known duck.")
    ['Dr.', 'Lee', 'ca', "n't", 'see', 'the', 'well', '-', 'known', 'duck', '.']
    """
    if language == "English":
        text = text.translate(_TYPOGRAPHY)
    matches = re.finditer(_PATTERNS.get(language, _OTHER), text.strip())
    return [match[0] for match in islice(matches, most)]
