"""The choice of relations for a whole tree, against brute force with UD's validator as judge."""

import io
import itertools
from dataclasses import replace

import numpy as np
import pytest
from udtools import Validator
from udtools.incident import Error

from tremula.parsers.labeller.choice import best_valid, options_of
from tremula.parsers.labeller.relations import OUTER_SUBJECTS, RELATIONS
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

ALL = (*RELATIONS, *OUTER_SUBJECTS)
BEYOND_LABELS = {"leaf-punct", "punct-is-nonproj", "punct-causes-nonproj"}
VALIDATOR = Validator(level=3, output=None)


def sentence_of(tags, feats, heads, relations):
    lines = ["# sent_id = 1", "# text = " + " ".join("w" * len(tags))]
    for i, (tag, feat, head, name) in enumerate(zip(tags, feats, heads, relations, strict=True), 1):
        lines.append(f"{i}\tw\t_\t{tag}\t_\t{feat}\t{head}\t{name if head else 'root'}\t_\t_")
    return "\n".join(lines) + "\n\n"


def errors(*columns):
    state = VALIDATOR.validate_file_handle(io.StringIO(sentence_of(*columns)))
    return {e.testid for e in state.error_tracker if isinstance(e, Error)} - BEYOND_LABELS


def chosen(tags, feats, heads, names, scores):
    sentence = replace(Sentence.from_words(["w"] * len(tags), tags), feats=tuple(feats))
    return best_valid(scores.astype(np.int32), sentence, np.int32(heads), options_of(names))


def random_tree(random, n, tags, feats):
    order, heads = random.permutation(n), np.zeros(n, int)
    for i in range(1, n):
        heads[order[i]] = order[random.integers(max(0, i - 3), i)] + 1
    return random.choice(tags, n), random.choice(feats, n), heads


FEATS = ["_"] * 5 + ["Polarity=Neg", "Poss=Yes", "ExtPos=ADV", "Typo=Yes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "tags"),
    [
        ("nsubj csubj nsubj:outer obj", "NOUN VERB"),
        ("obl obj cop nsubj", "NOUN PRON AUX"),
        ("det nmod advmod amod", "DET PRON ADV PART"),
        ("fixed case cc conj", "ADP PROPN CCONJ PUNCT"),
        ("aux mark clf obl", "AUX SCONJ NOUN"),
    ],
)
def test_the_choice_is_the_best_that_the_validator_accepts(names, tags):
    names, random, corrected = ["dep", "punct", *names.split()], np.random.default_rng(0), 0
    for _ in range(25):
        tree = random_tree(random, random.integers(3, 6), tags.split(), FEATS)
        heads = tree[2]
        scores = random.integers(0, 9, (len(heads), len(names)))  # Small, so that there are ties.
        scores[:, :2] -= 4
        scores[heads == 0] = 0
        ours = chosen(*tree, names, scores)
        total = scores[np.arange(len(heads)), ours].sum()
        assert not errors(*tree, [names[i] for i in ours])
        for other in itertools.product(*(range(len(names) if head else 1) for head in heads)):
            if scores[np.arange(len(heads)), other].sum() > total:
                assert errors(*tree, [names[i] for i in other])
        corrected += total < scores.max(axis=1).sum()
    assert corrected >= 5


def test_every_tag_may_have_just_the_relations_that_the_validator_allows():
    for tag, name in itertools.product(UNIVERSAL_TAGS, ALL):
        tree = ["VERB", tag], ["Typo=Yes", "_"], [0, 1]
        ours = chosen(*tree, ALL, np.array([[other == name for other in ALL]] * 2))
        assert (ALL[ours[1]] == name) == (not errors(*tree, [name] * 2)), (tag, name)


@pytest.mark.slow
def test_every_relation_may_have_just_the_dependents_that_the_validator_allows():
    tags = {"aux": "AUX", "cop": "AUX", "nummod": "NUM", "case": "ADP", "mark": "SCONJ"}
    tags |= {"cc": "CCONJ", "advmod": "DET", "det": "DET", "expl": "DET", "punct": "PUNCT"}
    names = [name for name in ALL if name != "goeswith"]
    for upper, lower in itertools.product(names, names):
        tree = ["VERB", tags.get(upper, "NOUN"), tags.get(lower, "NOUN")], "___", [0, 1, 2]
        wanted = [upper, upper, lower]
        ours = chosen(*tree, ALL, np.array(wanted)[:, None] == np.array(ALL))
        assert ([ALL[i] for i in ours] == wanted) == (not errors(*tree, wanted)), (upper, lower)


def test_long_trees_come_out_valid_whatever_the_scores():
    random = np.random.default_rng(1)
    for n in [*[25] * 60, 300]:
        tree = random_tree(random, n, [*UNIVERSAL_TAGS, "X", "X"], FEATS)
        ours = chosen(*tree, ALL, random.integers(-4000, 4000, (n, len(ALL))))
        assert not errors(*tree, [ALL[i] for i in ours])
