"""Text that a user types or uploads, in a language that may or may not have a model."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.files import read_lines
from tremula.base.limits import MAX_UPLOAD_BYTES, within_upload_limit
from tremula.base.notes import note, noted
from tremula.base.parallel import Progress
from tremula.models import corpora
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter
from tremula.text.treebank import UNIVERSAL_TAGS, Invalid, PlainText, Sentence

MAX_TEXT_BYTES = MAX_UPLOAD_BYTES // 10
"""As CoNLL-U, a text is up to ten times as large, and that must be within the upload limit."""

_PUNCTUATION = re.compile(r"""[.,;:!?…()\[\]"“”„«»¿¡。，！？、،؟]+""")
_CORRECTION = re.compile(rf"([0-9]{{1,9}}):({'|'.join(UNIVERSAL_TAGS)})")


def fully_tagged(text: str, language: str = "") -> list[Sentence] | None:
    """The sentences, if each word is typed as word/TAG. No model has any part in reading them.

    >>> fully_tagged("Hunde/NOUN gør/VERB.")[0].tags
    ('NOUN', 'VERB', 'PUNCT')
    >>> fully_tagged("Hunde gør/VERB.")
    """
    # What the fixed patterns have to say does not matter if a model is to read the text again.
    attempt = noted(lambda: split_by_patterns(text, language))
    if any("_" in _with_punctuation(sentence).tags for sentence in attempt.result):
        return None
    return list(map(_with_punctuation, attempt.get()))


def split_by_patterns(text: str, language: str = "") -> list[Sentence]:
    """The sentences as the fixed patterns split them, at spaces and punctuation."""
    if sentences := raw.read(text, Splitter.untrained(language)):
        return sentences
    raise InputError("The text has no words")


def split(text: str, model: Model) -> list[Sentence]:
    """The sentences as the model splits them, with only the tags that were typed."""
    return raw.read(text, model.text_splitter(), tags=model.typable_tags())


def read_corrections(written: str) -> dict[int, str]:
    """The tag for each word's number, from text such as "3:PRON,4:VERB", or a ValueError."""
    matches = [_CORRECTION.fullmatch(item) for item in written.split(",") if item]
    if not all(matches):
        raise ValueError(written)
    return {int(match[1]): match[2] for match in matches if match}


def write_corrections(tags: Mapping[int, str]) -> str:
    return ",".join(f"{number}:{tag}" for number, tag in sorted(tags.items()))


def corrected(sentences: Sequence[Sentence], index: int, tags: Mapping[int, str]) -> Sentence:
    """One sentence with its corrections. Words are numbered from 1 through the whole text."""
    sentence, first = sentences[index], 1 + sum(map(len, sentences[:index]))
    return treebank.with_tags(
        sentence, [tags.get(number, tag) for number, tag in enumerate(sentence.tags, first)]
    )


class Opening(NamedTuple):
    text: str
    is_plain: bool  # Whether the file is plain text, and not CoNLL-U.


def opening(upload: Corpus) -> Opening:
    """How an upload begins, which is enough to tell its kind and its script."""
    with suppress(InputError):  # Whoever reads it as CoNLL-U will report the fault.
        try:
            first = [item for item in islice(upload.items(), 20) if isinstance(item, Sentence)]
        except PlainText:
            lines = islice(read_lines(upload.opened(), MAX_UPLOAD_BYTES), 100)
            return Opening("\n".join(lines), is_plain=True)
        return Opening(" ".join(form for each in first for form in each.forms), is_plain=False)
    return Opening("", is_plain=False)


def tagged_corpus(upload: Corpus) -> Corpus | None:
    """A file with a sentence of word/TAG on each line as CoNLL-U. None if a word lacks its tag."""
    sentences = []
    for item in _stream(upload, Splitter.untrained(upload.language), lines=True):
        if isinstance(item, Invalid) or "_" in (sentence := _with_punctuation(item)).tags:
            return None
        sentences.append(sentence)
    return _as_corpus(upload, sentences)


def text_corpus(
    upload: Corpus,
    model: Model,
    *,
    lines: bool = False,
    tag: bool = True,
    name: str = "",
    progress: Progress | None = None,
) -> Corpus:
    """A file of plain text as CoNLL-U. With `lines`, each line is exactly one sentence.

    `name` is what a note calls the model, if it is not a shipped one.
    """
    sentences = []
    for item in _stream(upload, model.text_splitter(), lines):
        if isinstance(item, Invalid):
            note(f"Line {item.error.line} of the file was left out. {item.error.cause}.")
        else:
            sentences.append(item)
        if progress:
            progress(0, 0)
    if tag:
        for done, sentence in enumerate(sentences):
            sentences[done] = model.retagged(sentence)
            if progress:
                progress(done + 1, len(sentences))
    work = "split and tagged" if tag else "split into sentences and words"
    usual = "multilingual model" if model.parser.needs_encoder else f"model for {upload.language}"
    note(f"The file is plain text. It was {work} by the {name or usual}.")
    return _as_corpus(upload, sentences)


def _stream(upload: Corpus, splitter: Splitter, lines: bool) -> Iterator[Sentence | Invalid]:
    items = raw.stream(upload.opened(), splitter, lines=lines, max_bytes=MAX_TEXT_BYTES)
    return within_upload_limit(items, upload.label)


def _as_corpus(upload: Corpus, sentences: Iterable[Sentence]) -> Corpus:
    made = corpora.uploaded(upload.label, "".join(map(treebank.write, sentences)).encode())
    return replace(made, language=upload.language, code=upload.code)


def _with_punctuation(sentence: Sentence) -> Sentence:
    """People who tag every word still leave out the tag of the full stop."""
    tags = [
        "PUNCT" if tag == "_" and _PUNCTUATION.fullmatch(form) else tag
        for form, tag in zip(sentence.forms, sentence.tags, strict=True)
    ]
    return treebank.with_tags(sentence, tags)
