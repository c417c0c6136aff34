"""Fixed patterns: what is never cut, and where tokens start if nothing has been learned.

A trained splitter starts from these tokens and learns where its treebank differs, so a change here
changes how stored splitters behave. Every pattern either consumes what it scans or scans a bounded
stretch, which keeps the time linear.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.text.splitter.characters import (
    BREAK,
    CASELESS,
    SPACE,
    STOP,
    SYMBOL,
    Characters,
    is_letter,
    is_unspaced,
    string,
)

# The patterns read a text in which one character stands for all letters of the scripts without
# spaces, and another for all other letters without case. Python's \w alone would leave out marks.
_UNSPACED, _CASELESS = "\ue000", "\u05d0"
_FIRST_PICTURE = ord("■")  # From here on, each symbol is a word, as an emoji is.

_ENDINGS = (
    "com|org|net|edu|gov|info|biz|app|dev|io|ai|co|tv|eu|uk|de|ch|es|mx|ar|br|pt|fr|nl|dk|pl|cz|ru"
    "|ua|cn|tw|hk|jp|kr|fi|tr|eg|nz|рф|COM|ORG|NET|EDU|GOV"
    "|docx?|xlsx?|pptx?|pdf|html?|jpe?g|png|gif|svg|mp[34]|txt|md|csv|tsv|xml|conllu|zip|gz|exe|js|py"
    "|json|PDF|TXT|JPG|EXE"
)
_IN_URL = (
    rf"[\w/#=&%~+@$*|-]|\([^\s()]{{0,200}}\)|(?<=[/=_]){_UNSPACED}++"
    r"|\[\w{0,40}\](?=[=\[])|(?<=[/=])(?:\{\w{1,40}\}|\^)"  # tags[]=a, /{id}, /^GSPC
)
_REST_OF_URL = rf"(?:[.,;:!?']{{0,3}}+(?:{_IN_URL}))"
_ADDRESS = re.compile(
    rf"""(?<!\w)(?:
      (?i:[a-z][a-z\d]{{1,9}}://|www\.|mailto:|doi:){_REST_OF_URL}++
    | v?\d++\.\d++\.\d++-(?:alpha|beta|rc|dev)(?:\.?\d++)?\b
    | \w[\w.+%'-]{{0,63}}+@\w++(?:[.-]++\w++)*+
    | (?:\w[\w-]{{0,62}}+\.){{1,6}}(?:(?:{_ENDINGS})\b(?!\.\w)|[a-z]{{2,6}}(?=/\w)(?<=\w\w\.\w\w))
      (?:(?=/|:\d|\?\w){_REST_OF_URL}++)?
    )""",
    re.VERBOSE,
)
# Only a stretch between spaces that has one of these can hold an address.
_MAYBE_ADDRESS = re.compile(r"(?<!\S)(?:[^\s.@:]*+[.@:])(?=\S)\S++")

# Abbreviations. The leading ones stand before what they belong to, so they end no sentence.
_LEADING = "mr|mrs|ms|dr|drs|prof|st|sr|mt|rev|capt|lt|sgt|vs|cf"
_OTHER_LEADING = "bzw|vgl|ggf|evtl|inkl|sog|bspw|ca|nr|hr|sra|srta|dra|mme|mlle|esim|ns|doç|ул|проф"
LEADING = [*f"{_LEADING}|{_OTHER_LEADING}".split("|"), "e.g", "i.e", "z.b", "d.h", "د"]
_SHORT = f"{_LEADING}|jr|etc|(?<=\\bet[ ])al"
_ENGLISH_SHORT = (
    "gen|sen|gov|inc|corp|ltd|co|dept|ave|blvd|approx|ext|jan|feb|aug|sept?|oct|nov|dec|ph\\.d"
)
_OTHER_SHORT = f"{_OTHER_LEADING}|usw|mio|mrd|jh|uds?|(?-i:EE|UU)|jne|yms|vb|гг|тыс|др"
_NUMBERED = (
    r"(?:figs?|nos?|pp?|vol|ch|sec|eq|ex|(?-i:Art)|abb|abs|kap|bd|\w{0,30}str"
    r"|págs?|núm|s|стр|рис|с|д)\.(?=[ ]\d)"
)
_PREFIXES = "e|anti|co|counter|ex|inter|mid|mis|multi|neo|non|over|post|pre|pro|re|semi|sub|un|vice"
_UNITS = "am|pm|k|m|mm|cm|km|kg|mg|lbs?|oz|ft|mph|gb|mb|hrs?|mins?|yrs?"
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))\b"
_LETTER = r"[^\W\d_]"
_SMILEY = r"(?<!\w)[:;=]-?[()DP](?!\w)"
_NUMBER = r"(?<![\d.,])\d{1,3}(?:[ ]\d{3}(?!\d))++(?:[.,]\d++)?|v?\d++(?:[.,:]\d++)++"
_REST = rf"""
    \.{{2,}}+(?![!?]) | \.*+[!?][.!?]*+ | -++ | \*++ | =++ | \+++ | ~++ | <++ | >++ | \$++ | \#++
    | (?:&\#?\w{{2,6}};)++ | `` | '' | {_UNSPACED}++ | \S
"""

# At each place, the first alternative that matches is the token. The very first is only for speed.
_ENGLISH = rf"""
      [a-z]++(?<!nt|ot|na|ta|im|ve|ts|re)(?=[\s,])
    | (?:[a-z]\.){{2,}}+(?!\n) | [a-z](?:\.[a-z])+\b    # U.S., but the last stop ends the sentence
    | (?:{_SHORT}|{_ENGLISH_SHORT}|(?-i:[A-HJ-Z]))\.(?![\n.]) | {_NUMBERED}
    | {_SMILEY} | [cf](?:\+\+|\#)(?!\w)
    | \d++(?:/\d++){{1,2}} | (?:\d{{3}}-){{1,2}}\d{{4}}\b  # dates and telephone numbers
    | {_NUMBER} | \d++(?=(?:{_UNITS})\b) | \d++'s\b | '\d\ds?\b
    | {_CLITIC} | \w+?(?={_CLITIC})
    | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
    | (?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)(?=nt\b)
    | i(?=(?:m|ve)\b) | (?:that|what)(?=s\b) | (?:you|they)(?=(?:re|ve)\b)
    | [bw]/[co]?(?!\w) | (?-i:[A-Z]++&[A-Z]++)\b
    | (?:(?:{_PREFIXES})-)?\w++(?:'(?!(?:s|m|d|re|ve|ll)\b)\w++)*+
    | {_REST}
"""
_GENERAL = rf"""
      \w++(?=\s\D)
    | (?:{_LETTER}\.){{2,}}+(?!\n)
    | (?:{_SHORT}|{_OTHER_SHORT}|(?-i:[A-ZА-Я]))\.(?![\n.]) | {_NUMBERED}
    | {_LETTER}\.(?=[ ]{_LETTER}\.) | (?<=\b{_LETTER}\.[ ]){_LETTER}\.(?![\n.])  # d. h.
    | (?-i:[A-Z]++&[A-Z]++)\b | {_SMILEY} | {_NUMBER} | \w++(?:[-']\w++)*+ | {_REST}
"""
_ELIDED = r"(?:\w{1,2}|\w{0,8}qu|\w{1,8}ll|quest)'(?=\w)"  # l'homme, dell'arte
_PRONOUN = "-(?:t-)?(?:je|tu|ils?|elles?|on|[nv]ous|ce|les?|la|[mt]oi|lui|leur|y|en)"
_PRONOUNS = rf"(?:{_PRONOUN}){{1,2}}(?![\w-])"  # a-t-il, donne-le-moi
_HYPHENATED = rf"rendez-vous\b | \w++(?={_PRONOUNS}) | (?<=\w)(?={_PRONOUNS}){_PRONOUN}\b"

STYLES = {
    "general": _GENERAL,
    "eliding": f"{_ELIDED}|{_HYPHENATED}|{_GENERAL}",
    "english": _ENGLISH,
}
_STYLE_OF = {"english": "english"} | dict.fromkeys(("french", "italian", "catalan"), "eliding")


class Cuts(NamedTuple):
    """For each character, and one place past the last: whether a token starts there."""

    likely: np.ndarray  # By the patterns.
    always: np.ndarray
    never: np.ndarray

    def keep_whole(self, start: int, stop: int) -> None:
        """Make these characters one token. `stop` is where the next one starts."""
        self.likely[start:stop] = self.always[start:stop] = False
        self.never[start:stop] = True
        for place in (start, stop):
            self.likely[place] = self.always[place] = True
            self.never[place] = False


def abbreviation_stops(text: Characters, found: Cuts) -> np.ndarray:
    """For each character, whether it is a full stop that the patterns join to a word."""
    return (text.kinds == STOP) & np.roll(is_letter(text.kinds), 1) & ~found.likely[:-1]


def style_of(language: str) -> str:
    return _STYLE_OF.get(language.lower(), "general")


def style_for(words: Sequence[str]) -> str:
    """The style that suits a treebank with these words."""
    counts = Counter(word.lower().replace("’", "'") for word in words)
    if counts["the"] > 0.01 * len(words):
        return "english"
    elided = sum(count for word, count in counts.items() if word[:-1].isalpha() and word[-1] == "'")
    return "eliding" if elided > 0.005 * len(words) else "general"


def cuts(text: Characters, style: str) -> Cuts:
    points = np.where(text.kinds == CASELESS, ord(_CASELESS), text.points)
    outline = string(np.where(is_unspaced(text.kinds), ord(_UNSPACED), points))
    tokens = re.findall(rf"(?:{STYLES[style]})\s?", outline, re.VERBOSE | re.IGNORECASE)
    likely = np.zeros(len(outline) + 1, bool)
    likely[0] = likely[np.cumsum(np.fromiter(map(len, tokens), np.int64, len(tokens)))] = True
    blank = text.kinds <= SPACE
    never = np.append(text.joined | blank, False)
    found = Cuts(likely & ~never, np.append(True, text.kinds == BREAK), never)
    emoji = np.flatnonzero((text.kinds == SYMBOL) & (text.points >= _FIRST_PICTURE) & ~never[:-1])
    edges = np.append(emoji, emoji + 1 + blank[emoji + 1])
    found.likely[edges] = found.always[edges] = ~never[edges]
    for chunk in _MAYBE_ADDRESS.finditer(outline):
        for address in _ADDRESS.finditer(outline, *chunk.span()):
            start, stop = address.span()
            while text.joined[start]:
                start -= 1
            while text.joined[stop]:
                stop += 1
            found.keep_whole(start, stop + blank[stop])
    return found
