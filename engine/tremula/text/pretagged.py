"""A typed sentence: its words, the tags that were typed with them, and doubt about the others."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tremula.base.errors import InputError
from tremula.base.files import Source, name_of, read_lines
from tremula.base.limits import MAX_TYPED_CHARACTERS, MAX_WORDS
from tremula.text import treebank
from tremula.text.tokens import tokenise
from tremula.text.treebank import UNIVERSAL_TAGS, Invalid, Sentence

# Control characters, and what pasting brings along unseen. Joiners are left: Persian needs them.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_OPENED = re.compile(r"""([(\[{"“„‘«¿¡]+)(\w(?:.*[\w.])?)""")
_SLASHED = re.compile(r"""(.+)/([^/]{1,40}?)((?:['’]s)?[.,;:!?…)\]}"'”’»]*)""")


@dataclass(frozen=True)
class Typed:
    """`given` holds the tag typed with each word, or "_"."""

    forms: tuple[str, ...]
    given: tuple[str, ...]

    @property
    def needs_tagger(self) -> bool:
        return "_" in self.given

    def corrected(self, tags: Mapping[int, str]) -> "Typed":
        """With these tags given too, each by the number of its word, from 1."""
        return replace(self, given=tuple(tags.get(i, tag) for i, tag in enumerate(self.given, 1)))

    def sentence(self) -> Sentence:
        return treebank.from_words(self.forms, self.given, "typed")


def read(text: str, language: str = "English", tags: Sequence[str] = UNIVERSAL_TAGS) -> Typed:
    """One sentence, in which any word may be written as word/TAG with one of `tags`.

    >>> read("I saw her duck/VERB.").given
    ('_', '_', '_', 'VERB', '_')
    """
    if len(text) > MAX_TYPED_CHARACTERS:
        raise InputError(f"The sentence is over the limit of {MAX_TYPED_CHARACTERS:,} characters")
    chunks = unicodedata.normalize("NFC", _UNSEEN.sub("", text)).split()
    slashed = [_SLASHED.fullmatch(chunk) for chunk in chunks]
    spelled = {tag.upper(): tag for tag in tags} | {tag: tag for tag in tags}
    typed = [match[2] for match in slashed if match]
    # In a sentence that is tagged throughout, even "duck/verb" is meant as a tag.
    throughout = 1 < len(chunks) == len(typed) and any(
        tag.isupper() or tag.upper() in spelled for tag in typed
    )
    meant = throughout or any(tag in tags for tag in typed)
    words: list[tuple[str, str]] = []
    plain: list[str] = []
    for chunk, match in zip(chunks, slashed, strict=True):
        if not (match and meant and (throughout or match[2].isupper() or match[2] in tags)):
            plain.append(chunk)
            continue
        form, tag, after = match.groups()
        if tag.upper() not in spelled:
            raise InputError(f"In “{chunk}”, {tag} is not a tag. The tags are {' '.join(tags)}")
        if opened := _OPENED.fullmatch(form):
            before, form = opened.groups()
            plain.append(before)
        # The x keeps an abbreviation's full stop from being taken for the sentence's last.
        words += [(word, "_") for word in _split([*plain, "x"], language)[:-1]]
        words.append((form, spelled.get(tag) or spelled[tag.upper()]))
        plain = [after]
    words += [(word, "_") for word in _split(plain, language)]
    if not words:
        raise InputError("The sentence has no words")
    if len(words) > MAX_WORDS:
        raise InputError(f"The sentence is over the limit of {MAX_WORDS:,} words")
    return Typed(*zip(*words, strict=True))


def _split(chunks: Sequence[str], language: str) -> list[str]:
    return tokenise(" ".join(chunks), language, MAX_WORDS + 2)


def stream(
    source: Source, language: str, tags: Sequence[str], column: int = treebank.UPOS
) -> Iterator[Sentence | Invalid]:
    """Each line of a file as a sentence, with the tags that are typed in it in `column`."""
    lines = enumerate(read_lines(source), 1)
    written = ((number, line) for number, line in lines if _UNSEEN.sub("", line).strip())
    count = 0
    for count, (number, line) in enumerate(written, 1):
        try:
            words = read(line, language, tags)
            untagged = treebank.from_words(words.forms, ["_"] * len(words.forms), str(count))
            yield treebank.with_tags(untagged, words.given, column)
        except InputError as error:
            yield Invalid(InputError(error.cause, name_of(source), number), ())
    if not count:
        raise InputError("The file holds no sentences", name_of(source))
