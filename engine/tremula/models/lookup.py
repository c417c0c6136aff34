"""Turning a name, a language or a path into a model or a tagger, for the API, commands and pages.

A name is a language's English name or ISO code, or `ALL`, `CROSS` or `MULTILINGUAL`. A file of
the same name comes first, so that no new name ever hides a user's model.
"""

import os
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from tremula import tagger as taggers
from tremula.base import archive
from tremula.base.errors import InputError
from tremula.base.files import Source
from tremula.base.folders import cache_root
from tremula.base.notes import note
from tremula.models import model as models
from tremula.models import multilingual, shipped
from tremula.models.corpora import Language, find_language
from tremula.models.model import DEFAULT_PARSER, Model
from tremula.parsers.encoder import hub, reader
from tremula.tagger import Tagger
from tremula.tagger.head_tagger import HeadTagger
from tremula.text.splitter import Splitter

ALL = "all"
"""The delexicalised model that was trained on all the languages of the cross-lingual experiment."""

CROSS = "cross"
"""The delexicalised model that never saw the language."""

MULTILINGUAL = "multilingual"
"""The pretrained encoder, in one list with the best linear parsers for the language."""

OTHER = "other"
"""For `MULTILINGUAL`, any language that has no name here."""

_MEMBERS = {"graph": "graph", "shift-reduce": "forward"}  # A mixed model's, by their kind.


def load(source: Source, language: str = "", *, download: bool = False) -> Model:
    """The model in a file, that of a language such as "english" or "de", or "multilingual".

    The last is best with the `language` named, which also lends its tagger and splitter to a model
    that has none. `download` allows fetching the encoder.
    """
    if source is None:
        raise InputError("Give a model's file, or a language")
    with hub.when_missing() if download else nullcontext():
        return equipped(model(source, language or ""), language)


def model(name: Source | None = None, language: str = "", parser: str | None = None) -> Model:
    """The model called `name`, or else the language's own, or else `ALL`.

    `parser` asks for that kind of parser, where a model comes in several.
    """
    if name is None:
        name = find_language(language).code if language else ALL
    elif not _is_name(name):
        return models.load(name)
    if str(name).lower() == ALL:
        return shipped.all_languages(parser or DEFAULT_PARSER)
    if str(name).lower() == MULTILINGUAL:
        hub.encoder()  # If it is missing, say so now, and not for each sentence.
        note(describe_multilingual(language, parser or MULTILINGUAL))
        return _multilingual(*_partner(language), parser or MULTILINGUAL)
    if str(name).lower() == CROSS:
        if not language:
            raise InputError("The cross-lingual model depends on the language, so name that too")
        return shipped.cross_lingual(find_language(language).name, parser or DEFAULT_PARSER)
    path = _own_file(_language_called(str(name)))
    return _loaded(path, path.stat().st_mtime_ns, parser)


def tagger(name: Source | None = None, language: str = "") -> Tagger:
    """The tagger in a tagger's or a model's file, or that of a language."""
    if name is not None and _is_tagger_file(name):
        return taggers.load(name)
    found = model(name, language)
    _note_other_language(found, language)
    if found.tagger:
        return found.tagger
    raise InputError("This model has no tagger. Name a language, or a tagger's file", str(name))


def equipped(found: Model, language: str = "", tagger_name: Source | None = None) -> Model:
    """The model with the named tagger, and the language's tagger or splitter if it lacks one."""
    _note_other_language(found, language)
    if tagger_name is not None:
        found = replace(
            found, tagger=tagger(tagger_name, language if tagger_name == MULTILINGUAL else "")
        )
    if (found.tagger and found.splitter) or not (language and has_model(language)):
        return found
    own = model(language=language)
    return replace(
        found, tagger=found.tagger or own.tagger, splitter=found.splitter or own.splitter
    )


def splitter(name: Source | None = None, language: str = "") -> Splitter:
    """The splitter that goes with `tagger(name, language)`: its model's, or else the language's.

    Where neither has one, it is the fixed patterns, and a note says so.
    """
    if name is not None and not _is_tagger_file(name):
        return model(name, language).text_splitter()
    with suppress(InputError):  # A tagger's file may be for a language that has no model.
        return model(language=language).text_splitter()
    note("The language has no trained splitter, so the text was split at spaces and punctuation.")
    return Splitter.untrained(language)


def has_model(language: str) -> bool:
    """Whether the language has a model of its own, shipped or trained on this computer."""
    return any(path.is_file() for path in _places(find_language(language)))


def parsers() -> list[str]:
    """The kinds of parser that a named model comes in, the default first."""
    return shipped.parsers()


def trained_file(language: str) -> Path:
    """Where a language's model is kept once it has been trained on this computer."""
    return _places(find_language(language))[-1]


def describe_multilingual(language: str, parser: str) -> str:
    """Which members and settings the multilingual model has for a language. It needs no encoder."""
    linear, name = _partner(language)
    known = multilingual.settings(reader.SHIPPED)
    return known.description(name, not linear.training.delex, parser)


def multilingual_languages() -> tuple[str, ...]:
    """Those whose trees the shipped head has seen."""
    return multilingual.settings(reader.SHIPPED).training.languages


def _partner(language: str) -> tuple[Model, str]:
    """The linear model that goes with the encoder, and the language's name."""
    if language.lower() in ("", OTHER):
        return shipped.all_languages(), language.lower()
    try:
        name = find_language(language).name
    except InputError as error:
        raise InputError(f"{error.cause} (Give “{OTHER}” for one with no treebank.)") from None
    if has_model(name) and (own := model(language=name)).training.parser == DEFAULT_PARSER:
        return own, name
    return shipped.all_languages(), name


@lru_cache(10)
def _multilingual(linear: Model, language: str, parser: str) -> Model:
    if parser in (MULTILINGUAL, "encoder"):
        return multilingual.shipped(linear, language, alone=parser != MULTILINGUAL)
    if parser not in (DEFAULT_PARSER, *_MEMBERS):
        raise InputError(f"The multilingual model has no {parser} parser")
    whole = _multilingual(linear, language, MULTILINGUAL)
    alone = linear.member(_MEMBERS[parser], parser) if parser in _MEMBERS else linear
    return replace(alone, tagger=whole.tagger, splitter=whole.splitter)


def _is_name(source: Source) -> bool:
    """A name has no folder and no suffix, and no file has it."""
    if not isinstance(source, str | os.PathLike):
        return False
    text = os.fspath(source)
    return Path(text).stem == text != "-" and (Path(text).is_dir() or not Path(text).exists())


def _note_other_language(found: Model, language: str) -> None:
    seen = found.training.languages
    # The multilingual model has said what it has seen, in a note of its own.
    if language and seen and not found.training.delex and not isinstance(found.tagger, HeadTagger):
        name = find_language(language).name
        if name not in seen:
            note(f"The model was trained on {', '.join(seen)}, not on {name}.")


def _is_tagger_file(source: Source) -> bool:
    return not _is_name(source) and archive.kind_of(source) != models.KIND


def _language_called(name: str) -> Language:
    try:
        return find_language(name)
    except InputError as error:
        raise InputError(f"No such file, and {error.cause}", name) from None


def _places(language: Language) -> list[Path]:
    file = f"{language.code}.npz"
    return [shipped.LANGUAGES / file, cache_root() / "models" / file]


def _own_file(language: Language) -> Path:
    for path in _places(language):
        if path.is_file():
            return path
    raise InputError(
        f"There is no model for {language.name} yet. Choose one of its treebanks in the app, "
        "which can download it and train a model that is kept for next time"
    ).hinted(
        "Or make one with `tremula train`, and give it with -m. "
        f"A file that has UPOS tags needs none: give -m {CROSS}"
    )


@lru_cache(24)  # A language takes two places or more, and a class may use all nine.
def _loaded(path: Path, modified: int, parser: str | None) -> Model:
    """`modified` is in the key, so that a model that was trained again is read again."""
    if parser is None:
        return models.load(path)
    whole = _loaded(path, modified, None)
    if parser == whole.training.parser:
        return whole
    if _MEMBERS.get(parser) not in whole.parser.members:
        raise InputError(f"This language's model has no {parser} parser")
    return whole.member(_MEMBERS[parser], parser)
