"""Training the shipped English models."""

from dataclasses import replace
from pathlib import Path

from tremula import tagger as tagging
from tremula.base.errors import InputError
from tremula.base.parallel import Progress
from tremula.experiments.protocols import sample
from tremula.models import training
from tremula.models.corpora import in_folder
from tremula.text.attributes import partly_bare

TREEBANK = "English-EWT"
_DEV_SENTENCES = 400


def rebuild(treebanks: Path, folder: Path, progress: Progress | None = None) -> None:
    """Train all three into `folder`. `treebanks` is a UD folder that holds the whole of EWT."""
    corpus = next((c for c in in_folder(treebanks) if c.id == TREEBANK), None)
    if corpus is None:
        raise InputError(f"The folder holds no UD_{TREEBANK}", str(treebanks))
    sentences, dev = corpus.read("train"), sample(corpus.read("dev"), _DEV_SENTENCES, seed=0)
    tagging.train(sentences).save(folder / "upos.npz")
    tagging.train(sentences, xpos=True).save(folder / "penn.npz")
    # Typed text has no FEATS, and treebanks have them.
    trained = training.train(
        partly_bare(sentences, 2), parser="mixed", dev=partly_bare(dev, 2), progress=progress
    )
    seen = replace(trained.training, languages=(corpus.language,), treebanks=(corpus.id,))
    replace(trained, training=seen).save(folder / "parser.npz")
