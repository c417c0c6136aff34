from xml.etree import ElementTree

from tests.const.conftest import PHRASES, tree_of
from tremula import const
from tremula.const import Span, Tree, TreeList
from tremula.const.explain import explain
from tremula.figures import phrase_steps
from tremula.figures.phrases import reading_svg, to_forest, tree_svg
from tremula.figures.spans import span_chart, span_table

LEFT = tree_of("(S (X (A a) (A b)) (A c))")
RIGHT = tree_of("(S (A a) (Y (A b) (A c)))")


def texts(svg, kind):
    groups = ElementTree.fromstring(svg).iterfind("{*}g")
    return [g.findall("{*}text")[-1] for g in groups if kind in g.get("class").split()]


def shown(svg, kind):
    return [text.text for text in texts(svg, kind)]


def test_a_tree_marks_wrong_phrases_and_their_marginals():
    svg = tree_svg(RIGHT, "#000000", gold=LEFT, support=[1, 0.6])
    assert shown(svg, "phrase") == ["S", "✕ Y 60%"]


def test_the_chart_and_table_show_rivals_and_missed_gold():
    trees = TreeList([LEFT, RIGHT, RIGHT, RIGHT])
    assert shown(span_chart(trees, "#000000"), "span") == ["Y 75%", "S", "X 25%"]
    assert shown(span_chart(TreeList([RIGHT]), "#000000", LEFT), "span") == ["✕ Y", "S", "★ X 0%"]
    assert span_table(trees, LEFT).to_numpy().tolist() == [
        ["S", 1, 3, "a b c", 1, True, True],
        ["X", 1, 2, "a b", 0.25, False, True],
        ["Y", 2, 3, "b c", 0.75, True, False],
    ]


def test_right_to_left_sentences_start_at_the_right():
    first, second = texts(tree_svg(tree_of("(S (A שלום) (A עולם))"), "#000000"), "leaf")
    assert float(first.get("x")) > float(second.get("x"))


def test_words_stay_text():
    words = ("<script>", '"&', r"\input", "$x$", "],[")
    tree = Tree(words, words, (Span("<b>", 0, 5),))
    for svg in (tree_svg(tree, "#000000"), span_chart(TreeList([tree]), "#000000")):
        assert shown(svg, "leaf") == list(words)
        assert "<b>" not in svg
    latex = to_forest(tree)
    assert r"\input" not in latex and "$x$" not in latex and "[{],[}" in latex


def test_each_step_draws_what_is_built_so_far():
    tree = PHRASES[1]
    steps = explain(const.shipped_model(), tree)
    pictures = [phrase_steps.partial_svg(tree, step) for step in steps]
    drawn = [shown(svg, "phrase") for svg in pictures]
    assert (steps[1].decision, drawn[:2]) == ("project NP", [[], ["NP"]])
    assert drawn[-1] == [span.label for span in tree.spans] and "dasharray" not in pictures[-1]
    assert len(set(pictures)) == len(steps)
    assert [shown(svg, "word") for svg in pictures[:3]] == [["Our"], ["Our"], ["ferry"]]
    assert phrase_steps.stack(tree, steps[2].after) == ["ROOT", "NP", "ferry/NN"]
    assert all("taken" in "".join(phrase_steps.decision_chart(s).data[0].text) for s in steps)


def test_a_reading_stresses_the_phrases_at_stake():
    low = tree_of("(S (NP (A a)) (VP (A b) (NP (A c) (PP (A d) (A e)))))")
    high = tree_of("(S (NP (A a)) (VP (A b) (NP (A c)) (PP (A d) (A e))))")
    pictures = [reading_svg(reading, "#123456") for reading in TreeList([low, high]).readings()]
    coloured = [
        [text.text for text in texts(svg, "phrase") if text.get("fill") == "#123456"]
        for svg in pictures
    ]
    assert coloured == [["NP", "PP"], ["VP", "PP"]]
    assert [svg.count('stroke-width="2.8"') for svg in pictures] == [2, 2]
