import copy
import pickle

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT
from tremula import InputError, Sentence
from tremula.text import treebank


@pytest.mark.parametrize("kind", [list, tuple, np.array, iter])
def test_a_sentence_from_words_is_what_its_file_would_give(kind):
    columns = (["#", "New York"], ["sym", "PROPN"], [2.0, 0.0], ["dep", "root"])
    sentence = Sentence.from_words(*map(kind, columns), id="x")
    for made in (sentence, treebank.from_conllu(treebank.write(sentence).strip().split("\n"))):
        assert (made.id, made.forms, made.tags) == ("x", ("#", "New York"), ("SYM", "PROPN"))
        assert (made.heads.tolist(), made.deprels) == ([2, 0], ("dep", "root"))
    assert Sentence.from_words(["a"]).heads is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Dogs bark"], "not as one string"),
        ([None], "not as NoneType"),
        ([{"a", "b"}], "not as set"),
        ([[]], "no words"),
        ([["a", ""]], "Item 2 of the words is empty"),
        ([["a", 1]], "not a string"),
        ([["a\tb"]], "tab or a line break"),
        ([["a"], ["X\n"]], "tab or a line break"),
        ([["a"] * 1001], "limit of 1,000 words"),
        ([["a", "b"], ["X"]], "2 words, but 1 tags"),
        ([["a", "b"], None, [0, 1.5]], "not a whole number"),
        ([["a", "b"], None, [0, float("nan")]], "not a whole number"),
        ([["a", "b"], None, [0, 10**400]], "word 2"),
        ([["a", "b"], None, [-1, 0]], "not a word's number"),
        ([["a", "b"], None, [2, 1]], "cycle"),
        ([["a", "b"], None, [0, 0]], "one root"),
    ],
)
def test_words_that_make_no_sentence(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Sentence.from_words(*arguments)


@pytest.mark.parametrize(
    "copied", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_sentence_survives_copying(copied):
    broken, sound = map(copied, tremula.read(ROOT / "tests" / "cases" / "cycle.conllu"))
    assert sound.heads.tolist() == [2, 3, 0, 3, 3]
    assert not sound.heads.flags.writeable
    with pytest.raises(InputError, match=r"cycle\.conllu, line 5: .*cycle"):
        broken.gold()


def test_tokens_are_what_stands_in_the_text():
    rows = [("1-2", "du", "SpaceAfter=No"), ("1", "de", "_"), ("2", "le", "_")]
    rows += [("2.1", "est", "_"), ("3", ".", "_")]
    sentence = treebank.from_conllu(
        "\t".join([i, form, *"_______", misc]) for i, form, misc in rows
    )
    assert treebank.tokens_of(sentence) == [("du", ("de", "le"), False), (".", (".",), True)]
