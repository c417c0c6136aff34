"""Whole trees for partly annotated sentences, for a learner that reads the tree around a word."""

from dataclasses import replace

from tremula.lists.constraints import Constraints
from tremula.lists.klist import arc_counts
from tremula.lists.spanning import best_tree
from tremula.parsers.parser import Parser
from tremula.text.treebank import FREE, Sentence, known_heads


def completed(parser: Parser, sentence: Sentence) -> Sentence:
    """The sentence with the parser's heads where it has none. Those words get no relation."""
    if sentence.heads is not None:
        return sentence
    known, votes = known_heads(sentence), arc_counts(parser.parse(sentence)[None])
    heads = best_tree(Constraints.of_heads(known).masked(votes))
    pairs = zip(known, sentence.deprels, strict=True)
    deprels = tuple("_" if head == FREE else deprel for head, deprel in pairs)
    return replace(sentence, heads=heads, deprels=deprels)
