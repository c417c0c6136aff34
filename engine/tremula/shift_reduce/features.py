"""From a state to the keys of its features, for all templates at once.

A key is a sum of hashed attributes, each times a constant of its own. Being a sum, it splits by
place: `lay_out` works out once a sentence what each word adds to every key in each place, and a
state's keys are then eight vector additions. The low bits of a key are its template's number.
"""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tremula.attributes import ATTRIBUTES
from tremula.jit import kernel
from tremula.shift_reduce.lanes import LANES, load, rows, store
from tremula.shift_reduce.transitions import (
    HEAD,
    LEFT_CHILD,
    LEFT_COUNT,
    RIGHT_CHILD,
    RIGHT_COUNT,
    Words,
    part,
)

_PLACES = ("s0", "s1", "s2", "q0", "s0lc", "s0rc", "s1lc", "s1rc")
_S0, _S1, _S2, _Q0, _S0LC, _S0RC, _S1LC, _S1RC = range(8)
N_PLACES = len(_PLACES)
_NUMBERS = ("", "d", "dq", "s0vl", "s0vr", "s1vl", "s1vr")  # The first is the constant term.
_ONE, _D, _DQ, _S0VL, _S0VR, _S1VL, _S1VR, _FIRST_ATOM = range(8)
_ATOM = re.compile(rf"(s[01][lr]c|s[012]|q[012])([{''.join(ATTRIBUTES)}])([+-]\d)?")
_ATOM_COLUMNS = np.dtype([("place", np.int64), ("attribute", np.int64), ("offset", np.int64)])
_MAX_COUNT = 3


class Features(NamedTuple):
    templates: int
    atoms: np.ndarray
    constants: np.ndarray  # A row for each number and then each atom; a lane for each template.
    seen_in_children: np.ndarray  # Whether each attribute is read from a child or from s2.
    max_count: int


def compile_templates(templates: Sequence[str]) -> tuple[Features, str]:
    """The kernels' form of the templates, and the letters of the attributes that they read."""
    if not 0 < len(templates) < LANES:
        raise ValueError(f"A parser has from 1 to {LANES - 1} templates")
    used = {name for template in templates for name in template.split()}
    atoms = {name: _parse_atom(name) for name in sorted(used - set(_NUMBERS))}
    letters = "".join(sorted({letter for _, letter, _ in atoms.values()} | {"t"}))
    names = [*_NUMBERS, *atoms]
    constants = rows(len(names), LANES)
    lanes = constants["lane"].view(np.uint32)
    lanes[:] = 0
    for lane, template in enumerate(templates):
        for name in ["", *template.split()]:
            digest = hashlib.sha256(f"{template}/{name}".encode()).digest()
            lanes[names.index(name), lane] = (int.from_bytes(digest[:4]) | 1) * LANES % 2**32
        lanes[_ONE, lane] += lane + 1  # So no key is 0, which marks a free slot.
    in_children = {letter for place, letter, _ in atoms.values() if place not in (_S0, _S1, _Q0)}
    features = Features(
        len(templates),
        np.array([(p, letters.index(a), o) for p, a, o in atoms.values()], _ATOM_COLUMNS),
        constants,
        np.array([letter in in_children for letter in letters]),
        _MAX_COUNT if used & set(_NUMBERS) else 0,
    )
    return features, letters


def _parse_atom(name: str) -> tuple[int, str, int]:
    match = _ATOM.fullmatch(name)
    if not match or (match[3] and match[1] not in ("s0", "s1", "q0")):
        raise ValueError(f"Unknown atom {name!r}")
    place, letter, offset = match[1], match[2], int(match[3] or 0)
    if place.startswith("q"):
        return _Q0, letter, offset + int(place[1])
    return _PLACES.index(place), letter, offset


def template_of(keys: np.ndarray) -> np.ndarray:
    return keys % LANES - 1


class Layout(NamedTuple):
    """Room for one sentence's share of the keys."""

    terms: np.ndarray  # Row `word * N_PLACES + place`.
    stand_in: np.ndarray
    keys: np.ndarray  # One row, written by `fill_keys`.


@kernel
def lay_out(features: Features, values: np.ndarray, layout: Layout) -> Words:
    """Prepare a sentence whose words have the attribute `values` (n, attributes)."""
    n = len(values)
    terms, stand_in = layout.terms, layout.stand_in
    for word in range(n + 2):
        row = word * N_PLACES
        for place in range(N_PLACES):
            store(terms, row + place, 0)
        for i in range(len(features.atoms)):
            atom = features.atoms[i]
            if word > 0 and 1 <= word + atom.offset <= n:
                value = values[word + atom.offset - 1, atom.attribute]
                term = load(features.constants, _FIRST_ATOM + i) * value
                store(terms, row + atom.place, load(terms, row + atom.place) + term)
        store(terms, row + _Q0, load(terms, row + _Q0) + load(features.constants, _ONE))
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


@kernel(forceinline=True)
def _bucket(distance: int) -> int:
    return min(distance, 5) + (distance > 7) + (distance > 12)


@kernel(forceinline=True)
def fill_keys(features: Features, layout: Layout, view: np.record) -> None:
    terms, constants = layout.terms, features.constants
    s0, s1 = view.s0, view.s1
    keys = (
        load(terms, part(s0, HEAD) * N_PLACES + _S0)
        + load(terms, part(s1, HEAD) * N_PLACES + _S1)
        + load(terms, view.s2 * N_PLACES + _S2)
        + load(terms, view.q0 * N_PLACES + _Q0)
        + load(terms, part(s0, LEFT_CHILD) * N_PLACES + _S0LC)
        + load(terms, part(s0, RIGHT_CHILD) * N_PLACES + _S0RC)
        + load(terms, part(s1, LEFT_CHILD) * N_PLACES + _S1LC)
        + load(terms, part(s1, RIGHT_CHILD) * N_PLACES + _S1RC)
    )
    if features.max_count:
        keys += (
            load(constants, _D) * (_bucket(part(s0, HEAD) - part(s1, HEAD)) if s1 else 0)
            + load(constants, _DQ) * _bucket(view.q0 - part(s0, HEAD))
            + load(constants, _S0VL) * part(s0, LEFT_COUNT)
            + load(constants, _S0VR) * part(s0, RIGHT_COUNT)
            + load(constants, _S1VL) * part(s1, LEFT_COUNT)
            + load(constants, _S1VR) * part(s1, RIGHT_COUNT)
        )
    store(layout.keys, 0, keys)
