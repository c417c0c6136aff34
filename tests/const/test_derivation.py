import pytest
from hypothesis import given

from tests.const.conftest import TREES, tree_of
from tremula import const
from tremula.const.derivation import KINDS, build, derive, frequent_chains


def spelled(text, chains=()):
    decisions = derive(tree_of(text), chains)
    return " ".join("-".join(label) or KINDS[kind] for kind, label in decisions)


def test_the_order_is_left_corner():
    assert (
        spelled("(S (NP (NNP Ann)) (VP (VBZ sings) (RB well)))")
        == "predict NP S predict VP predict attach attach attach"
    )


def test_adjunction_becomes_modify():
    assert (
        spelled("(NP (NP (NP (NN a)) (PP (IN b))) (PP (IN c)))")
        == "predict NP predict PP modify predict PP modify attach"
    )


def test_a_frequent_chain_becomes_one_label():
    text = "(SBAR (IN for) (S (VP (VB go))))"
    assert frequent_chains([tree_of(text)] * 2, 3) == set()
    chains = frequent_chains([tree_of(text)] * 3, 3)
    assert spelled(text, chains) == "predict SBAR predict S-VP attach attach"


@given(TREES)
def test_any_tree_survives_the_round_trip(tree):
    for chains in ((), {("S", "VP"), ("NP", "NP"), ("S", "VP", "VP")}):
        assert build(tree, derive(tree, chains)) == tree


@pytest.mark.parametrize(
    ("name", "sentences", "words"), [("craft", 30_830, 793_651), ("gum", 13_263, 233_926)]
)
def test_every_real_tree_survives_the_round_trip(treebanks, name, sentences, words):
    files = (treebanks / "const" / name).glob("*.mrg.gz")
    trees = [tree for file in files for tree in const.read(file)]
    assert (len(trees), sum(map(len, trees))) == (sentences, words)
    chains = frequent_chains(trees, 200)
    assert ("S", "VP") in chains
    assert all(build(tree, derive(tree, chains)) == tree for tree in trees)
