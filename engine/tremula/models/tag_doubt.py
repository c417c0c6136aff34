"""Carrying doubt about the tags into a list of trees."""

from dataclasses import replace

from tremula.base.limits import MAX_SEED
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.models.model import Model
from tremula.tagger import TagList
from tremula.text import treebank
from tremula.text.treebank import Sentence

_CYCLE = 12


def with_tag_doubt(model: Model, sentence: Sentence, sequences: TagList, method: Method) -> KList:
    """A perturbed list in which tree k is parsed with tag sequence k.

    Where that is the sentence's own sequence, the tree is the one in the ordinary list.
    """
    heads = model.klist(sentence, replace(method, k=len(sequences))).heads.copy()
    for k in range(len(sequences)):
        # A given tag that the tagger does not know stays as it is.
        pairs = zip(sentence.tags, sequences[k], strict=True)
        tags = tuple(new if old in sequences.tags else old for old, new in pairs)
        if tags != sentence.tags:
            # Reaching sample k of the same seed would cost k parses. The place in a short list
            # still goes round, since the mixed parser's members take turns.
            turn, place = divmod(k, _CYCLE)
            own = replace(method, k=place + 1, seed=(method.seed + 1 + turn) % (MAX_SEED + 1))
            heads[k] = model.klist(treebank.with_tags(sentence, tags), own)[place]
    return KList(heads)
