"""Retraining on what has been checked in a file."""

from collections.abc import Iterable
from contextlib import suppress

from tremula.base.errors import InputError
from tremula.base.limits import check_seed
from tremula.base.notes import note
from tremula.base.parallel import Progress
from tremula.models import lookup, shipped
from tremula.models.adapting import adapted
from tremula.models.model import Model
from tremula.text import treebank
from tremula.text.fixed import Fixed
from tremula.text.treebank import Invalid, Sentence


def retrain(
    items: Iterable[Sentence | Invalid],
    base: Model | None = None,
    *,
    language: str = "",
    seed: int = 0,
    progress: Progress | None = None,
) -> Model:
    """A model that has gone on from `base` to learn the words with `Checked=Yes`, and no others.

    With no `base` that can learn, it starts from the language's model, or the cross-lingual one.
    """
    seed = check_seed(seed)
    begun = [item for item in items if isinstance(item, Sentence) and any(treebank.checked(item))]
    if not begun:
        raise InputError("No word is checked yet, so there is nothing to learn from")
    model = base if base and base.parser.adapts else _shipped(language)

    def check(sentence: Sentence) -> None:
        model.check(sentence)
        (fixed := Fixed.checked(sentence)).check(sentence)
        if not fixed.heads:
            raise treebank.error_at(
                sentence, f"In sentence {sentence.id}, no checked word has a head"
            )

    screened = list(treebank.screened(begun, check))
    usable = [item for item in screened if isinstance(item, Sentence)]
    if errors := [item.error for item in screened if isinstance(item, Invalid)]:
        if not usable:
            raise errors[0]
        note(
            f"Retraining left out {len(errors):,} of the {len(begun):,} sentences with checked "
            f"words. The first: {errors[0].cause}."
        )
    return adapted(model, usable, seed, progress)


def _shipped(language: str) -> Model:
    with suppress(InputError):  # The language may have no model, or be unknown.
        if language and (own := lookup.model(language=language)):
            note(f"Retraining started from the {language} model.")
            return own
    note("Retraining started from the cross-lingual model, which reads tags and not words.")
    return shipped.cross_lingual(language)
