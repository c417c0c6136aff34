"""From a state to the keys of its features, for all templates at once.

A key is a sum of hashed attributes, each times a constant of its own. Being a sum, it splits by
place: `lay_out` works out once a sentence what each word adds to every key in each place, and a
state's keys are then eight vector additions. The low bits of a key are its template's number.
"""

import hashlib
import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tremula.base.jit import inner
from tremula.base.limits import MAX_WORDS
from tremula.parsers.shift_reduce.groups import grouped
from tremula.parsers.shift_reduce.lanes import load, rows, store
from tremula.parsers.shift_reduce.transitions import (
    HEAD,
    LEFT_CHILD,
    LEFT_COUNT,
    RIGHT_CHILD,
    RIGHT_COUNT,
    Words,
    part,
)
from tremula.text.attributes import ATTRIBUTES

_PLACES = ("s0", "s1", "s2", "q0", "s0lc", "s0rc", "s1lc", "s1rc")
_S0, _S1, _S2, _Q0, _S0LC, _S0RC, _S1LC, _S1RC = range(8)
_N_PLACES = len(_PLACES)
_NUMBERS = ("", "d", "dq", "s0vl", "s0vr", "s1vl", "s1vr")  # The first is the constant term.
_ONE, _D, _DQ, _S0VL, _S0VR, _S1VL, _S1VR, _FIRST_ATOM = range(8)
_ATOM = re.compile(rf"(s[01][lr]c|s[012]|q[012])([{''.join(ATTRIBUTES)}])([+-]\d)?")
_ATOM_COLUMNS = np.dtype([("place", np.int64), ("attribute", np.int64), ("offset", np.int64)])
_MAX_COUNT = 3
_WIDTH = 32  # Templates to a vector. A parser with more takes several blocks.
TEMPLATE_LIMIT = 128


class Features(NamedTuple):
    templates: int
    groups: np.ndarray  # Group g has the keys `groups[g]:groups[g + 1]` of a state.
    atoms: np.ndarray
    constants: np.ndarray  # For each block, a row for each number and then each atom.
    signatures: np.ndarray  # One such block, whose keys are a 64-bit hash of what each group reads.
    seen_in_children: np.ndarray  # Whether each attribute is read from a child or from s2.
    max_count: int


def compile_templates(templates: Sequence[str]) -> tuple[Features, str]:
    """The kernels' form of the templates, and the letters of the attributes that they read."""
    if not 0 < len(templates) < TEMPLATE_LIMIT:
        raise ValueError(f"A parser has from 1 to {TEMPLATE_LIMIT - 1} templates")
    used = {name for template in templates for name in template.split()}
    atoms = {name: _parse_atom(name) for name in sorted(used - set(_NUMBERS))}
    letters = "".join(sorted({letter for _, letter, _ in atoms.values()} | {"t"}))
    names = [*_NUMBERS, *atoms]
    places = {name: _PLACES[place] for name, (place, _, _) in atoms.items()}
    groups = grouped([{places.get(name, name) for name in each.split()} for each in templates])
    constants, blocks = _zeros(len(templates), len(names))
    for place, number in enumerate(chain(*groups)):
        block, lane = divmod(place, _WIDTH)
        for name in ["", *templates[number].split()]:
            odd = _odd(f"{templates[number]}/{name}")
            blocks[block, names.index(name), lane] = odd * TEMPLATE_LIMIT % 2**32
        blocks[block, _ONE, lane] += number + 1  # So no key is 0, which marks a free row.
    signatures, [halves] = _zeros(2 * len(groups), len(names))
    for half in range(2 * len(groups)):
        for name in {"", *" ".join(templates[number] for number in groups[half // 2]).split()}:
            halves[names.index(name), half] = _odd(f"{half}/{name}")
    in_children = {letter for place, letter, _ in atoms.values() if place not in (_S0, _S1, _Q0)}
    features = Features(
        len(templates),
        np.cumsum([0, *map(len, groups)], dtype=np.uint32),
        np.array([(p, letters.index(a), o) for p, a, o in atoms.values()], _ATOM_COLUMNS),
        constants,
        signatures,
        np.array([letter in in_children for letter in letters]),
        _MAX_COUNT if used & set(_NUMBERS) else 0,
    )
    return features, letters


def _zeros(keys: int, names: int) -> tuple[np.ndarray, np.ndarray]:
    """Constants for so many keys: as vectors, and as (block, name, lane)."""
    constants = rows(-(-keys // _WIDTH) * names, _WIDTH)
    constants["lane"] = 0
    return constants, constants["lane"].view(np.uint32).reshape(-1, names, _WIDTH)


def _odd(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4]) | 1


def _parse_atom(name: str) -> tuple[int, str, int]:
    match = _ATOM.fullmatch(name)
    if not match or (match[3] and match[1] not in ("s0", "s1", "q0")):
        raise ValueError(f"Unknown atom {name!r}")
    place, letter, offset = match[1], match[2], int(match[3] or 0)
    if place.startswith("q"):
        return _Q0, letter, offset + int(place[1])
    return _PLACES.index(place), letter, offset


def template_of(keys: np.ndarray) -> np.ndarray:
    return keys % TEMPLATE_LIMIT - 1


class Layout(NamedTuple):
    """Room for what each word of a sentence adds to the keys, and for one state's keys."""

    terms: np.ndarray  # By block, then word, then place.
    stand_in: np.ndarray
    key_rows: np.ndarray  # The keys of one state, as the vectors that `fill_keys` writes.
    keys: np.ndarray  # The same memory, read one key at a time.


_BLOCK_ROWS = (MAX_WORDS + 2) * _N_PLACES


def new_layout() -> Layout:
    blocks = TEMPLATE_LIMIT // _WIDTH
    key_rows = rows(blocks, _WIDTH)
    terms = rows(blocks * _BLOCK_ROWS, _WIDTH)
    return Layout(terms, np.empty(MAX_WORDS + 2, np.int64), key_rows, key_rows.view(np.int32))


@inner(forceinline=True)
def signing(features: Features) -> Features:
    """Features whose keys are the `signatures`."""
    _, groups, atoms, _, signatures, seen_in_children, max_count = features
    return Features(_WIDTH, groups, atoms, signatures, signatures, seen_in_children, max_count)


@inner
def lay_out(features: Features, values: np.ndarray, layout: Layout) -> Words:
    """Prepare a sentence whose words have the attribute `values` (n, attributes)."""
    n = len(values)
    terms, stand_in, constants = layout.terms, layout.stand_in, features.constants
    for block in range((features.templates + _WIDTH - 1) // _WIDTH):
        first = block * (_FIRST_ATOM + len(features.atoms))
        for word in range(n + 2):
            row = block * _BLOCK_ROWS + word * _N_PLACES
            for place in range(_N_PLACES):
                store(terms, row + place, 0)
            store(terms, row + _Q0, load(constants, first + _ONE))
            for i in range(len(features.atoms)):
                atom = features.atoms[i]
                if word > 0 and 1 <= word + atom.offset <= n:
                    value = values[word + atom.offset - 1, atom.attribute]
                    term = load(constants, first + _FIRST_ATOM + i) * value
                    store(terms, row + atom.place, load(terms, row + atom.place) + term)
    stand_in[0] = 0
    for word in range(n):
        for other in range(word + 1):
            same = True
            for i in range(values.shape[1]):
                same &= values[word, i] == values[other, i] or not features.seen_in_children[i]
            if same:
                stand_in[word + 1] = other + 1
                break
    return Words(n, stand_in, features.max_count)


@inner(forceinline=True)
def _bucket(distance: int) -> int:
    return min(distance, 5) + (distance > 7) + (distance > 12)


@inner(forceinline=True)
def fill_keys(features: Features, layout: Layout, view: np.record) -> None:
    terms, constants = layout.terms, features.constants
    s0, s1 = view.s0, view.s1
    for block in range((features.templates + _WIDTH - 1) // _WIDTH):
        row = block * _BLOCK_ROWS
        keys = (
            load(terms, row + part(s0, HEAD) * _N_PLACES + _S0)
            + load(terms, row + part(s1, HEAD) * _N_PLACES + _S1)
            + load(terms, row + view.s2 * _N_PLACES + _S2)
            + load(terms, row + view.q0 * _N_PLACES + _Q0)
            + load(terms, row + part(s0, LEFT_CHILD) * _N_PLACES + _S0LC)
            + load(terms, row + part(s0, RIGHT_CHILD) * _N_PLACES + _S0RC)
            + load(terms, row + part(s1, LEFT_CHILD) * _N_PLACES + _S1LC)
            + load(terms, row + part(s1, RIGHT_CHILD) * _N_PLACES + _S1RC)
        )
        if features.max_count:
            row = block * (_FIRST_ATOM + len(features.atoms))
            keys += (
                load(constants, row + _D) * (_bucket(part(s0, HEAD) - part(s1, HEAD)) if s1 else 0)
                + load(constants, row + _DQ) * _bucket(view.q0 - part(s0, HEAD))
                + load(constants, row + _S0VL) * part(s0, LEFT_COUNT)
                + load(constants, row + _S0VR) * part(s0, RIGHT_COUNT)
                + load(constants, row + _S1VL) * part(s1, LEFT_COUNT)
                + load(constants, row + _S1VR) * part(s1, RIGHT_COUNT)
            )
        store(layout.key_rows, block, keys)
