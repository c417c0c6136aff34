"""The sizes and format versions above which input is refused at once."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import TypeVar

from tremula.base.errors import InputError

Item = TypeVar("Item")

MAX_WORDS = 1_000
MAX_SENTENCE_LINES = 10_000
MAX_COLUMNS = 100
MAX_CONST_WORDS = 400
MAX_CONST_PHRASES = 4_000
MAX_TAGS = 100
MAX_RELATIONS = 1_000
MAX_LABEL_CHARACTERS = 500
MAX_TYPED_CHARACTERS = 20_000
MAX_VECTOR_SIZE = 4_096
MAX_K = 10_000
MAX_APP_K = 1_000
MAX_SHOWN = 50  # Sentences in one viewer.
MAX_SIGMA = 20.0
MAX_SCORE = 1e100
MAX_SEED = 2**32 - 1
MAX_UPLOAD_BYTES = 50_000_000
MAX_UPLOAD_SENTENCES = 200_000  # Each takes a kilobyte to hold, however short.
MAX_LINE_BYTES = 50_000_000
MAX_MODEL_BYTES = 500_000_000
MAX_HEADER_BYTES = 10_000_000
MAX_TEMPLATES = 1_000
MAX_TEMPLATE_CHARACTERS = 200
MAX_HEAD_WEIGHTS = 20_000_000
MAX_HEAD_ARC_SIZE = 256
MAX_SPEC_CHARACTERS = 100_000


def megabytes(size: int) -> str:
    return f"{size / 1e6:g} MB"


def within_upload_limit(sentences: Iterable[Item], name: str) -> Iterator[Item]:
    for count, sentence in enumerate(sentences, 1):
        if count > MAX_UPLOAD_SENTENCES:
            cause = f"The file is over the limit of {MAX_UPLOAD_SENTENCES:,} sentences"
            raise InputError(cause, name)
        yield sentence


def check_whole(name: str, value: int, low: int, high: int) -> int:
    """The value as a plain int: arithmetic on one of NumPy's would overflow."""
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value}")
    return int(value)


def check_k(k: int) -> int:
    return check_whole("K", k, 1, MAX_K)


def check_epochs(epochs: int) -> int:
    return check_whole("The number of epochs", epochs, 1, 1_000)


def check_seed(seed: int) -> int:
    return check_whole("The seed", seed, 0, MAX_SEED)


def check_templates(templates: Sequence[str]) -> Sequence[str]:
    """Those of a model file. Parsing takes time and memory in proportion to them."""
    if len(templates) > MAX_TEMPLATES or any(len(t) > MAX_TEMPLATE_CHARACTERS for t in templates):
        limit = f"{MAX_TEMPLATES:,} feature templates of {MAX_TEMPLATE_CHARACTERS} characters"
        raise InputError(f"The model is over the limit of {limit}")
    return templates


def check_version(kind: str, found: object, newest: int) -> None:
    """`kind` names what a file holds, such as "tagger"."""
    if not isinstance(found, int | float) or not found >= 1:
        raise InputError(f"The {kind}'s format version must be a number, such as {newest}")
    if found > newest:
        raise InputError(
            f"This {kind} has the newer format version {str(found)[:20]}; "
            f"this Tremula reads up to version {newest}. Upgrade Tremula"
        )
