"""Choosing the shipped model that judges a file from outside: its language's, if that fits."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.models import lookup, shipped
from tremula.models.model import DEFAULT_PARSER, Model
from tremula.text import treebank
from tremula.text.treebank import Sentence

_SAMPLE = 40  # Sentences.
_ENOUGH = 200  # Words. Fewer tell neither the language nor what a model has seen.
_SAME_TAGS = 0.82  # A tagger gets more than this right in its own language, and less in a cousin.
_SAME_HEADS = 0.96  # A parser gets more than this right only in sentences that it trained on.


def for_file(
    sentences: Sequence[Sentence], language: str, parser: str = DEFAULT_PARSER
) -> tuple[Model, str]:
    """The model, and a description of it. The only trees in `sentences` are people's."""
    sample = sentences[:: 1 + len(sentences) // _SAMPLE]
    own = _named(language, parser) if language else _guessed(sample, parser)
    remark = ""
    if own:
        name = language or own.training.languages[0]
        if not _has_seen(own, sample):
            guess = "" if language else f", as the file seems to be in {name}"
            return own, f"the {name} model{guess}. It may have trained on public UD sentences."
        remark = f" The {name} model is left out: it seems to have seen these trees."
    model = shipped.cross_lingual(language, parser)
    caveat = (
        f"It never saw {language}."
        if language and language not in model.training.languages
        else "If the sentences come from a UD training set, it may have seen them."
    )
    return model, (
        f"the shipped {model.training.parser} parser, trained on {len(model.training.languages)} "
        f"languages without their words. {caveat}{remark}"
    )


def _named(language: str, parser: str) -> Model | None:
    try:
        return lookup.model(language=language, parser=parser)
    except InputError:  # The language has no model, or none with that parser.
        return None


def _guessed(sample: Sequence[Sentence], parser: str) -> Model | None:
    """Common words suggest a language, and its tagger has to confirm it."""
    words = [pair for sentence in sample for pair in _tagged_words(sentence)]
    if len(words) < _ENOUGH:
        return None
    common = _demo_words()
    model = _named(max(common, key=lambda code: sum(w in common[code] for w in words)), parser)
    if not (model and model.tagger):
        return None
    tags = [tag for sentence in sample for tag in model.tagger.tag(sentence)]
    same = [tag == given for tag, (_, given) in zip(tags, words, strict=True) if given != "PUNCT"]
    return model if sum(same) > _SAME_TAGS * len(same) else None


def _has_seen(model: Model, sample: Sequence[Sentence]) -> bool:
    trees = (s for s in sample if s.heads is not None and not treebank.foreign_tags(s))
    same = [each for s in trees for each in model.parse(s) == s.heads]
    return len(same) >= _ENOUGH and bool(np.mean(same) > _SAME_HEADS)


@cache
def _demo_words() -> dict[str, set[tuple[str, str]]]:
    return {
        path.stem: {
            pair for s in treebank.read(path) for pair in _tagged_words(s) if pair[1] != "PUNCT"
        }
        for path in sorted((DATA / "demo").glob("*.conllu"))
    }


def _tagged_words(sentence: Sentence) -> list[tuple[str, str]]:
    return list(zip(map(str.lower, sentence.forms), sentence.tags, strict=True))
