"""Uploads and models that are only in this tab, under the file names that the command gives."""

import io
import re
import zipfile
from collections.abc import Container
from dataclasses import replace
from itertools import count

from pages.parts.measuring import saving
from tremula.base.files import read_lines
from tremula.measure.systems import Held
from tremula.models.corpora import Corpus
from tremula.models.model import Model


def hold(held: dict[str, Corpus | Model], label: str, content: Corpus | Model) -> str:
    """Keep `content` under a name like `label`, which is returned."""
    if isinstance(content, Corpus):
        for name, other in held.items():
            if isinstance(other, Corpus) and other.id == content.id:
                return name
    name = _free(label, held)
    held[name] = replace(content, label=name) if isinstance(content, Corpus) else content
    return name


def zipped(held: Held) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in held.items():
            archive.writestr(name, _bytes(content))
    return file.getvalue()


def _free(label: str, taken: Container[str]) -> str:
    """A name that neither a shell nor a SPEC reads as more. Its suffix tells it from a model's."""
    stem, _, suffix = re.sub(r"[^\w.-]+", "_", label)[-60:].strip(".-").partition(".")
    numbers = (f"-{number}" * (number > 1) for number in count(1))
    names = (f"{stem or 'file'}{number}.{suffix or 'upload'}" for number in numbers)
    return next(name for name in names if name not in taken)


def _bytes(content: Corpus | Model) -> bytes:
    if isinstance(content, Model):
        return saving.model_file(content)
    if content.upload is not None:
        return content.upload
    parts = (path for split, path in content.files if split == content.shown_split)
    return "".join(f"{line}\n" for path in parts for line in (*read_lines(path), "")).encode()
