import io

import numpy as np
import pandas as pd
import pytest

import tremula
from tests.conftest import STORED
from tremula.figures.arcs import marginal_diagram
from tremula.figures.svg import to_svg
from tremula.text import treebank
from tremula.viewer.data import look_of
from tremula.viewer.files import FORMATS, saved

WHOLE = {"list": 0, "relations": False, "members": None, "tree": None, "isSample": False}


@pytest.fixture(scope="module")
def lists(demo):
    model = tremula.load(STORED / "mixed-v1.npz")
    return [model.sample(demo[0], 30, sigma=4), model.kbest(demo[0], 30)]


def text(suffix, lists, **visible):
    return saved(suffix, lists, WHOLE | visible, "gold").text


def heads(conllu):
    return tremula.read(io.BytesIO(conllu.encode()))[0].heads.tolist()


def picture(trees, tree):
    sentence, colour = trees.sentence, look_of(trees).colour
    facts = sentence.forms, sentence.tags, trees.marginals, tree, colour
    return to_svg(marginal_diagram(*facts, gold=sentence.heads))


def test_every_format_gives_a_file_of_its_kind(lists):
    for suffix in FORMATS:
        file = saved(suffix, lists, WHOLE, "gold")
        assert file.name.endswith(f".{suffix}") and ("keeper" in file.text) == (suffix != "csv")


def test_the_tree_is_the_one_above_the_words(lists):
    assert heads(text("conllu", lists)) == lists[0].mom().tolist()
    assert "HeadProb" in text("conllu", lists)
    sample = text("conllu", lists, list=1, tree=4, isSample=True)
    assert heads(sample) == lists[1][4].tolist() and "HeadProb" not in sample


def test_the_picture_is_narrowed_and_shaken_as_on_the_screen(lists):
    trees = lists[0]
    distinct, counts = trees.distinct()
    part = distinct.take(np.repeat([1, 2], counts[1:3]))
    assert text("svg", lists, members=[2, 1], tree=2) == picture(part, distinct[2])
    calm = trees.maker.sample(trees.sentence, 30, sigma=0)
    assert text("svg", lists, sigma=0) == picture(calm, calm.mom())
    short = lists[1].first(3)
    assert text("svg", lists, list=1, k=3) == picture(short, short.mom())
    assert "nsubj" in text("svg", lists, relations=True) and "nsubj" not in text("svg", lists)


@pytest.mark.filterwarnings("ignore:Where fixed arcs cross")
def test_files_say_which_arcs_were_fixed(lists):
    model, sentence = lists[0].maker, lists[0].sentence
    held = [model.sample(sentence, 10, fixed={1: 4})]
    for visible in ({}, {"sigma": 0.1}, {"tree": 0, "isSample": True}):
        svg, tex, conllu = (text(suffix, held, **visible) for suffix in ("svg", "tex", "conllu"))
        assert svg.count('class="core"') == tex.count("double distance") == 1
        assert "fixed</text>" in svg and "fixed};" in tex
        assert heads(conllu)[0] == 4 and "# fixed_arcs = 1:4\n" in conllu
    assert set(pd.read_csv(io.StringIO(text("csv", held)))["Fixed arcs"]) == {"1:4"}
    assert not any("ixed" in text(suffix, lists) for suffix in ("svg", "tex", "conllu", "csv"))


def test_a_root_is_named_once(lists):
    held = [lists[0].maker.sample(lists[0].sentence, 5, fixed={3: 0})]
    for visible in ({"relations": True}, {"tree": 0, "isSample": True}):
        assert ">root fixed<" in text("svg", held, **visible)


@pytest.mark.filterwarnings("ignore:Checked=Yes is left off")
@pytest.mark.filterwarnings("ignore:Where fixed arcs cross")
def test_a_supposed_arc_is_not_saved_as_checked(lists):
    model, plain = lists[0].maker, lists[0].sentence
    marks = {treebank.CHECKED: ["Yes"] * len(plain)}
    sentence = treebank.with_tree(plain, plain.heads, plain.deprels, marks)
    held = [model.sample(sentence, 5, fixed={1: 4})]
    for visible in ({}, {"tree": 0, "isSample": True}):
        [written] = tremula.read(io.BytesIO(text("conllu", held, **visible).encode()))
        assert not treebank.checked(written)[0] and any(treebank.checked(written))


def test_the_table_numbers_trees_as_the_viewer_does(lists):
    distinct, counts = lists[0].distinct()
    table = pd.read_csv(io.StringIO(text("csv", lists, members=[2, 0], tree=2)))
    assert table["Tree"].tolist() == [1, 3] and table["Count"].tolist() == counts[[0, 2]].tolist()
    assert table["Heads"][1] == " ".join(map(str, distinct[2]))
