import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.const.conftest import TREES, tree_of
from tremula import InputError, const
from tremula.const import brackets

CLEAN = "(TOP (S (NP (NNS Dogs)) (VP (VBP bark))))"


def read(text):
    return const.read(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "( (S (NP (NNS Dogs)) (VP (VBP bark))) )",
        "((S(NP(NNS Dogs))(VP(VBP bark))))",
        "(S (NP (NNS Dogs)) (VP (VBP bark)))",
        "\ufeff\r\n(ROOT\r\n  (S\r\n\t(NP (NNS Dogs))\r\n\r\n(VP (VBP\r\nbark))))\r\n\r\n",
        "( (S-TPC=2 (NP-SBJ-1 (NNS Dogs)) (VP (VBP bark) (S (NP (-NONE- *T*-1))))))",
        f"*x* A banner (1995) *x*\n# a comment\n{CLEAN}\n# another",
        f"( {CLEAN} )",
    ],
)
def test_variations_give_the_clean_tree(text):
    assert [str(tree) for tree in read(text)] == [CLEAN]


def test_gzip_and_several_trees_on_a_line(tmp_path):
    path = tmp_path / "two.mrg.gz"
    path.write_bytes(gzip.compress(f"{CLEAN} {CLEAN}".encode()))
    assert list(map(str, const.read(path))) == [CLEAN] * 2


def test_odd_words_stay_whole():
    (tree,) = read("( (NP (CD 5\u00a0mm) (-LRB- [) (NN a\u2028b) (# #) (SYM *)))")
    assert tree.words == ("5\u00a0mm", "[", "a\u2028b", "#", "*")
    assert tree.tags[1] == "-LRB-"


def test_tagged_lines():
    first, second, third = read("(/-LRB- and/or/CC )/-RRB-\n\n#/# 1/2/CD\n# a note\n//SYM\n")
    assert (first.words, first.tags) == (("(", "and/or", ")"), ("-LRB-", "CC", "-RRB-"))
    assert str(first) == "(TOP (-LRB- -LRB-) (CC and/or) (-RRB- -RRB-))"
    assert (second.words, third.words) == (("#", "1/2"), ("/",))


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (f"{CLEAN}\n{CLEAN[:-1]}", 2, "lacks a “)”"),
        (f"{CLEAN}\n{CLEAN[:-1]}\n{CLEAN}\n{CLEAN})", 2, "another starts on line 3"),
        ("( (S (NN a))\n( (S (NN b)))", 1, "another starts on line 2"),
        (f"{CLEAN}\n\n{CLEAN})", 3, "closes nothing"),
        ("(S\n(NP (NN a (NN b)))", 1, "after “a” on line 2"),
        ("(S\n(NP the dog))", 2, "“dog” has no tag"),
        ("(S (NN a)\n(NP))", 2, "not a tag and a word"),
        (f"{CLEAN}\nstray", 2, "outside any tree"),
        ("( (S (-NONE- *)))", 1, "no words"),
        ("Dogs/NNS bark/VBP\nDogs bark", 2, "“Dogs” has no tag"),
        ("a/DT " * 401, 1, "limit of 400"),
        (f"(S {'(DT a)' * 401})", 1, "limit of 400"),
        ("(S " * 100_000, 1, "4,000 phrases"),
        ("\n \n", None, "no sentences"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_refused_with_its_line(text, line, cause):
    with pytest.raises(InputError) as caught:
        read(text)
    assert caught.value.line == line
    assert cause in caught.value.cause


def test_the_longest_and_deepest_tree_is_read():
    tree = tree_of("(S (VP (NP (DT a) " * 400 + ")))" * 400)
    assert len(tree) == 400
    assert tree_of(str(tree)) == tree


@given(TREES)
def test_what_is_written_reads_back(tree):
    assert tree_of(str(tree)) == tree


@given(st.lists(st.sampled_from(["(", ")", " ", "\n", "NP", "a", "/", "-NONE-", "TOP", "(DT a)"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        trees = list(brackets.from_lines("".join(pieces).split("\n")))
    except InputError:
        return
    assert all(0 <= start < end <= len(tree) for tree in trees for _, start, end in tree.spans)
