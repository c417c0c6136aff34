"""After which tokens a sentence ends."""

import numpy as np

from tremula.text.splitter import lattice, patterns
from tremula.text.splitter.characters import (
    CASELESS,
    CLOSING,
    COMMA,
    DIGIT,
    LOWER,
    OPENING,
    QUOTE,
    STOP,
    TERMINAL,
    UPPER,
    is_letter,
    is_unspaced,
)
from tremula.text.splitter.features import Templates, around, hashes, string_hashes
from tremula.text.splitter.lattice import Lattice
from tremula.text.splitter.lexicon import (
    ADVERB,
    CAPITALISED,
    FUNCTION_WORD,
    IN_LOWER_CASE,
    PRONOUN,
    parts_of_speech,
)
from tremula.text.splitter.passage import Passage, Tokens

_PRIOR, _SURE = 3.0, 12.0
_SPEAKING = "said says asked asks cried shouted replied whispered exclaimed"

# w is a word, s its shape, e its ending, g whether a space follows it, and case the cases in which
# it is known. The sentence would end between w+0 and w+1.
_END = Templates(
    "end",
    """likely, likely mark, likely s+0 s+1, w+0, w+1 k+1, w-1 w+0, w+0 w+1 k+1, w+0 k+1 g+0 g-1,
    w+0 case+1, s+0 case+1 likely, s-1 s+0 s+1, s+0 s+1 s+2, s+0 w+1 k+1, w+1 w+2 k+1,
    s-1 size-1 w+0 k+1, case-1 size-1 w+0, w-2 s-1 w+0, s-2 s-1 s+0 k+1, e-1 w+0, e+0 k+1,
    w+0 e+1 k+1, s+0 k+1 w+2, s+0 case+1 case+2, case+0 case+1, mark w+0 w+1 g+0 g+1,
    mark w+0 k+1 k+2, bracketed likely, quoted mark k+0 k+1, since likely k+1, until likely k+1,
    w-1 k+0 k+1, k-2 k-1 k+0 k+1 k+2, pos+0 k+0 case+1, pos+0 k+0 pos+1 k+1,
    k+0 k+1 pos+1 pos+2 k+2""",
)


def best_ends(passage: Passage, tokens: Tokens, weights: np.ndarray) -> np.ndarray:
    """For each token, whether it is the last of its sentence."""
    places, paths = _search(passage, tokens)
    ends = paragraph_ends(tokens)
    ends[places] = lattice.best(paths, weights)[: len(places)]
    # A bracketed word at the start, such as the "(1)" of an example, is no sentence by itself.
    kinds = passage.text.kinds[tokens.starts]
    label = np.roll((kinds == OPENING) & np.roll(ends, 1), 2) & (kinds == CLOSING)
    return (ends & ~label & ~_before_speaker(passage, tokens)) | paragraph_ends(tokens)


def paragraph_ends(tokens: Tokens) -> np.ndarray:
    return np.diff(tokens.paragraphs, append=-1) != 0


def examples(passage: Passage, tokens: Tokens, gold: np.ndarray) -> lattice.Examples:
    places, paths = _search(passage, tokens)
    foreign = np.tile(passage.foreign[tokens.starts[places]], 2)
    return lattice.Examples(paths, lattice.chosen_or_none(places, gold[places]), foreign)


def _search(passage: Passage, tokens: Tokens) -> tuple[np.ndarray, Lattice]:
    """The tokens after which a sentence may end, and the choice at each."""
    text, numbers = passage.text, np.arange(len(tokens.starts))
    kinds, first = text.kinds[tokens.starts], text.codes[tokens.starts]
    last = paragraph_ends(tokens)
    opens = np.roll(last, 1)
    # Someone who starts a paragraph in lower case starts its other sentences so too.
    after_word = np.roll(is_letter(kinds) & ~tokens.spaced, 2)
    after_mark = np.roll(tokens.spaced & (tokens.stops - tokens.starts == 1), 1)
    after_mark &= np.roll((kinds == STOP) | (kinds == TERMINAL), 1)
    uncapitalised = (kinds == LOWER) & (kinds[_latest(opens)] == LOWER) & after_word & after_mark
    kinds = np.where(uncapitalised, UPPER, kinds)
    shapes = tokens.shapes - text.kinds[tokens.starts] + kinds
    # Whether or not the treebank cuts off an abbreviation's stop, the patterns know it for one.
    abbreviated = patterns.abbreviation_stops(text, passage.cuts)[tokens.stops - 1]
    terminal = ((kinds == STOP) | (kinds == TERMINAL)) & ~abbreviated
    # Quotes and brackets after a full stop still belong to its sentence.
    attached = ~np.roll(tokens.spaced, 1) | ((first == ord("»")) & tokens.spaced)
    closing = ((kinds == CLOSING) | ((kinds == QUOTE) & attached)) & ~opens
    before_closing = _latest(~closing)
    marked = terminal[before_closing]
    next_kinds = np.roll(kinds, -1)
    goes_on = np.roll(closing | terminal, -1) | (next_kinds == COMMA) | (next_kinds == LOWER)
    # Only ASCII's marks also occur inside a sentence with no space after them.
    apart = tokens.spaced | is_unspaced(next_kinds) | (first[before_closing] > 127)
    likely = marked & apart & ~goes_on
    # A number or letter that opens a sentence, as in a list, is not one by itself.
    number = (kinds == DIGIT) & (tokens.stops - tokens.starts <= 2) & ~tokens.spaced
    number |= is_letter(kinds) & (first < 128) & (tokens.stops - tokens.starts == 1)
    numbering = np.roll(number & (opens | np.roll(likely, 1)), 1) & (kinds == STOP)
    likely &= ~numbering
    # In "and so on, etc. Then" one stop serves twice. So it may after an ordinal number.
    dotted = abbreviated | ((kinds == DIGIT) & (text.kinds[tokens.stops - 1] == STOP))
    word_starts = np.where(kinds == STOP, np.roll(tokens.starts, 1), tokens.starts)
    caseless = (kinds == STOP) & (text.kinds[tokens.starts - 1] == CASELESS)
    leading = (dotted | caseless) & np.isin(
        hashes(text.codes, word_starts, tokens.stops - 1), string_hashes(patterns.LEADING)
    )
    dotted &= ~leading & ~opens & ~np.roll(likely, 1)
    shares_stop = dotted & tokens.spaced & np.roll(_only_opens(passage, tokens), -1)
    places = np.flatnonzero((tokens.spaced | marked) & ~last)

    case = (tokens.levels[IN_LOWER_CASE] << 2) + tokens.levels[CAPITALISED] + 16 * np.uint32(kinds)
    own = {"w": tokens.words, "s": shapes, "e": tokens.endings, "k": kinds, "case": case}
    own |= {"g": tokens.spaced, "size": np.minimum(tokens.stops - tokens.starts, 5)}
    own["pos"] = parts_of_speech(tokens.levels)
    start = _latest(opens | np.roll(likely, 1))
    bracket = _latest((kinds == OPENING) | (kinds == CLOSING) | opens)
    quotes = np.cumsum(kinds == QUOTE)
    until = _latest((last | likely)[::-1])[::-1]
    wider = {
        "likely": likely,
        "mark": tokens.words[before_closing] * marked,
        "bracketed": (kinds[bracket] == OPENING) & (numbers - bracket < 30),
        "quoted": (quotes - quotes[start] + (kinds[start] == QUOTE)) % 2,
        "since": _roughly(numbers - start),
        "until": _roughly(np.roll(numbers[::-1] - until, -1)),
    }
    views = around(own, tokens.paragraphs, places, range(-2, 3))
    slots = _END.slots(views | {name: view[places] for name, view in wider.items()})
    priors = np.select(
        [shares_stop, leading | numbering, abbreviated, likely],
        [_SURE, -_SURE, -2 * _PRIOR, _PRIOR],
        -_PRIOR,
    )
    return places, lattice.choices(places, priors[places], slots)


def _before_speaker(passage: Passage, tokens: Tokens) -> np.ndarray:
    """The closing quote in `"Why?" Ann asked.` Only English puts a name first there."""
    views = {"w": tokens.words, "k": passage.text.kinds[tokens.starts]}
    quotes = np.flatnonzero(views["k"] == QUOTE)
    near = around(views, tokens.paragraphs, quotes, range(-1, 5))
    named = np.zeros(len(quotes), bool)
    for verb in (2, 3):
        named |= np.isin(near[f"w+{verb}"], string_hashes(_SPEAKING.split())) & np.isin(
            near[f"k+{verb + 1}"], [STOP, COMMA]
        )
    found = np.zeros(len(tokens.starts), bool)
    found[quotes] = named & (near["k-1"] == TERMINAL) & (near["k+1"] == UPPER)
    return found


def _only_opens(passage: Passage, tokens: Tokens) -> np.ndarray:
    """Whether each token is a small word with a capital that only a sentence's start explains."""
    levels, kinds = tokens.levels, passage.text.kinds
    small = levels[[FUNCTION_WORD, PRONOUN, ADVERB]].max(axis=0) > 1
    capitalised = (kinds[tokens.starts] == UPPER) & (kinds[tokens.starts + 1] == LOWER)
    return small & capitalised & (levels[IN_LOWER_CASE] >= np.maximum(levels[CAPITALISED], 2))


def _latest(flags: np.ndarray) -> np.ndarray:
    """For each place, the last one up to it at which `flags` is true."""
    return np.maximum.accumulate(np.arange(len(flags)) * flags)


def _roughly(distances: np.ndarray) -> np.ndarray:
    return np.searchsorted([1, 2, 3, 5, 8, 16], distances, "right")
