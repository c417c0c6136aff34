"""Words' vectors, kept on disk, so that no run or head encodes a sentence again."""

import json
import sqlite3
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from tremula.parsers.encoder import hub
from tremula.parsers.encoder.encoder import Encoder, Forms
from tremula.text.treebank import Sentence

_SAVED_TOGETHER = 300  # Sentences. An interruption loses no more than these.


class Store:
    """It stands in for the encoder in a `Reader`, and answers from the disk where it can."""

    def __init__(self, run: Path) -> None:
        run.mkdir(parents=True, exist_ok=True)
        self._base = sqlite3.connect(run / "vectors.sqlite", timeout=600)
        self._base.execute("CREATE TABLE IF NOT EXISTS vectors (forms TEXT UNIQUE, words BLOB)")

    def add(self, sentences: Sequence[Sentence]) -> list[np.ndarray]:
        """(words, size) of float16 for each sentence. New ones are encoded together, for speed."""
        forms = [sentence.forms for sentence in sentences]
        new = [words for words in dict.fromkeys(forms) if self._kept(words) is None]
        for start in range(0, len(new), _SAVED_TOGETHER):
            batch = new[start : start + _SAVED_TOGETHER]
            vectors = [words.tobytes() for words in _in_bulk(hub.encoder()).encode_all(batch)]
            with self._base:
                rows = zip(map(json.dumps, batch), vectors, strict=True)
                self._base.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        return list(map(self.encode, forms))

    def encode(self, forms: Forms) -> np.ndarray:
        kept = self._kept(forms)
        return hub.encoder().encode(forms) if kept is None else kept

    def _kept(self, forms: Forms) -> np.ndarray | None:
        query = "SELECT words FROM vectors WHERE forms = ?"
        row = self._base.execute(query, [json.dumps(forms)]).fetchone()
        return np.frombuffer(row[0], np.float16).reshape(len(forms), -1) if row else None


@lru_cache(1)
def _in_bulk(encoder: Encoder) -> Encoder:
    from tremula.parsers.encoder.batching import in_bulk

    return in_bulk(encoder)
