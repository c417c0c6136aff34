"""Writing what was tagged as CoNLL-U."""

from collections.abc import Sequence

from tremula.base.parallel import Progress, ordered_map
from tremula.tagger.model import Tagger
from tremula.tagger.taglist import TagList
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence


def annotated(tagger: Tagger, sentence: Sentence, sequences: TagList) -> str:
    """The sentence with the list's vote in the tagger's column, and `TagProb` in MISC."""
    tagged = treebank.with_tags(sentence, sequences.vote(), tagger.column)
    # A single sequence says nothing about doubt.
    shares = [f"{p:.2f}" if len(sequences) > 1 else None for p in sequences.support().tolist()]
    return treebank.write(tagged, misc={"TagProb": shares})


def filled(tagger: Tagger, items: Sequence[Sentence | Invalid], progress: Progress) -> str:
    """The file with a UPOS tag for each word that lacks one. What is unreadable stays as it is."""

    def text(item: Sentence | Invalid) -> str:
        item = treebank.with_columns(item, [treebank.UPOS])
        if isinstance(item, Invalid):
            return item.unchanged()
        return treebank.write(tagger.fill(item))

    return "".join(ordered_map(text, items, 1, progress))
