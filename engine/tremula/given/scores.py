"""Reading `np.savez(path, *matrices)`: a matrix of log-scores, [head, dependent], a sentence."""

import io
import zipfile
import zlib
from collections.abc import Iterable
from functools import partial
from tokenize import TokenError

import numpy as np

from tremula.errors import InputError
from tremula.files import Source, name_of
from tremula.given.entry import Entries, Item
from tremula.limits import MAX_SCORE, MAX_WORDS
from tremula.spanning import best_tree
from tremula.treebank import Sentence

_HOW = "np.savez(path, *matrices)"
_LARGEST_MEMBER = 8 * (MAX_WORDS + 1) ** 2 + 4096  # Of float64, with its header.


def entries(source: Source, items: Iterable[Item], max_bytes: int | None = None) -> Entries:
    """Matrices go with sentences in order or, if they were saved under names, by `sent_id`."""
    name = name_of(source)
    with _opened(source, max_bytes) as file:
        members = {member.filename.removesuffix(".npy"): member for member in file.infolist()}
        numbered = "arr_0" in members
        count = 0

        def matrix(index: int, sentence: Sentence) -> np.ndarray:
            key = f"arr_{index}" if numbered else sentence.id
            try:
                if key not in members:
                    raise InputError(f"is missing. Name it by its sent_id, or use {_HOW}")
                return _checked(_array(file, members[key]), len(sentence))
            except InputError as error:
                which = f" ({key})" if numbered and key in members else ""
                cause = f"The matrix{which} for sentence {sentence.id} {error.cause}"
                raise InputError(cause, name) from None

        remaining = iter(items)
        for count, item in enumerate(remaining, 1):
            if numbered and count > len(members):
                count += sum(1 for _ in remaining)
                break
            yield item, partial(matrix, count - 1)
        if len(members) > count or (numbered and len(members) < count):
            cause = f"The number of matrices is {len(members):,}, but of sentences {count:,}"
            raise InputError(cause, name)


def _opened(source: Source, max_bytes: int | None) -> zipfile.ZipFile:
    name = name_of(source)
    try:
        file = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        cause = f"This is not an .npz file, or it is cut short. Write it with {_HOW}"
        raise InputError(cause, name) from None
    except OSError as error:
        raise InputError(error.strerror or str(error), name) from None
    cause = ""
    members = file.infolist()
    # zipfile unpacks no more than a member claims to hold, but only for these two methods.
    plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not members or not all(
        member.filename.endswith(".npy") and member.compress_type in plain for member in members
    ):
        cause = f"The file does not hold NumPy arrays alone. Write it with {_HOW}"
    elif max_bytes is not None and sum(member.file_size for member in members) > max_bytes:
        cause = f"The scores are over the limit of {max_bytes / 1e6:g} MB unpacked"
    if cause:
        file.close()
        raise InputError(cause, name)
    return file


def _array(file: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    if member.file_size > _LARGEST_MEMBER:
        raise InputError(f"is larger than that of a sentence at the limit of {MAX_WORDS:,} words")
    try:
        with file.open(member) as stream:
            content = io.BytesIO(stream.read(_LARGEST_MEMBER))
        return np.lib.format.read_array(content, allow_pickle=False)
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ValueError, TypeError, SyntaxError, TokenError, OverflowError, MemoryError),
    ) as error:
        if "Object arrays" in str(error):
            raise InputError(f"is pickled, which is unsafe to read. Write it with {_HOW}") from None
        raise InputError("is damaged") from None


def _checked(array: np.ndarray, words: int) -> np.ndarray:
    size = words + 1
    if array.dtype.kind not in "fiu":
        raise InputError(f"holds {array.dtype.name} values, not real numbers")
    if array.shape != (size, size):
        hint = f". Write them with {_HOW}, with the star" if array.ndim == 3 else ""
        raise InputError(
            f"has the shape {array.shape}, but the root and the sentence's words need "
            f"{(size, size)}{hint}"
        )
    scores = np.array(array, np.float64, order="C")
    scores[:, 0] = -np.inf
    np.fill_diagonal(scores, -np.inf)
    if len(bad := np.argwhere(~(scores <= MAX_SCORE))):
        head, word = bad[0]
        raise InputError(
            f"has {scores[head, word]:g} at [{head}, {word}]. "
            f"A score must be a number up to {MAX_SCORE:g}, or -inf to bar the arc"
        )
    scores[scores < -MAX_SCORE] = -np.inf  # Masks such as np.finfo(float).min would overflow.
    try:
        best_tree(scores)
    except InputError:
        turned = not np.isfinite(scores[0]).any()
        hint = ". Rows are heads, and row 0 is the root: is it transposed?" if turned else ""
        raise InputError(f"bars so many arcs that no tree has a single root{hint}") from None
    return scores
