"""Where tokens start: a search over whole tokens (a semi-Markov model).

Most places are settled by the text: a token starts after a space, and not in the middle of an
English word. The others are open. A path is scored by the characters around each open place that
it cuts, and by each token that it makes.
"""

from typing import NamedTuple

import numpy as np

from tremula.text.splitter import lattice
from tremula.text.splitter.characters import (
    CASELESS,
    HAN,
    HAN_NUMERAL,
    LOWER,
    SPACE,
    code_points,
    is_letter,
    is_unspaced,
)
from tremula.text.splitter.features import Templates, Views, around, hashes
from tremula.text.splitter.lattice import Edges, Lattice
from tremula.text.splitter.lexicon import FOREIGN_TOKEN, HEAD, OWN_TOKEN, TAIL, parts_of_speech
from tremula.text.splitter.passage import Passage, shapes, stops_before
from tremula.text.splitter.patterns import abbreviation_stops

_LONGEST = 40  # Characters. A longer token of the patterns, such as a row of dashes, stays whole.
_REACH = 12  # How many open places a token may cross. One between Han characters counts twice.
_PRIOR = 3.0
_ONLY_IN_ROOTS = code_points("ثجحخدذرزشصضطظعغق")

# c is a character and k its kind. The cut comes before c+0.
_CUT = Templates(
    "cut",
    """likely, likely k-1 k+0, likely c-1, likely c+0, c-2, c+1, c-2 c-1, c-1 c+0, c+0 c+1,
    c-3 c-2 c-1, c-2 c-1 c+0, c-1 c+0 c+1, c+0 c+1 c+2, c-2 c-1 c+0 c+1, c-1 c+1, c-2 c+0,
    k-2 k-1 k+0 k+1, k-1 c+0 k+1 k+2 likely, k-3 k-2 c-1 k+0 likely, k-3 k-2 k-1 c+0 k+1 k+2,
    before c+0, c-1 after, before after, before c+0 k+1 k+2, crossing, ending starting crossing,
    ending c+0, starting c-1, head tail, head after, before tail, doubled k+0""",
)
_TOKEN = Templates(
    "token",
    """word, size shape, own any size k, own any whole shape, first size, last size, first last,
    word c-1, word next, size any c-1, size any next, any shorter last size, any later first size,
    any shorter later size, shape size any next_kinds, ending any, beginning any,
    pos c-1, pos next, shorter_pos last any, later_pos first any, skeleton, skeleton c-1,
    any size shorter_pos, any size later_pos, any size shorter_level later_level""",
)


class Conventions(NamedTuple):
    """What a treebank does that opens more places."""

    cuts_unspaced: bool = False  # It finds words in a script without spaces.
    spaces_in_words: bool = False  # As Vietnamese has.


class Search(NamedTuple):
    paths: Lattice  # Its first edges are the cuts at `open_places`, and the others are tokens.
    open_places: np.ndarray
    settled: np.ndarray  # For each place, whether a token is sure to start there.
    starts: np.ndarray  # Where each edge's token starts. For a cut, this is its place.
    nexts: np.ndarray  # Where the next token starts.


def best_cuts(passage: Passage, conventions: Conventions, weights: np.ndarray) -> np.ndarray:
    """For each place, whether a token starts there."""
    found = search(passage, conventions)
    taken = lattice.best(found.paths, weights)[: len(found.open_places)]
    found.settled[found.open_places[taken]] = True
    return found.settled


def examples(passage: Passage, conventions: Conventions, gold: np.ndarray) -> lattice.Examples:
    found = search(passage, conventions, gold)
    gold = found.settled | (gold & np.isin(np.arange(len(gold)), found.open_places))
    count = np.cumsum(gold)
    right = gold[found.starts] & gold[found.nexts] & (count[found.nexts] - count[found.starts] <= 1)
    return lattice.Examples(found.paths, right, passage.foreign[found.starts])


def search(passage: Passage, conventions: Conventions, gold: np.ndarray | None = None) -> Search:
    """In training, the `gold` tokens are among the edges however long they are."""
    text, likely = passage.text, passage.cuts.likely
    settled, is_open = _places(passage, conventions)
    nodes = np.flatnonzero(settled | is_open)
    sources, targets = _spans(passage, nodes, settled, gold)
    starts, nexts = nodes[sources], nodes[targets]
    token_views = _token_views(passage, starts, nexts)

    opened = np.flatnonzero(is_open[nodes])
    places = nodes[opened]
    known = token_views["size"] * (token_views["any"] > 0)
    longest = _longest_known(len(nodes), sources, targets, known)
    cut_views = _cut_views(passage, places) | {name: row[opened] for name, row in longest.items()}
    # The patterns know nothing of the words in a script without spaces.
    unspaced = is_unspaced(text.kinds[places]) & is_unspaced(text.kinds[places - 1])
    priors = np.where(likely[places], _PRIOR, -_PRIOR) * ~unspaced
    # Node n is entered at 2n and left at 2n + 1, so that a cut is an edge like any other.
    paths = lattice.lattice(
        Edges(2 * opened, 2 * opened + 1, priors, _CUT.slots(cut_views)),
        Edges(2 * sources + 1, 2 * targets, np.zeros(len(starts)), _TOKEN.slots(token_views)),
    )
    return Search(paths, places, settled, np.append(places, starts), np.append(places, nexts))


def inside_words(kinds: np.ndarray) -> np.ndarray:
    """For each place, whether it is between two letters of a script with spaces."""
    letters = (kinds >= LOWER) & (kinds <= CASELESS)
    return np.append(False, letters) & np.append(letters, False)


def runs_around(inside: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far the run of letters, or else the one character, reaches on each side of the places."""
    edges = np.flatnonzero(~inside)
    before = np.cumsum(~inside)[places]
    starts, stops = edges[before - 1 - ~inside[places]], edges[before]
    return np.maximum(starts, places - _LONGEST), np.minimum(stops, places + _LONGEST)


def settled_places(passage: Passage, conventions: Conventions) -> np.ndarray:
    """For each place, whether a token is sure to start there."""
    kinds = passage.text.kinds
    settled = passage.cuts.likely & np.append(True, kinds <= SPACE)
    if conventions.spaces_in_words:
        letters = is_letter(kinds)
        settled[2:-1] &= ~(letters[:-2] & (kinds[1:-1] == SPACE) & letters[2:])
    return settled | passage.cuts.always


def _places(passage: Passage, conventions: Conventions) -> tuple[np.ndarray, np.ndarray]:
    """For each place, whether a token is sure to start there, and whether it is open."""
    kinds, (likely, _, never) = passage.text.kinds, passage.cuts
    before, after = np.append(kinds[-1:], kinds), np.append(kinds, kinds[-1:])
    settled = settled_places(passage, conventions)
    inside = inside_words(kinds)
    lengths = np.diff(np.flatnonzero(likely))
    short = np.append(np.repeat(lengths <= _LONGEST, lengths), False)
    unspaced = is_unspaced(before) & is_unspaced(after)
    digits = (before == after) & (after < LOWER)
    is_open = likely | np.where(unspaced, conventions.cuts_unspaced, short & ~inside & ~digits)
    if passage.lexicon.folds[:, [HEAD, TAIL]].any():
        places = np.flatnonzero(inside & short)
        starts, stops = runs_around(inside, places)
        heads, tails = passage.known(starts, places)[1][HEAD], passage.known(places, stops)[1][TAIL]
        is_open[places[(heads > 0) | (tails > 0)]] = True
    is_open[_sure_abbreviations(passage, inside)] = False
    return settled, is_open & ~settled & ~never


def _sure_abbreviations(passage: Passage, inside: np.ndarray) -> np.ndarray:
    """The full stops that stay with their words, since those are not known as words without them.

    The model decides on the others, such as Danish "ud." and the last word of "vitamin C."
    """
    stops = np.flatnonzero(abbreviation_stops(passage.text, passage.cuts))
    starts = runs_around(inside, stops)[0]
    unknown = passage.known(starts, stops)[1][OWN_TOKEN] == 0
    return stops[np.where(stops - starts > 1, unknown, passage.text.kinds[starts] == LOWER)]


def _spans(
    passage: Passage, nodes: np.ndarray, settled: np.ndarray, gold: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of nodes between which a token may lie, except where there is no choice."""
    fixed, likely = settled[nodes], passage.cuts.likely[nodes]
    kinds = passage.text.kinds[nodes - 1]
    han = (kinds == HAN) | (kinds == HAN_NUMERAL)
    costs = np.cumsum(np.where(fixed, _REACH + 1, 1 + (han | likely)))
    # A token from node n may end at each node up to the first that it cannot cross.
    farthest = np.searchsorted(costs, costs[:-1] + _REACH, "right")
    counts = np.where(fixed[:-1] & fixed[1:], 0, farthest - np.arange(len(farthest)))
    sources = np.repeat(np.arange(len(counts)), counts)
    targets = sources + 1 + np.arange(len(sources)) - np.repeat(np.cumsum(counts) - counts, counts)
    # Tokens that reach farther are added if the patterns, or in training the treebank, have them.
    extra = np.empty((2, 0), np.int64)
    for cuts in [likely] if gold is None else [likely, gold[nodes] | fixed]:
        pairs = np.array([np.flatnonzero(cuts)[:-1], np.flatnonzero(cuts)[1:]])
        wanted = pairs[1] > farthest[pairs[0]]
        if cuts is likely:
            wanted &= ~is_unspaced(kinds[pairs[0] + 1])
        extra = np.unique(np.hstack([extra, pairs[:, wanted]]), axis=1)
    return np.append(sources, extra[0]), np.append(targets, extra[1])


def _token_views(passage: Passage, starts: np.ndarray, nexts: np.ndarray) -> Views:
    text = passage.text
    stops = stops_before(text, nexts)
    words, levels = passage.known(starts, stops)
    shorter, later = passage.known(starts, stops - 1)[1], passage.known(starts + 1, stops)[1]
    likely = np.cumsum(passage.cuts.likely)
    whole = passage.cuts.likely[starts] & passage.cuts.likely[nexts]
    following = around({"k": text.kinds}, text.paragraphs, stops, range(2))
    return {
        "word": words,
        "size": np.minimum(stops - starts, 8),
        "shape": shapes(text, starts, stops),
        "k": text.kinds[starts],
        "own": np.where(passage.foreign[starts], levels[FOREIGN_TOKEN], levels[OWN_TOKEN]),
        "any": _as_token(levels),
        "shorter": _as_token(shorter) > 0,
        "later": _as_token(later) > 0,
        "shorter_level": _as_token(shorter),
        "later_level": _as_token(later),
        "pos": parts_of_speech(levels),
        "shorter_pos": parts_of_speech(shorter),
        "later_pos": parts_of_speech(later),
        "skeleton": hashes(_without_roots(text.codes), starts, stops),
        "whole": whole & (likely[nexts] - likely[starts] == 1),
        "first": text.codes[starts],
        "last": text.codes[stops - 1],
        "beginning": hashes(text.codes, starts, np.minimum(starts + 2, stops)),
        "ending": hashes(text.codes, np.maximum(starts, stops - 2), stops),
        "c-1": text.codes[starts - 1],
        "next": text.codes[stops],
        "next_kinds": following["k+0"] + (np.uint32(following["k+1"]) << 5),
    }


def _without_roots(codes: np.ndarray) -> np.ndarray:
    """Arabic words follow a few patterns, which show once the letters of the root are blanked."""
    return np.where(np.isin(codes, _ONLY_IN_ROOTS), _ONLY_IN_ROOTS[0], codes)


def _as_token(levels: np.ndarray) -> np.ndarray:
    return np.maximum(levels[OWN_TOKEN], levels[FOREIGN_TOKEN])


def _cut_views(passage: Passage, places: np.ndarray) -> Views:
    text = passage.text
    views = around({"c": text.codes, "k": text.kinds}, text.paragraphs, places, range(-3, 3))
    starts, stops = runs_around(inside_words(text.kinds), places)
    (before, heads), (after, tails) = passage.known(starts, places), passage.known(places, stops)
    repeats = [views[f"c{a:+}"] == views[f"c{b:+}"] for a, b in ((-1, 0), (-2, 0), (-1, 1))]
    return views | {
        "likely": passage.cuts.likely[places],
        "before": before,
        "after": after,
        "head": heads[HEAD] + 4 * _as_token(heads),
        "tail": tails[TAIL] + 4 * _as_token(tails),
        "doubled": repeats[0] + 2 * repeats[1] + 4 * repeats[2],
    }


def _longest_known(
    nodes: int, sources: np.ndarray, targets: np.ndarray, sizes: np.ndarray
) -> Views:
    """For each node, the sizes of the longest known tokens that end at, start at and cross it."""
    ending, starting, crossing = np.zeros((3, nodes), np.int64)
    sources, targets, sizes = sources[sizes > 0], targets[sizes > 0], sizes[sizes > 0]
    np.maximum.at(ending, targets, sizes)
    np.maximum.at(starting, sources, sizes)
    for step in range(1, _REACH):
        crosses = sources + step < targets
        np.maximum.at(crossing, sources[crosses] + step, sizes[crosses])
    return {"ending": ending, "starting": starting, "crossing": crossing}
