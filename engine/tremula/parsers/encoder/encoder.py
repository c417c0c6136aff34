"""From words to vectors: pieces, windows, and the mean of each word's pieces."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from tremula.base.parallel import Progress
from tremula.base.stopping import checkpoint
from tremula.parsers.encoder import transformer
from tremula.parsers.encoder.checkpoint import Checkpoint

Forms = Sequence[str]
Items = TypeVar("Items", str, list[int])

MAX_PIECES = 32
"""A word with more pieces is read by its two ends, so that no input takes long."""

_MAX_CHARACTERS = 400
_BATCH_PIECES = 512
_SPACE = "▁"  # SentencePiece's mark for the start of a word.


class Window(NamedTuple):
    read: slice  # The pieces of the sentence that the encoder reads together,
    kept: slice  # and those of them, counted from the first, whose states come from this window.


def windows(pieces: int, width: int) -> Iterator[Window]:
    """Overlapping windows, so that every piece has context on both sides."""
    margin, done = width // 8, 0
    while done < pieces:
        start = max(0, min(done - margin, pieces - width))
        end = pieces if start + width >= pieces else start + width - margin
        yield Window(slice(start, start + width), slice(done - start, end - start))
        done = end


class Encoder:
    """A word's vector is its mean state half-way up the layers, and then that at the top."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self.size = 2 * checkpoint.pieces.shape[1]
        tokenizer = checkpoint.tokenizer
        self._first, self._last = tokenizer.encode("").ids
        self._space = tokenizer.token_to_id(_SPACE)
        known = (tokenizer.token_to_id(name) for name in ("<unk>", "[UNK]"))
        self._unknown = next((piece for piece in known if piece is not None), self._last)

    def pieces(self, form: str) -> list[int]:
        """At least one: a word of which the tokenizer keeps nothing is the unknown piece."""
        text = " " + _ends(form, _MAX_CHARACTERS)
        ids = self.checkpoint.tokenizer.encode(text, add_special_tokens=False).ids
        # In the text that the encoder learned from, no space came before a comma or a Chinese word.
        spaced = form[:1].isalpha() and unicodedata.east_asian_width(form[0]) != "W"
        if ids[:1] == [self._space] and not spaced:
            del ids[0]
        marks = (self._first, self._last)  # A typed "</s>" must not end the sentence.
        ids = [self._unknown if i in marks else i for i in _ends(ids, MAX_PIECES)]
        return ids or [self._unknown]

    def encode(self, forms: Forms) -> np.ndarray:
        """(words, size)."""
        return self._encode([[self.pieces(form) for form in forms]])[0]

    def encode_all(
        self, sentences: Sequence[Forms], progress: Progress | None = None
    ) -> list[np.ndarray]:
        """`encode` for each sentence, in batches, which is faster, and rounded to float16."""
        pieces = {form: self.pieces(form) for form in set(chain.from_iterable(sentences))}
        vectors: list[np.ndarray] = []
        batch, size = [], 0
        for done, forms in enumerate(sentences, 1):
            batch.append([pieces[form] for form in forms])
            size += sum(map(len, batch[-1]))
            if size >= _BATCH_PIECES or done == len(sentences):
                vectors += [words.astype(np.float16) for words in self._encode(batch)]
                batch, size = [], 0
                if progress:
                    progress(done, len(sentences))
        return vectors

    def _encode(self, sentences: Sequence[Sequence[list[int]]]) -> list[np.ndarray]:
        sequences, kept, offset = [], list[int](), 0
        for words in sentences:
            ids = list(chain.from_iterable(words))
            for window in windows(len(ids), len(self.checkpoint.positions) - 2):
                sequences.append([self._first, *ids[window.read], self._last])
                kept += range(offset + 1 + window.kept.start, offset + 1 + window.kept.stop)
                offset += len(sequences[-1])
        counts = np.array([len(word) for words in sentences for word in words])
        sums = np.add.reduceat(self.states(sequences)[kept], np.cumsum(counts) - counts)
        sums /= counts[:, None]
        return np.split(sums, np.cumsum([len(words) for words in sentences])[:-1])

    def states(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        """(pieces, size): the states of sequences that each fit the window, one after another."""
        model = self.checkpoint
        ends = np.cumsum([0, *map(len, sequences)])
        rows = [slice(start, end) for start, end in pairwise(ends)]
        x = model.pieces[np.concatenate(sequences)]
        x += np.concatenate([model.positions[: len(ids)] for ids in sequences])
        x = middle = transformer.normalised(x, model.norm, model.epsilon)
        for depth, layer in enumerate(model.layers, 1):
            checkpoint()
            x = transformer.forward(layer, x, rows, model.attention_heads, model.epsilon)
            if depth == len(model.layers) // 2:
                middle = x
        return np.hstack([middle, x])


def _ends(items: Items, most: int) -> Items:
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]
