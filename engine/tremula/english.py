"""The models for plain English: two taggers and a lexicalised parser, trained on all of EWT."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tremula import model, shipped
from tremula import tagger as tagging
from tremula.corpora import in_folder
from tremula.errors import InputError
from tremula.model import Model
from tremula.parallel import Progress
from tremula.protocols import sample
from tremula.tagger import Tagger
from tremula.treebank import Sentence

FOLDER = shipped.MODELS / "english"
TREEBANK = "English-EWT"
_DEV_SENTENCES = 400


@cache
def tagger() -> Tagger:
    return tagging.load(FOLDER / "upos.npz")


@cache
def penn_tagger() -> Tagger:
    """Gives Penn Treebank tags, which the constituency parser reads."""
    return tagging.load(FOLDER / "penn.npz")


@cache
def parser() -> Model:
    return model.load(FOLDER / "parser.npz")


def rebuild(treebanks: Path, folder: Path, progress: Progress | None = None) -> None:
    """Train all three into `folder`. `treebanks` is a UD folder that holds the whole of EWT."""
    corpus = next((c for c in in_folder(treebanks) if c.id == TREEBANK), None)
    if corpus is None:
        raise InputError(f"The folder holds no UD_{TREEBANK}", str(treebanks))
    sentences, dev = corpus.read("train"), sample(corpus.read("dev"), _DEV_SENTENCES, seed=0)
    tagging.train(sentences).save(folder / "upos.npz")
    tagging.train(sentences, xpos=True).save(folder / "penn.npz")
    trained = model.train(
        _half_bare(sentences), parser="mixed", dev=_half_bare(dev), progress=progress
    )
    seen = replace(trained.training, languages=(corpus.language,), treebanks=(corpus.id,))
    replace(trained, training=seen).save(folder / "parser.npz")


def _half_bare(sentences: Sequence[Sentence]) -> list[Sentence]:
    """Every other sentence loses its FEATS: typed text has none, and treebanks have them."""
    return [replace(s, feats=("_",) * len(s)) if i % 2 else s for i, s in enumerate(sentences)]
