"""A head on the encoder: what the parser, the tagger and the labeller of one model share."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, Protocol, Self

import numpy as np
from cachetools import LRUCache

from tremula.base import archive, recent
from tremula.base.archive import Arrays
from tremula.base.errors import InputError
from tremula.base.folders import MODELS
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.head import NO_TAG, Analysis, Head, Tagged, tag_numbers
from tremula.parsers.scored import once
from tremula.text.treebank import Sentence

SHIPPED = MODELS / "multilingual"
HEAD_FILE = "head.npz"

_KIND, _VERSION = "encoder head", 1
_KEPT_WORDS = 30_000  # Each takes 1.6 kB.


class Encodes(Protocol):
    def encode(self, forms: Sequence[str]) -> np.ndarray: ...


class Reader:
    """It remembers the sentences that it last read by their words, whatever their tags."""

    def __init__(self, head: Head, encoder: Encodes | None = None) -> None:
        """Without `encoder`, it uses the one that `hub` finds."""
        self.head, self._encoder = head, encoder
        self._lock = Lock()
        self._kept: LRUCache[tuple[str, ...], Tagged] = LRUCache(
            _KEPT_WORDS, lambda tagged: len(tagged.states)
        )
        recent.register(self)

    def cache_clear(self) -> None:
        with self._lock:
            self._kept.clear()

    def __reduce__(self) -> tuple[type[Self], tuple[Head]]:
        return type(self), (self.head,)

    def tagged(self, forms: Sequence[str]) -> Tagged:
        forms = tuple(forms)
        with self._lock:
            tagged = self._kept.get(forms)
        if tagged is None:
            vectors = (self._encoder or hub.encoder()).encode(forms)
            if vectors.shape[1] != self.head.sizes.inputs:
                raise InputError("The model's head does not fit the encoder")
            tagged = self.head.tag(vectors)
            with self._lock:
                self._kept[forms] = tagged
        return tagged

    @once
    def analysis(self, sentence: Sentence) -> Analysis:
        """The head trusts the tags that it is given, so it is not given its own guesses back.

        A sentence whose tags are all those guesses gets the very trees of one with no tags.
        """
        tagged, given = self.tagged(sentence.forms), tag_numbers(sentence.tags)
        if (given == tagged.scores.argmax(axis=1)).all():
            given[:] = NO_TAG
        return self.head.analyse(tagged, given)

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {"encoder": hub.PINNED.name, "sha256": dict(hub.PINNED.sha256)}, self.head.stored()

    @classmethod
    def restore(cls, meta: dict[str, Any], arrays: Arrays) -> Self:
        if meta["sha256"] != hub.PINNED.sha256:
            raise InputError(f"The head was trained on another encoder than {hub.PINNED.name}")
        return cls(Head.restore(arrays))

    def save(self, path: Path) -> None:
        archive.save(path, _KIND, _VERSION, *self.stored())


def load(path: Path) -> Reader:
    with archive.opened(path, _KIND, _VERSION) as (meta, arrays):
        return Reader.restore(meta, arrays)


def shipped() -> Reader:
    return _loaded(SHIPPED / HEAD_FILE)


_loaded = lru_cache(1)(load)
