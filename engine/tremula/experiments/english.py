"""The whole of English-EWT, in its release 2.1, and the shipped tagger that is trained on it."""

from pathlib import Path

from tremula import tagger
from tremula.base.errors import InputError
from tremula.models.corpora import Corpus, in_folder

TREEBANK, RELEASE = "English-EWT", "2.1"


def whole_ewt(treebanks: Path) -> Corpus:
    """`treebanks` is a UD folder that holds the whole of EWT."""
    corpus = next((c for c in in_folder(treebanks) if c.id == TREEBANK), None)
    if corpus is None:
        raise InputError(f"The folder holds no UD_{TREEBANK}", str(treebanks))
    return corpus


def penn_tagger(treebanks: Path) -> tagger.Tagger:
    """It gives the constituency parser its Penn Treebank tags."""
    return tagger.train(whole_ewt(treebanks).read("train"), xpos=True)
