"""What the browser sends about the work on a file. It is user input, and is checked as such."""

from typing import Any, NamedTuple

from tremula.review.decisions import Cells, Decided, Decisions

FORMATS = ("conllu", "svg", "tex")

Place = tuple[int, int]


class Request(NamedTuple):
    token: str
    decisions: Decisions
    unsaved: bool
    wanted: list[int]  # Sentences that the editor lacks.
    last: tuple[Place, Cells] | None  # The latest correction, and what the word had before it.
    touched: int | None  # The sentence of the latest decision.
    save: tuple[str, Place | None] | None
    arc: int | None


def read(sent: Any, key: str) -> Request | None:
    """None if it is about another file than `key`. A ValueError if it is not a request at all."""
    if not isinstance(sent, dict) or sent.get("key") != key:
        return None
    try:
        last, save = sent.get("last"), sent.get("save")
        if save and save["format"] not in FORMATS:
            raise ValueError("There is no such format")
        return Request(
            _text(sent["token"]),
            {int(number): _decided(words) for number, words in sent["decisions"].items()},
            bool(sent.get("unsaved")),
            list(map(_whole, sent.get("wanted", []))),
            (_place(last["place"]), _cells(last["old"])) if last else None,
            _whole(sent["touched"]) if sent.get("touched") else None,
            (save["format"], _place(save["place"]) if save["place"] else None) if save else None,
            _whole(sent["arc"]) if sent.get("arc") else None,
        )
    except (TypeError, LookupError, AttributeError) as error:
        raise ValueError("The request is malformed") from error


def _decided(words: Any) -> Decided:
    return {int(word): None if cells is None else _cells(cells) for word, cells in words.items()}


def _cells(value: Any) -> Cells:
    head, deprel, tag = value
    return Cells(_whole(head), _text(deprel), _text(tag))


def _place(value: Any) -> Place:
    number, word = map(_whole, value)
    return number, word


def _whole(value: object) -> int:
    if type(value) is not int:
        raise TypeError
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
