"""Giving a language a model of its own: trained on a treebank on disk, and kept for `lookup`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from tremula import tagger
from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.base.parallel import Progress
from tremula.models import corpora, download, lookup
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.models.training import train
from tremula.tagger import Tagger
from tremula.text.treebank import Invalid, Sentence

MOST_WORDS = 100_000
"""Training reads no more of a treebank than this, so that it ends within minutes."""

SHIPPED_RELEASE = "2.16"
"""The release of UD that the shipped languages' models were trained on."""

_DEV_WORDS = 5_000
_TAGGER_SENTENCES = 5_000


class Candidates(NamedTuple):
    on_disk: Corpus | None
    download: Corpus | None  # Only if it would give a better model than what is on disk.


def treebanks_for(corpus: Corpus, available: Mapping[str, Corpus]) -> Candidates:
    """What a model for this corpus's language could be trained on.

    A treebank with a training file comes first, then the corpus itself, and then the newest.
    """

    def rank(other: Corpus) -> tuple[bool, bool, list[int]]:
        release = [int(part) for part in other.release.split(".") if part]
        return _has_train(other), other.id == corpus.id, release

    offered = corpora.offered(dict(available), corpus.id).values()
    own = [c for c in offered if c.language == corpus.language and not c.model_labelled]
    here = max((c for c in own if c.present), key=rank, default=None)
    missing = max((c for c in own if not c.present), key=rank, default=None)
    if here and missing and (_has_train(here) or not _has_train(missing)):
        missing = None
    return Candidates(here, missing)


def train_and_keep(treebank: Corpus, progress: Progress | None = None) -> Model:
    """Train a splitter, tagger and parser on a treebank, and keep them as its language's model."""
    split = "train" if treebank.has("train") else treebank.shown_split
    sentences = list(_first_words(treebank.items(split), MOST_WORDS))
    if not sentences:
        raise InputError("No sentence has both tags and a tree to train on", treebank.label)
    has_dev = split == "train" and treebank.has("dev")
    dev = _first_words(treebank.items("dev"), _DEV_WORDS) if has_dev else ()
    path = lookup.trained_file(treebank.language)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"No model can be kept here: {error.strerror}", str(path.parent)) from None
    model = train(sentences, dev=dev, progress=progress)
    seen = treebank.label if split == "train" else f"{treebank.label} ({split} set)"
    training = replace(model.training, languages=(treebank.language,), treebanks=(seen,))
    replace(model, training=training).save(path)
    return lookup.model(language=treebank.language)


def train_tagger(corpus: Corpus, progress: Progress | None = None) -> Tagger:
    """A tagger alone, from the first tagged sentences of a corpus. It is not kept."""
    items = corpus.items("train" if corpus.has("train") else None)
    tagged = (item for item in items if isinstance(item, Sentence) and "_" not in item.tags)
    if sentences := list(islice(tagged, _TAGGER_SENTENCES)):
        return tagger.train(sentences, progress=progress)
    raise InputError("No sentence has UPOS tags, so no tagger can be trained", corpus.label)


def fingerprint(model: Model) -> str:
    """What tells a model from `train_and_keep` from another computer's. Empty for a shipped one."""
    training = model.training
    return "" if _is_shipped(model) else ", ".join([*training.treebanks, f"{training.words} words"])


def main_treebank(model: Model) -> str:
    """The label of the treebank that a language's own model follows. Empty if it names none."""
    name = next(iter(model.training.treebanks), "")
    return corpora.label(name, SHIPPED_RELEASE) if name and _is_shipped(model) else name


def may_have_seen(model: Model, corpus: Corpus) -> bool:
    """Whether a language's own model may have been trained on the sentences that are shown.

    Treebanks are split anew from one release to another, so only the test set of the model's main
    treebank, in the release that it was trained on, is sure to be unseen.
    """
    if corpus.model_labelled or corpus.upload is not None:
        return False
    held_out = corpus.has("train") and corpus.shown_split == "test"
    return not (held_out and corpus.label == main_treebank(model))


def _is_shipped(model: Model) -> bool:
    return not _demo_languages().isdisjoint(model.training.languages)


@cache
def _demo_languages() -> frozenset[str]:
    return frozenset(demo.language for demo in corpora.demos())


def _has_train(corpus: Corpus) -> bool:
    if corpus.present:
        return corpus.has("train")
    return any("-ud-train" in file.name for file in download.catalogue()[corpus.id].files)


def _first_words(items: Iterable[Sentence | Invalid], most: int) -> Iterator[Sentence]:
    """The first sentences that can be trained on, until they have `most` words."""
    for item in items:
        if isinstance(item, Invalid) or item.heads is None or "_" in item.tags:
            note("Sentences without tags or a sound tree were left out of training.")
            continue
        yield item
        most -= len(item)
        if most <= 0:
            return
