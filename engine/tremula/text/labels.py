"""The length of the tags, relations and phrase labels that a model learns, and later writes."""

from collections.abc import Iterable, Sequence

from tremula.base.errors import InputError
from tremula.base.limits import MAX_LABEL_CHARACTERS
from tremula.text.sentence import Sentence, error_at


def check_labels(kind: str, labels: Iterable[str]) -> None:
    """Those of a model. `kind` is a word such as "tag"."""
    for label in labels:
        if len(label) > MAX_LABEL_CHARACTERS:
            limit = f"the limit of {MAX_LABEL_CHARACTERS} characters"
            raise InputError(f"The {kind} that starts with {label[:20]!r} is over {limit}")


def check_learnable(kind: str, sentence: Sentence, labels: Sequence[str]) -> None:
    """Those of a training sentence's words. The error names the line."""
    longest = max(labels, key=len)
    try:
        check_labels(kind, [longest])
    except InputError as error:
        raise error_at(sentence, error.cause, labels.index(longest)) from None
