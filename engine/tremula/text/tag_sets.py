"""Tags in the UPOS column that belong to another tag set, such as Penn's."""

from collections.abc import Collection

from tremula.base.notes import note
from tremula.text.columns import XPOS
from tremula.text.sentence import UNIVERSAL_TAGS, Sentence, checked, error_at, xpos_of
from tremula.text.writer import with_tags

# spaCy tags a token of white space as SPACE. It is no word, and no tagger would tag it better.
_USUAL = frozenset((*UNIVERSAL_TAGS, "SPACE", "_"))


def foreign_tags(sentence: Sentence, known: Collection[str] = ()) -> list[int]:
    """The indices of the words whose tag is neither UPOS nor `known`."""
    return [i for i, tag in enumerate(sentence.tags) if tag not in _USUAL and tag not in known]


def check_tag_set(sentence: Sentence, known: Collection[str]) -> None:
    """`known` holds the tags that a model was trained on."""
    if words := foreign_tags(sentence, known):
        tag = f"{sentence.tags[words[0]]!r:.40}"
        cause = f"The tag {tag} is not a UPOS tag, and the model was not trained on it"
        if checked(sentence)[words[0]]:
            advice = "No tagger replaces it, as the word has Checked=Yes. Correct it in the file"
            raise error_at(sentence, f"{cause}. {advice}", words[0])
        cause += ". Is it of another tag set, such as Penn's? Tag the file again"
        hint = "Give `tremula parse` --tagger LANGUAGE or --tagger FILE"
        raise error_at(sentence, cause, words[0]).hinted(hint)


def without_foreign_tags(sentence: Sentence, known: Collection[str]) -> Sentence:
    """The sentence with _ for each such tag, ready for a tagger. An empty XPOS cell keeps it.

    A checked word's tag stays, whatever it is.
    """
    words = foreign_tags(sentence, known)
    if words:
        marks = checked(sentence)
        words = [word for word in words if not marks[word]]
    if not words:
        return sentence
    note(
        "Tags in the UPOS column that are not UPOS tags were replaced by the tagger's. "
        "The old ones are kept in XPOS, where that was empty."
    )
    tags, xpos = list(sentence.tags), list(xpos_of(sentence))
    for word in words:
        xpos[word] = tags[word] if xpos[word] == "_" else xpos[word]
        tags[word] = "_"
    return with_tags(with_tags(sentence, xpos, XPOS), tags)
