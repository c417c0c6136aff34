"""A typed sentence: its words, the tags that were typed with them, and doubt about the others."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from tremula import treebank
from tremula.errors import InputError
from tremula.files import Source, name_of, read_lines
from tremula.klist import KList
from tremula.limits import MAX_SEED, MAX_TYPED_CHARACTERS, MAX_WORDS
from tremula.methods import Method
from tremula.model import Model
from tremula.tagger import Tagger, TagList
from tremula.tagger.taglist import Tags
from tremula.tokens import tokenise
from tremula.treebank import UNIVERSAL_TAGS, Invalid, Sentence

# Control characters, and what pasting brings along unseen. Joiners are left: Persian needs them.
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_OPENED = re.compile(r"""([(\[{"“„‘«¿¡]+)(\w(?:.*[\w.])?)""")
_SLASHED = re.compile(r"""(.+)/([^/]{1,40}?)((?:['’]s)?[.,;:!?…)\]}"'”’»]*)""")
_CYCLE = 12


@dataclass(frozen=True)
class Typed:
    """`given` holds the tag typed with each word, or "_"."""

    forms: tuple[str, ...]
    given: Tags

    @property
    def needs_tagger(self) -> bool:
        return "_" in self.given

    def corrected(self, tags: Mapping[int, str]) -> "Typed":
        """With these tags given too, each by the number of its word, from 1."""
        return replace(self, given=tuple(tags.get(i, tag) for i, tag in enumerate(self.given, 1)))

    def sentence(self, tagger: Tagger | None = None) -> Sentence:
        """The sentence to parse. The tagger chooses the tags that fit best with the given ones."""
        sentence = treebank.from_words(self.forms, self.given, "typed")
        return tagger.fill(sentence) if tagger else sentence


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


def with_tag_doubt(model: Model, sentence: Sentence, sequences: TagList, method: Method) -> KList:
    """A perturbed list in which tree k is parsed with tag sequence k.

    Where that is the sentence's own sequence, the tree is the one in the ordinary list.
    """
    heads = replace(method, k=len(sequences)).klist(model, sentence).heads.copy()
    for k in range(len(sequences)):
        # A given tag that the tagger does not know stays as it is.
        pairs = zip(sentence.tags, sequences[k], strict=True)
        tags = tuple(new if old in sequences.tags else old for old, new in pairs)
        if tags != sentence.tags:
            # Reaching sample k of the same seed would cost k parses. The place in a short list
            # still goes round, since the mixed parser's members take turns.
            turn, place = divmod(k, _CYCLE)
            own = replace(method, k=place + 1, seed=(method.seed + 1 + turn) % (MAX_SEED + 1))
            heads[k] = own.klist(model, treebank.with_tags(sentence, tags))[place]
    return KList(heads)
