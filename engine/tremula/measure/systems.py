"""A system to compare: where its trees come from and how its lists are made, and its SPEC."""

import csv
import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from tremula.base.errors import InputError
from tremula.base.files import FilePath, Source, check_unicode
from tremula.base.limits import MAX_K, MAX_SPEC_CHARACTERS, MAX_UPLOAD_BYTES
from tremula.lists.methods import KBEST, ONE_BEST, PERTURB, Method
from tremula.models import fits, given, lookup
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.parsers.given.entry import Item
from tremula.parsers.parser import NO_NOISE
from tremula.text import treebank
from tremula.text.treebank import Sentence

GOLD, PREDICTED = TAGS = ("gold", "predicted")
IN_MEMORY = "<in memory>"
"""What a SPEC says for a `Model`, which has no file that a command could name."""

Held = Mapping[str, Corpus | Model]
"""Uploads and models that are only in memory, each under the file name that a SPEC gives for it."""

_EXAMPLE = "name=A,model=english,method=kbest"
_NUMBERS = {"k": (int, "a whole number"), "sigma": (float, "a number")}
_SOURCES = ("model", "scores", "lists", "conllu")
_PATHS = (*_SOURCES, "fit")


class Ready(NamedTuple):
    """A system on one corpus: the arguments of `evaluate`, with the method settled."""

    model: Model
    sentences: list[Sentence]
    method: Method


@dataclass(frozen=True)
class System:
    """The fields are the keys of a SPEC. What is left out is as in `tremula evaluate`.

    >>> System("A", model="english", method="kbest").spec
    'name=A,model=english,method=kbest'
    """

    name: str
    _: KW_ONLY
    model: Model | FilePath | None = None
    language: str | None = None
    parser: str | None = None
    tags: str | None = None
    scores: FilePath | None = None
    layout: str | None = None
    fit: FilePath | None = None
    lists: FilePath | Sequence[FilePath] | None = None
    conllu: FilePath | Sequence[FilePath] | None = None
    method: str | None = None
    k: int | None = None
    noise: str | None = None
    sigma: float | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip()):
            raise InputError(f"A system needs a name, as in {_EXAMPLE}")
        for key in ("lists", "conllu"):
            files = getattr(self, key)
            if files is not None:
                files = files if isinstance(files, list | tuple) else [files]
                if not files:  # As from a pattern that matched none. A model must not stand in.
                    raise InputError(f"The {key} of “{self.name}” is an empty list of files")
                object.__setattr__(self, key, tuple(files))
        sources = [key for key in _SOURCES if getattr(self, key) is not None]
        if len(sources) > 1:
            raise InputError(f"Give only one of {' and '.join(sources)} for “{self.name}”")
        named = [*self._given, *[self.model] * (not isinstance(self.model, Model | None))]
        if not all(isinstance(file, str | os.PathLike) and file != "-" for file in named):
            raise InputError(f"The files of “{self.name}” must be given by their paths")
        if self.tags not in (None, *TAGS):
            raise InputError(f"tags must be {' or '.join(TAGS)}, not {self.tags!r}")
        method = self._method(1)
        idle = {
            "layout": self.scores is None,
            "fit": self.scores is None,
            "parser": self._given or isinstance(self.model, Model),
            "language": self._given,
            "tags": self._given,
            "noise": method.kind != PERTURB,
            "sigma": method.kind != PERTURB,
            "k": method.kind == ONE_BEST and method.k > 1,
        }
        for key in filter(idle.get, idle):
            if getattr(self, key) is not None:
                raise InputError(f"{key} would have no effect on “{self.name}”. Leave it out")

    @classmethod
    def parse(cls, spec: str) -> Self:
        """A SPEC is one line of CSV, so a part that holds a comma goes in double quotes."""
        if len(spec) > MAX_SPEC_CHARACTERS:
            raise InputError(f"A system is over the limit of {MAX_SPEC_CHARACTERS:,} characters")
        check_unicode(spec, f"The system {spec!r}")
        if "\0" in spec:
            raise InputError(f"The system {spec!r} has a NUL character")
        keys = [field.name for field in fields(cls)]
        values: dict[str, Any] = {}
        try:
            parts = next(csv.reader([spec], skipinitialspace=True, strict=True))
        except csv.Error:
            raise InputError(f"The system {spec!r} has a stray quote or line break") from None
        for part in parts:
            key, _, value = (piece.strip() for piece in part.partition("="))
            if not value:
                raise InputError(f"{part!r} is not KEY=VALUE. A system is like {_EXAMPLE}")
            if key not in keys:
                raise InputError(f"A system has no key {key!r}. It takes {', '.join(keys)}")
            if key in ("lists", "conllu"):
                values.setdefault(key, []).append(os.path.expanduser(value))  # noqa: PTH111
            elif key in values:
                raise InputError(f"The system {spec!r} gives {key} twice")
            else:
                values[key] = _value(key, value)
        return cls(values.pop("name", spec), **values)

    @property
    def spec(self) -> str:
        """What `parse` and `--system` take to make this system again."""
        parts = []
        for key in (field.name for field in fields(self)):
            value = getattr(self, key)
            for item in value if key in ("lists", "conllu") and value else [value]:
                if item is not None:
                    parts.append(f"{key}={IN_MEMORY if isinstance(item, Model) else item}")
        line = io.StringIO()
        csv.writer(line).writerow(parts)
        return line.getvalue().removesuffix("\r\n")

    @property
    def files(self) -> list[FilePath]:
        """The paths that it reads. A model's may be only a name."""
        return self._given if isinstance(self.model, Model | None) else [self.model]

    @property
    def source(self) -> Self:
        """Equal for systems that differ only in their names and in how their lists are made."""
        return replace(self, name="source", method=None, k=None, noise=None, sigma=None)

    def on(self, corpus: str) -> Self:
        """With {corpus} and {language} filled in. The language of en_ewt-ud-test is en."""
        known = {"{corpus}": corpus, "{language}": re.split("[_.-]", Path(corpus).name)[0]}
        fill = partial(re.sub, "{corpus}|{language}", lambda key: known[key[0]])
        return self._rewritten((*_PATHS, "language"), fill)

    def absolute(self) -> Self:
        """For a worker, whose working folder is another."""
        return self.with_paths(lambda p: str(Path(p).absolute()) if Path(p).is_file() else p)

    def with_paths(self, change: Callable[[str], str]) -> Self:
        return self._rewritten(_PATHS, change)

    def _rewritten(self, keys: Sequence[str], change: Callable[[str], str]) -> Self:
        def changed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(str(value)) if isinstance(value, str | os.PathLike) else value

        return replace(self, **{key: changed(getattr(self, key)) for key in keys})

    def ready(self, model: Model, gold: Sequence[Sentence]) -> Ready:
        """With the model that `read` gave. It refuses whatever would fail later."""
        if fixed := model.parser.noises == (NO_NOISE,):
            if self.method not in (None, PERTURB, ONE_BEST):
                lack = "K-best list" if self.method == KBEST else "distribution to draw from"
                raise InputError(f"Given trees have no {lack}. Leave out the method")
            if self.noise or self.sigma is not None:
                raise InputError("Given trees take no noise. Leave out noise and sigma")
        method = model.settled(self._method(MAX_K if fixed else model.k))
        if self.tags == PREDICTED:
            sentences = [model.retagged(_bare(sentence)) for sentence in gold]
        else:
            sentences = list(map(model.tagged, gold))
        for sentence in sentences:
            model.check(sentence)
        model.klist(min(sentences, key=len), method)
        return Ready(model, sentences, method)

    def read(self, items: Sequence[Item], held: Held, skip_invalid: bool) -> Model:
        """Its model, for a whole corpus. With `skip_invalid`, faults are left for `screened`."""
        on_disk = [Path(path) for path in self.files if path not in held]
        for path in on_disk:
            if path.exists() and not (path.is_file() or path.is_dir()):
                raise InputError("This is read more than once, so it cannot be a pipe", str(path))
        files = [self.opened(path, held) for path in self._given]
        limit = None if on_disk else MAX_UPLOAD_BYTES
        if self.scores is not None:
            scored = given.read_scores(
                files[0], items, layout=self.layout, max_bytes=limit, skip_invalid=skip_invalid
            )
            return scored if self.fit is None else fits.with_fit(scored, files[1])
        if files:
            return given.read_lists(files, items, max_bytes=limit, skip_invalid=skip_invalid)
        model, language = self.model, self.language or ""
        if isinstance(model, str) and isinstance(trained := held.get(model), Model):
            model = trained
        if not isinstance(model, Model):
            model = lookup.model(model and self.opened(model, held), language, self.parser)
            if self.parser not in (None, model.training.parser):
                raise InputError(f"The model's parser is {model.training.parser}. Leave out parser")
        model = lookup.equipped(model, language)
        if self.tags == PREDICTED and not model.tagger:
            raise InputError("The model has no tagger to predict tags with. Name its language")
        return model

    def screened(self, model: Model, items: Sequence[Item]) -> list[Item]:
        """The items, with those that it cannot parse turned invalid."""
        hidden = self.tags == PREDICTED
        return list(treebank.screened(items, lambda s: model.check(_bare(s) if hidden else s)))

    @staticmethod
    def opened(path: FilePath, held: Held) -> Source:
        upload = held.get(os.fspath(path))
        return upload.opened() if isinstance(upload, Corpus) else path

    def _method(self, k: int) -> Method:
        k = k if self.k is None else self.k
        return Method(self.method or PERTURB, k, self.noise, self.sigma)

    @property
    def _given(self) -> list[Any]:
        trees: Any = self.lists or self.conllu or ()
        return list(trees) if self.scores is None else [self.scores, *filter(None, [self.fit])]


def _value(key: str, text: str) -> object:
    if key in _PATHS:
        if text == IN_MEMORY:
            raise InputError(f"Save the model, and give its file in place of {IN_MEMORY}")
        return os.path.expanduser(text)  # noqa: PTH111  A shell leaves ~ alone after a comma.
    kind, wanted = _NUMBERS.get(key, (str, ""))
    try:
        return kind(text)
    except ValueError:
        raise InputError(f"{key} must be {wanted}, not {text!r}") from None


def _bare(sentence: Sentence) -> Sentence:
    """Only the words are left for a parser to see."""
    blank = ("_",) * len(sentence)
    untagged = treebank.with_tags(sentence, blank)
    return replace(treebank.with_tags(untagged, blank, treebank.FEATS), feats=blank)
