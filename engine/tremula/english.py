"""The models for plain English: two taggers and a lexicalised parser, trained on all of EWT."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from tremula import model, shipped
from tremula import tagger as tagging
from tremula.attributes import partly_bare
from tremula.corpora import in_folder
from tremula.errors import InputError
from tremula.model import Model
from tremula.parallel import Progress
from tremula.protocols import sample
from tremula.tagger import Tagger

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
    # Typed text has no FEATS, and treebanks have them.
    trained = model.train(
        partly_bare(sentences, 2), parser="mixed", dev=partly_bare(dev, 2), progress=progress
    )
    seen = replace(trained.training, languages=(corpus.language,), treebanks=(corpus.id,))
    replace(trained, training=seen).save(folder / "parser.npz")
