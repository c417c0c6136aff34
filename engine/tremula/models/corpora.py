"""The corpora that can be picked: demo sentences, folders of treebanks, and uploads."""

import hashlib
import io
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.base.limits import MAX_UPLOAD_BYTES, within_upload_limit
from tremula.models import download
from tremula.text import treebank
from tremula.text.treebank import Sentence

Split = Literal["train", "dev", "test"]

# Not hidden files: macOS leaves a ._ twin beside each file that it packs or copies.
_UD_FILE = re.compile(r"[^-_.].*-ud-(train|dev|test).*\.conllu(\.gz)?")
_RELEASE_FOLDER = re.compile(r"ud[-_ ]?(?:treebanks[-_ ])?[vr]?(\d\.\d+)", re.IGNORECASE)


class Language(NamedTuple):
    name: str  # "German"
    code: str  # "de"


@dataclass(frozen=True)
class Corpus:
    """Equal corpora hold the same text, so one can key a cache."""

    id: str  # "Danish-DDT", "Danish-DDT-2.16", "English-demo", or an upload's digest
    label: str
    language: str = ""  # "Danish"; empty if unknown
    code: str = ""  # "da"
    files: tuple[tuple[str, Path], ...] = ()  # each with its split; none until it is downloaded
    licence: str = ""
    model_labelled: bool = False
    upload: bytes | None = field(default=None, compare=False, repr=False)
    release: str = ""  # of Universal Dependencies, as in "2.16"; empty if it cannot be told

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
            items = treebank.stream(self.opened(), MAX_UPLOAD_BYTES)
            streams = [within_upload_limit(items, self.label)]
        for sentences in streams:
            yield from sentences

    def opened(self) -> io.BytesIO:
        """An upload as a file, under its own name."""
        file = io.BytesIO(self.upload or b"")
        file.name = self.label
        return file


def uploaded(name: str, content: bytes) -> Corpus:
    """A CoNLL-U file, perhaps gzipped, that stays in memory."""
    return Corpus(hashlib.sha256(content).hexdigest(), name, upload=content)


def available(folder: Path | None = None) -> dict[str, Corpus]:
    """Every corpus by its id: the demos, then what is on disk, then what could be downloaded.

    `folder` is laid out like a UD release, and defaults to $TREMULA_TREEBANKS.
    """
    if folder is None and os.environ.get("TREMULA_TREEBANKS"):
        folder = Path(os.environ["TREMULA_TREEBANKS"])
    own = in_folder(folder) if folder else []
    by_label = {corpus.label: corpus for corpus in own if corpus.release}
    corpora = {}
    for entry in download.catalogue().values():
        paths = [entry.folder / file.name for file in entry.files] if entry.downloaded else []
        corpus = _treebank(entry.treebank, entry.code, _splits(paths), entry.release)
        # What the folder has of the same release need not be downloaded.
        corpora[entry.id] = replace(by_label.get(corpus.label, corpus), id=entry.id)
    corpora |= {corpus.id: corpus for corpus in own}
    treebanks = sorted(corpora.values(), key=lambda c: (not c.present, c.label, c.id))
    return {corpus.id: corpus for corpus in [*demos(), *treebanks]}


def offered(corpora: dict[str, Corpus], wanted: str | None = None) -> dict[str, Corpus]:
    """Those of the `available` corpora that a list to choose from should show.

    None shows twice. A download of the papers' release is left out where the current release
    has the same treebank, unless its id is `wanted`.
    """
    superseded = {entry.treebank for entry in download.catalogue().values() if entry.current}
    by_label: dict[str, Corpus] = {}
    for corpus in corpora.values():
        if corpus.id == wanted:
            by_label[corpus.label] = corpus
        elif corpus.present or corpus.id not in superseded:
            by_label.setdefault(corpus.label, corpus)
    return {corpus.id: corpus for corpus in by_label.values()}


def find_language(name: str, folder: Path | None = None) -> Language:
    """The language with this English name or ISO code, in any case, among those `available`."""
    known: dict[str, Language] = {}
    for entry in download.catalogue().values():
        for key in (entry.language, entry.code):
            known.setdefault(key.casefold(), Language(entry.language, entry.code))
    if name.casefold() in known:  # Reading the folder takes far longer, and would not change it.
        return known[name.casefold()]
    for corpus in available(folder).values():
        if (key := corpus.language.casefold()) not in known:
            # Files that are named with another language's code must not get that one's model.
            code = key if corpus.code.casefold() in known else corpus.code
            known[key] = known[code.casefold()] = Language(corpus.language, code)
    key = " ".join(re.split(r"[-_\s]+", name.strip())).casefold()
    if key in known:
        return known[key]
    for language in known.values():
        if _standard(language.code) == _standard(name):
            return language
    close = get_close_matches(key, known, n=1, cutoff=0.8)
    usage = "Give a language's English name or its ISO code, such as German or de"
    advice = f"Did you mean {known[close[0]].name}?" if close else usage
    raise InputError(f"Tremula knows no language called “{name}”. {advice}")


def _standard(code: str) -> str:
    """One spelling for all the forms of a code: "de" for "deu", "ger" and "de-AT"."""
    import langcodes  # It is slow to import, and a usual name or code does not need it.

    try:
        return langcodes.Language.get(code.strip()).language or code
    except ValueError:
        return code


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
    """The treebanks at `folder/UD_*/*-ud-{train,dev,test}*.conllu[.gz]`, of whatever release."""
    named = _RELEASE_FOLDER.fullmatch(folder.absolute().name)
    corpora = []
    for directory in sorted(folder.glob("UD_*")):
        # A file unpacked beside its .gz counts once.
        paths = {path.name.removesuffix(".gz"): path for path in sorted(directory.glob("*-ud-*"))}
        if files := _splits(paths.values()):
            name, code = directory.name.removeprefix("UD_"), re.split("[-_.]", files[0][1].name)[0]
            release = named[1] if named else _release_by_hash(name, [path for _, path in files])
            corpora.append(_treebank(name, code, files, release))
    return corpora


def label(name: str, release: str) -> str:
    """A treebank as it is shown.

    >>> label("Danish-DDT", "2.16")
    'Danish · DDT 2.16'
    """
    language, _, source = name.replace("_", " ").partition("-")
    return " · ".join(filter(None, [language, f"{source} {release}".strip()]))


def _splits(paths: Iterable[Path]) -> tuple[tuple[str, Path], ...]:
    return tuple((match[1], path) for path in paths if (match := _UD_FILE.fullmatch(path.name)))


def _release_by_hash(name: str, paths: list[Path]) -> str:
    """The catalogued release that has exactly these files, if there is one."""
    for entry in _entries(name):
        hashes = {file.name: file.git_blob_sha1 for file in entry.files}
        # The paths are in the order dev, test, train, so a small file usually settles it.
        if hashes.keys() == {path.name for path in paths} and all(
            _hash(path, path.stat().st_size, path.stat().st_mtime_ns) == hashes[path.name]
            for path in paths
        ):
            return entry.release
    return ""


@cache
def _hash(path: Path, size: int, modified: int) -> str:
    """A file is read again only when it has changed."""
    return download.git_blob_sha1(path)


def _entries(name: str) -> list[download.Entry]:
    return [entry for entry in download.catalogue().values() if entry.treebank == name]


def _treebank(name: str, code: str, files: tuple[tuple[str, Path], ...], release: str) -> Corpus:
    language = name.replace("_", " ").partition("-")[0]
    licences = {entry.release: entry.licence for entry in _entries(name)}
    # Some licences changed between releases, so a treebank of another release gets each of them.
    licence = licences.get(release) or " or ".join(dict.fromkeys(licences.values()))
    return Corpus(name, label(name, release), language, code, files, licence, release=release)
