"""Training on sentences in which only some words have a head, a relation or a tag."""

import numpy as np
import pytest
from scipy.special import softmax

import tremula
from tests.conftest import need_torch
from tests.release.own_parsers import Chain
from tests.trees import all_trees
from tremula import InputError, Sentence
from tremula.base.notes import collected
from tremula.models.model import PARSERS
from tremula.parsers.graph.likelihood import gradient
from tremula.tagger import training as tagging
from tremula.text import treebank
from tremula.text.treebank import DEPREL, FREE, HEAD, UPOS


def partly(sentence, blank, columns=(HEAD, DEPREL)):
    """The sentence as read from a file that has _ in these cells of the words that are `blank`."""
    rows = [line.split("\t") for line in treebank.write(sentence).strip().split("\n")]
    for row in rows:
        if row[0].isdecimal() and blank(int(row[0])):
            row[:] = ["_" if column in columns else cell for column, cell in enumerate(row)]
    return treebank.from_conllu(map("\t".join, rows))


def halves(sentences, columns=(HEAD, DEPREL)):
    """Each sentence twice, with its odd and then its even words annotated. None is whole."""
    return [
        partly(sentence, lambda word, odd=odd: word % 2 == odd, columns)
        for sentence in sentences
        for odd in (0, 1)
    ]


def share_right(found, wanted):
    return np.mean(np.concatenate(found) == np.concatenate(wanted))


@pytest.mark.parametrize("parser", ["shift-reduce", "graph", "mixed"])
def test_half_annotated_sentences_alone_teach_heads_relations_and_tags(demo, parser):
    data = demo[:8]
    with collected() as notes:
        model = tremula.train(halves(data, (UPOS, HEAD, DEPREL)), parser=parser)
    assert "missing in 16 of the 16 sentences" in notes[0] and "no UPOS" in notes[1]
    assert model.training.sentences == 16 and "_" not in model.training.tags
    assert share_right([model.parse(s) for s in data], [s.heads for s in data]) > 0.9
    assert share_right([model.label(s, s.heads) for s in data], [s.deprels for s in data]) > 0.9
    assert share_right([model.tagger.tag(s) for s in data], [s.tags for s in data]) > 0.9


def test_the_encoder_learns_only_from_the_cells_that_are_filled(demo, tiny_encoder):
    need_torch()
    from tremula.parsers.encoder import network

    sentence = partly(demo[0], lambda word: word > 2, (UPOS, HEAD))
    answers, whole = network._answers(sentence), network._answers(demo[0])
    assert (answers[:, :2] == whole[:, :2]).all()
    assert (answers[:, 2:].T == [network.NO_TAG, FREE, FREE]).all()
    with collected():
        model = tremula.train(halves(demo[:3]), parser="multilingual", epochs=1)
    assert model.training.sentences == 6 and np.isfinite(model.marginals(demo[0])).all()


@pytest.mark.parametrize("known", [[FREE, 3, FREE, FREE], [0, FREE, FREE, 2], [3, 4, FREE, FREE]])
def test_the_gradient_is_that_of_all_the_trees_with_the_known_heads(known):
    scores, trees = np.random.default_rng(0).normal(size=(5, 5)), all_trees(4)
    np.fill_diagonal(scores, -np.inf)
    totals = scores[trees, np.arange(1, 5)].sum(axis=1)
    holds = ((trees == known) | np.equal(known, FREE)).all(axis=1)
    weights = softmax(np.where(holds, totals, -np.inf)) - softmax(totals)
    expected = np.array([weights @ (trees == head) for head in range(5)])
    np.testing.assert_allclose(gradient(scores, np.array(known)), expected, atol=1e-9)


def test_crossing_arcs_in_a_partial_tree_do_not_stop_the_shift_reduce_parser():
    whole = Sentence.from_words(["a", "b", "c", "d", "e", "f"], ["X"] * 6, [3, 4, 0, 3, 6, 4])
    with collected():
        model = tremula.train([partly(whole, lambda word: word in (3, 4))], parser="shift-reduce")
    assert model.parse(whole)[4:].tolist() == [6, 4]


def test_a_parser_that_needs_whole_trees_gets_those_and_says_so(demo, monkeypatch):
    monkeypatch.setitem(PARSERS, "chain", Chain)
    with collected() as notes:
        model = tremula.train([*demo[:3], *halves(demo[3:4])], parser="chain", seed=3, epochs=2)
    assert model.training.sentences == 3 and "2 of the 5 sentences were left out" in notes[0]
    with pytest.raises(InputError, match="only from whole trees, and there are none"):
        tremula.train(halves(demo[:1]), parser="chain")


def test_what_cannot_be_part_of_a_tree_is_still_refused(demo):
    rows = (f"{i}\tw\t_\tX\t_\t_\t{head}\t_\t_\t_" for i, head in enumerate("_32", 1))
    with pytest.raises(InputError, match="words 2 and 3 head each other"):
        tremula.train([treebank.from_conllu(rows)])
    with pytest.raises(InputError, match="HEAD column is empty"):
        tremula.train([partly(demo[0], lambda word: True)])
    with pytest.raises(InputError, match="word 2 has no head"):
        tremula.train(demo[:1], dev=halves(demo[:1]))


def test_the_tagger_learns_from_half_tagged_sentences(demo):
    tagger = tagging.train(halves(demo, (UPOS,)))
    assert share_right([tagger.tag(s) for s in demo], [s.tags for s in demo]) > 0.95
    with pytest.raises(InputError, match="no tag to learn from"):
        tagging.train([Sentence.from_words(["Go"])])
