"""Carrying doubt about the tags into a list of trees."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tremula.base.limits import MAX_SEED
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.models.model import Model
from tremula.tagger import TagList
from tremula.tagger.taglist import Tags
from tremula.text import treebank
from tremula.text.fixed import Fixable
from tremula.text.treebank import Sentence


def with_tag_doubt(
    model: Model, sentence: Sentence, sequences: TagList, method: Method, *, fixed: Fixable = None
) -> KList:
    """A perturbed list in which tree k is parsed with tag sequence k, and keeps it in `tags`.

    Tree k comes from the same parser as in the ordinary list. Where its tags are the sentence's
    own, it is the very same tree.
    """
    trees = model.klist(sentence, replace(method, k=len(sequences)), fixed=fixed)
    sentence = trees.fixed.tagged(sentence)
    # A fixed tag stays as it is, and so does one that the tagger does not know.
    trees.tags = tuple(
        tuple(
            new if old in sequences.tags and word not in trees.fixed.tags else old
            for word, (old, new) in enumerate(zip(sentence.tags, sequences[k], strict=True), 1)
        )
        for k in range(len(trees))
    )
    places_with: dict[Tags, list[int]] = defaultdict(list)
    places_of: dict[str, list[int]] = defaultdict(list)
    for place, (tags, source) in enumerate(zip(trees.tags, trees.sources, strict=True)):
        places_with[tags].append(place)
        places_of[source].append(place)
    places_with.pop(sentence.tags, None)
    for tags, places in places_with.items():
        # Reaching sample k would cost k parses. So these tags get a short list on a seed of their
        # own, and each place takes the next tree in it that comes from the right parser.
        unused = {source: iter(found) for source, found in places_of.items()}
        picked = [next(unused[trees.sources[place]]) for place in places]
        seed = (method.seed + 1 + places[0]) & MAX_SEED
        short = replace(method, k=max(picked) + 1, seed=seed)
        own = model.klist(treebank.with_tags(sentence, tags), short, fixed=fixed)
        trees.heads[places] = own.heads[np.mod(picked, len(own))]  # Fixed arcs may shorten it.
    return trees
