"""Where the trees of `parse` and `evaluate` come from: a model, given scores or given lists."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tremula.base.errors import InputError
from tremula.base.limits import MAX_K

if TYPE_CHECKING:
    from tremula.lists.methods import Method
    from tremula.models.model import Model
    from tremula.text.treebank import Invalid, Sentence

Items = Iterator["Sentence | Invalid"]

Scores = Annotated[
    Path | None,
    Option("--scores", help="Another parser's arc scores, in place of a model: an .npz file."),
]
Lists = Annotated[
    Path | None,
    Option("--lists", help="Another parser's trees, in place of a model, as --save-lists writes."),
]
Noise = Annotated[
    str | None,
    Option(
        "--noise",
        help="multiplicative or additive; on arc scores, also gumbel or gaussian.",
        show_default="multiplicative, or gumbel for --scores",
    ),
]
K = Annotated[
    int | None,
    Option("-k", help="The length of each list.", show_default="100, the chosen K, or all"),
]


def opened(
    items: Items, model: Path | None, scores: Path | None, lists: Path | None
) -> tuple["Model", Items]:
    """The model, and the items, which given scores or lists are paired with as they pass."""
    from tremula.models import lookup
    from tremula.models.given import GivenModel
    from tremula.parsers.given.parser import GivenLists, GivenScores

    if sum(path is not None for path in (model, scores, lists)) > 1:
        raise InputError("Give only one of -m, --scores and --lists")
    if source := scores or lists:
        given = GivenModel.empty(GivenScores if scores else GivenLists)
        return given, given.paired(source, items)
    return lookup.model(model), items


def method(
    model: "Model", kind: str, k: int | None, noise: str | None, sigma: float | None, seed: int
) -> "Method":
    """The method, with the model's own defaults for what was left out."""
    from tremula.lists.methods import Method
    from tremula.parsers.parser import NO_NOISE

    own = model.parser.noises[0]
    if own == NO_NOISE and (noise or sigma is not None):
        raise InputError("Given lists take no noise. Leave out --noise and --sigma")
    whole = MAX_K if own == NO_NOISE else model.k
    return Method(kind, whole if k is None else k, model.checked_noise(noise), sigma, seed)
