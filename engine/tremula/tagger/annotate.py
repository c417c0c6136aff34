"""Writing what was tagged as CoNLL-U."""

from collections.abc import Sequence

from tremula.base.notes import note
from tremula.base.parallel import Progress, ordered_map
from tremula.tagger.model import Tagger
from tremula.tagger.taglist import TagList, Tags
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence
from tremula.text.writer import unless_checked


def checked_tags(tagger: Tagger, sentence: Sentence) -> Tags:
    """The checked words' tags in the tagger's column, and _ for the other words."""
    pairs = zip(treebank.tags_in(sentence, tagger.column), treebank.checked(sentence), strict=True)
    return tuple(tag if mark else "_" for tag, mark in pairs)


def annotated(tagger: Tagger, sentence: Sentence, sequences: TagList) -> str:
    """The sentence with the list's vote in the tagger's column, and `TagProb` in MISC.

    Checked words stay as they are.
    """
    pairs = zip(checked_tags(tagger, sentence), sequences.vote(), strict=True)
    tags = [voted if tag == "_" else tag for tag, voted in pairs]
    if ("_", True) in zip(sentence.tags, treebank.checked(sentence), strict=True):
        note("Some words with Checked=Yes lack UPOS, so nothing held their tags.")
    tagged = treebank.with_tags(sentence, tags, tagger.column)
    # A single sequence says nothing about doubt.
    shares = [f"{p:.2f}" if len(sequences) > 1 else None for p in sequences.support().tolist()]
    return treebank.write(tagged, misc=unless_checked(sentence, {"TagProb": shares}))


def filled(tagger: Tagger, items: Sequence[Sentence | Invalid], progress: Progress) -> str:
    """The file with a UPOS tag for each word that lacks one. What is unreadable stays as it is."""

    def text(item: Sentence | Invalid) -> str:
        item = treebank.with_columns(item, [treebank.UPOS])
        if isinstance(item, Invalid):
            return item.unchanged()
        return treebank.write(tagger.fill(item))

    return "".join(ordered_map(text, items, 1, progress))
