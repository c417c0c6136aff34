"""The tensors of a safetensors file, mapped from disk, so that all processes share one copy.

The library checks the file, but would copy each tensor, so the mapping is made here.
"""

import json
import mmap
import weakref
from pathlib import Path

import numpy as np
from safetensors import safe_open

_TYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_PREFIXES = ("bert.", "distilbert.", "roberta.")


class Weights:
    """Each tensor as float32, by BERT's name for it."""

    def __init__(self, path: Path) -> None:
        with safe_open(path, "numpy"):
            self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        self._content = self.mapped()
        self._start = 8 + int(self._content[:8].view("<u8")[0])
        header = json.loads(self._content[8 : self._start].tobytes())
        self.entries = {_usual(name): entry for name, entry in header.items()}

    def mapped(self) -> np.ndarray:
        """The file's bytes, in a new mapping that lasts as long as any view of it."""
        return np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.rows(name, slice(None), self._content)

    def rows(self, name: str, rows: slice | np.ndarray, content: np.ndarray) -> np.ndarray:
        entry = self.entries[name]
        raw = content[self._start :][slice(*entry["data_offsets"])]
        values = raw.view(_TYPES[entry["dtype"]]).reshape(entry["shape"])[rows]
        if entry["dtype"] == "BF16":  # These are the upper halves of 32-bit floats.
            values = (values.astype("<u4") << 16).view("<f4")
        return np.require(values, np.float32, "A")


class Table:
    """A large tensor of which a few rows are read at a time.

    Each look-up has a mapping of its own. In a lasting one, the pages around the rows would add up.
    """

    def __init__(self, weights: Weights, name: str) -> None:
        self._weights, self._name = weights, name
        self.shape = tuple(weights.entries[name]["shape"])

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        return self._weights.rows(self._name, rows, self._weights.mapped())


def _usual(name: str) -> str:
    name = name.partition(".")[2] if name.startswith(_PREFIXES) else name
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")
