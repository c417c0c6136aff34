"""One set of laws for lists of dependency trees, of tag sequences and of phrase structures."""

import pickle
from collections import Counter

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, STORED
from tremula import InputError, const
from tremula.lists.methods import Method
from tremula.models import english


@pytest.fixture(scope="module", params=["trees", "tags", "phrases"])
def maker(request, demo):
    """Something that samples, a sentence with a gold analysis, and the same one without."""
    if request.param == "phrases":
        tree = const.read(ROOT / "data" / "demo" / "en.mrg")[0]
        return const.shipped_model(), tree, list(zip(tree.words, tree.tags, strict=True))
    if request.param == "tags":
        return english.tagger(), demo[0], demo[0].forms
    bare = tremula.Sentence.from_words(demo[0].forms, demo[0].tags)
    return tremula.load(STORED / "mixed-v1.npz"), demo[0], bare


def key(member):
    return member if isinstance(member, const.Tree) else tuple(member)


def test_a_list_knows_what_made_it(maker):
    model, sentence, _ = maker
    listed = model.sample(sentence, 12, seed=np.uint32(2**32 - 1))
    assert listed.sentence is sentence
    assert len(listed.sources) == 12 and all(listed.sources)
    made = listed.method
    again = model.sample(sentence, made.k, noise=made.noise, sigma=made.sigma, seed=made.seed)
    assert made.sigma > 0 and list(map(key, again)) == list(map(key, listed))
    assert model.kbest(sentence, 3).method == Method("kbest", 3)


def test_the_gold_analysis_is_the_sentences_own(maker):
    model, sentence, bare = maker
    listed = model.sample(sentence, 12, sigma=2)
    scores = listed.accuracy()
    assert scores.max() > 50 and (scores == listed.accuracy(sentence)).all()
    assert key(listed.oracle()) == key(listed[scores.argmax()])
    assert listed.oracle_curve().tolist() == [scores[: k + 1].max() for k in range(12)]
    with pytest.raises(InputError, match="gold"):
        model.sample(bare, 2).accuracy()


def test_parts_of_a_list_forget_what_was_worked_out_for_the_whole(maker):
    model, sentence, _ = maker
    listed = model.sample(sentence, 12, sigma=2)
    assert listed.diversity()[0] == len(set(map(key, listed))) > 1
    short, made = listed.first(5), model.sample(sentence, 5, sigma=2)
    assert (short.method, short.sources) == (made.method, made.sources)
    assert short.diversity() == made.diversity() and key(short.mom()) == key(made.mom())
    one = listed.take([7])
    assert key(one.mom()) == key(listed[7]) and min(one.support(listed[7])) == 1
    members, counts = listed.distinct()
    expected = Counter(map(key, listed)).most_common()
    assert list(zip(map(key, members), counts, strict=True)) == expected
    assert (pickle.loads(pickle.dumps(listed)).accuracy() == listed.accuracy()).all()
