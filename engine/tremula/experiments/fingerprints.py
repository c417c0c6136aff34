"""Digests of what a result depends on, so that a stored one is used only if all of it is the same.

They go by content, never by a file's name or time.
"""

import hashlib
import uuid
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from weakref import WeakKeyDictionary

from tremula.base.files import Source, binary
from tremula.models.model import Model
from tremula.text.treebank import Sentence

_of_models: WeakKeyDictionary[Model, str] = WeakKeyDictionary()


def digest(parts: Iterable[object]) -> str:
    whole = hashlib.sha256()
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        whole.update(hashlib.sha256(content).digest())
    return whole.hexdigest()[:16]


@cache
def of_code() -> str:
    """The engine's source, which changes more often than its version does."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return digest([*map(version, ("numpy", "numba")), *map(Path.read_bytes, files)])


def of_files(files: Iterable[Source]) -> str:
    return digest(map(_of_file, files))


def of_sentences(sentences: Iterable[Sentence]) -> str:
    return digest(
        (s.id, s.forms, s.tags, s.feats, s.deprels, None if s.heads is None else s.heads.tolist())
        for s in sentences
    )


def of_model(model: Model) -> str:
    """One that cannot be stored gets a digest that no other object has."""
    if model not in _of_models:
        storable = model.parser.parses_new_sentences
        _of_models[model] = digest(_contents(model) if storable else [uuid.uuid4()])
    return _of_models[model]


def _of_file(source: Source) -> bytes:
    with binary(source) as file:
        return hashlib.file_digest(file, "sha256").digest()  # type: ignore[call-overload]


def _contents(model: Model) -> Iterator[object]:
    yield model, dict(model.profiles), model.calibration or model.parser.calibration
    for part in filter(None, (model.parser, model.labeller, model.tagger)):
        meta, arrays = part.stored()  # type: ignore[attr-defined]
        yield meta
        for name, array in arrays.items():
            yield from ((name, array.shape, array.dtype), array.tobytes())
