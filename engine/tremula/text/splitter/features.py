"""Hashing stretches of text, and turning templates into places in the table of weights."""

from collections.abc import Iterable, Mapping
from zlib import crc32

import numpy as np

from tremula.base.jit import kernel

BITS = 21
SLOTS = 1 << BITS

Views = dict[str, np.ndarray]
"""Named columns of small whole numbers or hashes, with a row for each thing that is scored."""


class Templates:
    """Each template names the views that it joins. They are written apart by commas."""

    def __init__(self, name: str, written: str) -> None:
        templates = [template.split() for template in written.split(",")]
        self.names = sorted({view for template in templates for view in template})
        self.salts = np.array([crc32(" ".join([name, *t]).encode()) for t in templates], np.uint32)
        self.parts = np.full((len(templates), max(map(len, templates))), -1)
        for row, template in zip(self.parts, templates, strict=True):
            row[: len(template)] = [self.names.index(view) for view in template]

    def slots(self, views: Mapping[str, np.ndarray]) -> np.ndarray:
        """(rows, templates)"""
        columns = np.array([views[name] for name in self.names], np.uint32)
        slots = np.empty((columns.shape[1], len(self.parts)), np.int32)
        _fill_slots(columns, self.parts, self.salts, slots)
        return slots


def hashes(codes: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """A number for each `codes[start:stop]`."""
    found = np.empty(len(starts), np.uint32)
    starts, stops = starts.astype(np.int64, copy=False), stops.astype(np.int64, copy=False)
    _fill_hashes(codes.astype(np.uint32, copy=False), starts, stops, found)
    return found


def string_hashes(strings: Iterable[str]) -> np.ndarray:
    """What `hashes` gives for the code points of each string."""
    strings = list(strings)
    lengths = np.array([len(each) for each in strings], np.int64)
    stops = np.cumsum(lengths)
    return hashes(np.array([*map(ord, "".join(strings))], np.uint32), stops - lengths, stops)


def paired(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One hash for two."""
    return first * np.uint32(0x9E3779B1) + second.astype(np.uint32) + np.uint32(1)


def around(
    views: Mapping[str, np.ndarray], paragraphs: np.ndarray, places: np.ndarray, offsets: range
) -> Views:
    """Each view at each offset from the places, named like "w-1". It is 0 past the paragraph."""
    found: Views = {}
    own = paragraphs[places]
    for offset in offsets:
        others = (places + offset).clip(0, len(paragraphs) - 1)
        inside = (paragraphs[others] == own) & (others == places + offset)
        found |= {f"{name}{offset:+}": view[others] * inside for name, view in views.items()}
    return found


@kernel
def _mixed(state: np.uint64, value: np.uint32) -> np.uint64:
    state = (state ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return state ^ (state >> np.uint64(29))


@kernel
def _fill_hashes(codes: np.ndarray, starts: np.ndarray, stops: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(out)):
        state = np.uint64(1 << 40)
        for place in range(starts[i], stops[i]):
            state = _mixed(state, codes[place])
        out[i] = state >> np.uint64(32)


@kernel
def _fill_slots(columns: np.ndarray, parts: np.ndarray, salts: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        for template in range(len(parts)):
            state = np.uint64(salts[template]) << np.uint64(32)
            for part in range(parts.shape[1]):
                if parts[template, part] < 0:
                    break
                state = _mixed(state, columns[parts[template, part], row])
            out[row, template] = state >> np.uint64(64 - BITS)
