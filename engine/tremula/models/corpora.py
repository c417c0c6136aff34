"""The corpora that can be picked: demo sentences, folders of treebanks, and uploads."""

import hashlib
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.base.limits import MAX_UPLOAD_BYTES, within_upload_limit
from tremula.models import download
from tremula.text import treebank
from tremula.text.treebank import Sentence

Split = Literal["train", "dev", "test"]

# Not hidden files: macOS leaves a ._ twin beside each file that it packs or copies.
_UD_FILE = re.compile(r"([^-_.]+).*-ud-(train|dev|test).*\.conllu(\.gz)?")


@dataclass(frozen=True)
class Corpus:
    """Equal corpora hold the same text, so one can key a cache."""

    id: str  # "Danish-DDT", "English-demo", or an upload's digest
    label: str
    language: str = ""  # "Danish"; empty if unknown
    code: str = ""  # "da"
    files: tuple[tuple[str, Path], ...] = ()  # each with its split; none until it is downloaded
    licence: str = ""
    model_labelled: bool = False
    upload: bytes | None = field(default=None, compare=False, repr=False)

    @property
    def present(self) -> bool:
        return bool(self.files) or self.upload is not None

    def has(self, split: Split) -> bool:
        """An upload is a test set and nothing more."""
        return split == "test" if self.upload is not None else split in dict(self.files)

    @property
    def shown_split(self) -> Split:
        """The split to look at: the one least likely to have been trained on."""
        return "test" if self.has("test") else "dev" if self.has("dev") else "train"

    def read(self, split: Split | None = None) -> list[Sentence]:
        return list(self.stream(split))

    def stream(self, split: Split | None = None) -> Iterator[Sentence]:
        """The sentences of a split, by default `shown_split`."""
        return treebank.strictly(self.items(split))

    def items(self, split: Split | None = None) -> Iterator[Sentence | treebank.Invalid]:
        """As `stream`, but going on after a sentence that cannot be read."""
        split = split or self.shown_split
        if not self.has(split):
            raise InputError(f"{self.label} has no {split} file")
        if self.upload is None:
            streams = [treebank.stream(path) for kind, path in self.files if kind == split]
        else:
            file = io.BytesIO(self.upload)
            file.name = self.label
            streams = [within_upload_limit(treebank.stream(file, MAX_UPLOAD_BYTES), self.label)]
        for sentences in streams:
            yield from sentences


def uploaded(name: str, content: bytes) -> Corpus:
    """A CoNLL-U file, perhaps gzipped, that stays in memory."""
    return Corpus(hashlib.sha256(content).hexdigest(), name, upload=content)


def available(folder: Path | None = None) -> dict[str, Corpus]:
    """Every corpus by its id: the demos, then what is on disk, then what could be downloaded.

    `folder` is laid out like a UD release, and defaults to $TREMULA_TREEBANKS.
    """
    if folder is None and os.environ.get("TREMULA_TREEBANKS"):
        folder = Path(os.environ["TREMULA_TREEBANKS"])
    downloaded = [
        corpus for corpus in in_folder(download.cache_folder()) if download.complete(corpus.id)
    ]
    corpora = {
        corpus.id: corpus for corpus in [*downloaded, *(in_folder(folder) if folder else [])]
    }
    for name, entry in download.catalogue().items():
        corpora.setdefault(name, _treebank(name, entry.code, ()))
    treebanks = sorted(corpora.values(), key=lambda corpus: (not corpus.present, corpus.label))
    return {corpus.id: corpus for corpus in [*demos(), *treebanks]}


def demos() -> list[Corpus]:
    """The sentences written for this project, English first."""
    names = {entry.code: entry.language for entry in download.catalogue().values()}
    corpora = [
        Corpus(
            f"{names[path.stem]}-demo",
            f"{names[path.stem]} · demo",
            names[path.stem],
            path.stem,
            (("test", path),),
            model_labelled=True,
        )
        for path in (DATA / "demo").glob("*.conllu")
    ]
    return sorted(corpora, key=lambda corpus: (corpus.code != "en", corpus.label))


def in_folder(folder: Path) -> list[Corpus]:
    """The treebanks at `folder/UD_*/*-ud-{train,dev,test}*.conllu[.gz]`."""
    corpora = []
    for directory in sorted(folder.glob("UD_*")):
        # A file unpacked beside its .gz counts once.
        paths = {path.name.removesuffix(".gz"): path for path in sorted(directory.glob("*-ud-*"))}
        found = [(m, path) for path in paths.values() if (m := _UD_FILE.fullmatch(path.name))]
        if found:
            files = tuple((match[2], path) for match, path in found)
            corpora.append(_treebank(directory.name.removeprefix("UD_"), found[0][0][1], files))
    return corpora


def _treebank(name: str, code: str, files: tuple[tuple[str, Path], ...]) -> Corpus:
    language, _, source = name.replace("_", " ").partition("-")
    entry = download.catalogue().get(name)
    label = f"{language} · {source}" if source else language
    return Corpus(name, label, language, code, files, entry.licence if entry else "")
