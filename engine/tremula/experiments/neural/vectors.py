"""Word vectors that mean the same across languages: aligned fastText, or a frozen encoder."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from tremula.base.errors import InputError
from tremula.base.files import FilePath, read_lines
from tremula.base.limits import MAX_VECTOR_SIZE
from tremula.parsers.encoder import hub
from tremula.parsers.encoder.batching import in_bulk
from tremula.parsers.encoder.encoder import Encoder


def fasttext_file(folder: Path, code: str) -> Path:
    """A language's file, named as fastText's aligned vectors are, or by its code alone."""
    names = [f"wiki.{code}.align.vec", f"{code}.vec"]
    for name in (*names, *(f"{name}.gz" for name in names)):
        if (folder / name).is_file():
            return folder / name
    raise InputError(f"The folder holds neither {' nor '.join(names)}", str(folder))


def from_fasttext(path: FilePath, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """(words, size): the vector of each word, or else of its lower case, or else zeros."""
    words = list(chain.from_iterable(sentences))
    wanted = {*words, *map(str.lower, words)}
    lines = ((i, line) for i, line in enumerate(read_lines(path), 1) if line.strip())
    number, header = next(lines, (1, ""))
    try:
        count, size = map(int, header.split())
    except ValueError:
        count = size = 0
    if min(count, size) < 1:
        cause = "A .vec file must begin with its number of words and their vectors' size"
        raise InputError(cause, str(path), number)
    if size > MAX_VECTOR_SIZE:
        cause = f"The vectors are over the limit of {MAX_VECTOR_SIZE:,} numbers"
        raise InputError(cause, str(path), number)
    found: dict[str, np.ndarray] = {}
    seen = 0
    for number, line in lines:
        seen += 1
        # Only at a space: fastText's words hold other white space, such as U+00A0.
        word, _, rest = line.partition(" ")
        # The last line is read too, since a file that is cut short may end inside it.
        if seen in (1, count) or (word in wanted and word not in found):
            try:
                with np.errstate(over="ignore"):
                    vector = np.asarray_chkfinite(rest.split(maxsplit=size), np.float32)
                found.setdefault(word, vector.reshape(size))
            except ValueError:
                cause = f"The line must hold a word and {size} numbers, separated by spaces"
                raise InputError(cause, str(path), number) from None
    if seen != count:
        cause = f"The first line promises {count:,} words, but the file holds {seen:,}"
        raise InputError(cause, str(path))
    if not wanted & found.keys():
        raise InputError("The file has a vector for none of the corpus's words", str(path))
    zeros = np.zeros(size, np.float32)
    return np.array([found.get(word, found.get(word.lower(), zeros)) for word in words])


def from_encoder(name: str, sentences: Sequence[Sequence[str]]) -> np.ndarray:
    """(words, size): the mean of each word's pieces. `name` is a Hugging Face model or a folder."""
    encoder = _encoder(name)
    return np.concatenate([top[:, encoder.size // 2 :] for top in encoder.encode_all(sentences)])


@lru_cache(1)
def _encoder(name: str) -> Encoder:
    return in_bulk(Encoder(hub.any_encoder(name)))
