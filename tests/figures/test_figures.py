import csv
import io
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from tremula.figures.arcs import marginal_diagram, percent, tree_diagram
from tremula.figures.csv import safe_csv
from tremula.figures.geometry import insets, storeys
from tremula.figures.heatmap import arc_table, marginal_heatmap
from tremula.figures.layout import WORD_SIZE, lay_out
from tremula.figures.matrix import matrix_diagram
from tremula.figures.palette import COLOURS, WRONG
from tremula.figures.svg import to_svg
from tremula.figures.text import figure, text_width
from tremula.lists.klist import KList

AWKWARD = ["<script>", "=1+1", "$x$", "**a**", r"\input", "a&b_%#^~{", '"\x07', "%{x}"]
FORMS, TAGS = ["I", "saw", "her", "duck"], ["PRON", "VERB", "PRON", "NOUN"]
TREES = KList([[2, 0, 4, 2]] * 3 + [[2, 0, 2, 3]])
GOLD = np.array([2, 0, 2, 2])


@st.composite
def trees(draw, longest=25):
    order = draw(st.permutations(range(1, draw(st.integers(1, longest)) + 1)))
    heads = [0] * len(order)
    for i, word in enumerate(order[1:], 1):
        heads[word - 1] = order[draw(st.integers(0, i - 1))]
    return heads


def plain_tree(heads, form="word"):
    return tree_diagram([form] * len(heads), ["X"] * len(heads), heads)


def groups(svg, kind):
    root = ElementTree.fromstring(svg)
    return [group for group in root if kind in group.get("class", "").split()]


def ends(group):
    return int(group.get("data-head")), int(group.get("data-word"))


@given(trees())
def test_arcs_over_the_same_gap_are_on_different_storeys_and_nest(heads):
    arcs, levels = plain_tree(heads).above, storeys(np.array([heads]))[0]
    for (a, level_a), (b, level_b) in combinations(zip(arcs, levels, strict=True), 2):
        if a.head and b.head and max(a.span[0], b.span[0]) < min(a.span[1], b.span[1]):
            assert level_a != level_b
            if a.span[0] <= b.span[0] and b.span[1] <= a.span[1]:
                assert level_a > level_b


@given(trees(), st.sampled_from(["a", "كتاب", "中华人民共和国"]))
def test_arcs_start_and_end_at_their_words(heads, form):
    layout = lay_out(plain_tree(heads, form))
    for route in layout.above:
        arc = route.arc
        for word, x in ((arc.head or arc.dependent, route.start), (arc.dependent, route.end)):
            assert abs(x - layout.centres[word - 1]) <= 0.4 * layout.widths[word - 1]
    assert all(abs(gap) > text_width(form, WORD_SIZE) for gap in np.diff(layout.centres))


@given(st.lists(trees(6), max_size=30))
def test_trees_have_the_same_shapes_together_as_alone(drawn):
    same = np.array([heads for heads in drawn if len(heads) == 5] + [[0, 1, 1, 1, 1]])
    for shape in (storeys, insets):
        assert (shape(same) == [shape(heads[None])[0] for heads in same]).all()
    assert (np.diff(insets(same)[-1, 1:]) < 0).all()  # The longer arc starts nearer the middle.


def test_only_certainty_is_shown_as_all_or_nothing():
    shares = [0, 0.004, 0.125, 0.285, 0.994, 0.995, 1]
    assert list(map(percent, shares)) == ["0%", "<1%", "13%", "29%", "99%", ">99%", "100%"]


def test_a_short_arc_keeps_its_height_in_a_long_sentence():
    short, long = (lay_out(plain_tree([0] + [1] * n)).above[1] for n in (2, 60))
    assert short.height == long.height


def test_right_to_left_sentences_start_at_the_right_with_their_letters_in_order():
    forms = ["قرأ", "الولد", "الكتاب", "."]
    svg = to_svg(tree_diagram(forms, TAGS, [0, 1, 1, 1]))
    texts = [word.find("*[@class='form']") for word in groups(svg, "word")]
    assert [text.text for text in texts] == forms
    assert (np.diff([float(text.get("x")) for text in texts]) < 0).all()


def test_rivals_in_both_directions_between_two_words_are_apart():
    both = KList([[0, 1, 1]] * 3 + [[0, 3, 1], [0, 1, 2]])
    first, second = lay_out(marginal_diagram("abc", "XXX", both.marginals, both.mom())).below
    assert first.arc.span == second.arc.span
    assert abs(first.height - second.height) >= 8


def test_every_sampled_arc_is_drawn_once_and_weighted():
    svg = to_svg(marginal_diagram(FORMS, TAGS, TREES.marginals, TREES.mom(), gold=GOLD))
    weights = {ends(arc): float(arc[1].get("stroke-width")) for arc in groups(svg, "arc")}
    assert sorted(map(ends, groups(svg, "arc"))) == list(
        zip(*TREES.marginals.nonzero(), strict=True)
    )
    assert weights[2, 1] > weights[4, 3] > weights[2, 3]
    labels = {ends(label): label[1].text for label in groups(svg, "label")}
    assert (labels[4, 3], labels[2, 3]) == ("✕ 75%", "★ 25%")


def test_a_flood_of_rivals_loses_only_its_rarest_and_says_how_many():
    n = 50
    marginals = np.random.default_rng(0).dirichlet(np.ones(n + 1), n + 1).T
    diagram = marginal_diagram("a" * n, "X" * n, marginals, range(n))
    assert diagram.left_out == n * n - len(diagram.below) > 0
    marginals[range(n), range(1, n + 1)] = 0
    assert (marginals[:, 1:] >= min(arc.share for arc in diagram.below)).sum() == len(diagram.below)


def test_of_a_words_marked_heads_only_the_greatest_is_above_it():
    diagram = matrix_diagram(FORMS, TREES.marginals, [(2, 3), (4, 3), (2, 1)], "#000000", percent)
    assert [(arc.head, arc.label) for arc in diagram.above] == [(2, "100%"), (4, "75%")]
    assert [(arc.head, arc.label) for arc in diagram.below] == [(2, "25%")]


def test_wrong_arcs_are_told_by_more_than_colour():
    svg = to_svg(tree_diagram(FORMS, TAGS, [2, 0, 4, 2], COLOURS["1-best"], gold=GOLD))
    (wrong,) = groups(svg, "wrong")
    assert ends(wrong) == (4, 3)
    assert (wrong[1].get("stroke"), wrong[1].get("stroke-dasharray")) == (WRONG, "5 3")
    assert svg.count("✕") == 1


def test_words_stay_text_in_svg_and_nothing_has_an_id():
    heads = list(range(len(AWKWARD)))
    root = ElementTree.fromstring(to_svg(tree_diagram(AWKWARD, AWKWARD, heads, labels=AWKWARD)))
    shown = [text.text for text in root.iterfind(".//*[@class='form']")]
    assert shown == [form.replace("\x07", "\ufffd") for form in AWKWARD]
    names = {element.tag.split("}")[1] for element in root.iter()}
    assert names == {"svg", "g", "title", "path", "rect", "text"}
    assert not root.findall(".//*[@id]")


def test_csv_defuses_formulas_and_leaves_numbers():
    table = pd.DataFrame({"=form": ["=1+1", " @a", "-", "a,\nb", "é"], "gain": [-1.5, 0, 2, 3, 4]})
    rows = list(csv.reader(io.StringIO(safe_csv(table).decode("utf-8-sig"), newline="")))
    assert [row[0] for row in rows] == ["'=form", "'=1+1", "' @a", "'-", "a,\nb", "é"]
    assert rows[1][1] == "-1.5"


def test_the_arc_table_has_gold_arcs_that_were_never_sampled():
    table = arc_table(FORMS, TREES.marginals, TREES.mom(), np.array([3, 0, 2, 2]))
    first = table[table["word"] == 1][["head", "marginal", "in MOM", "in gold"]]
    assert first.to_numpy().tolist() == [[2, 1.0, True, False], [3, 0.0, False, True]]


def test_the_heatmap_has_heads_as_rows_and_words_as_text():
    figure = marginal_heatmap(AWKWARD[:4], TREES.marginals, COLOURS["K-best"], TREES.mom(), GOLD)
    cells, _, mom, gold = figure.data
    assert cells.z[4][2] == 0.75
    assert (list(mom.y), list(gold.y)) == ([2, 0, 4, 2], [2, 0, 2, 2])
    assert figure.layout.xaxis.ticktext == ("&lt;script&gt;", "=1+1", "&#36;x&#36;", "**a**")


def test_the_heatmap_marks_fixed_arcs():
    figure = marginal_heatmap(FORMS, TREES.marginals, COLOURS["K-best"], TREES.mom(), fixed={1, 2})
    marks = figure.data[-1]
    assert marks.name == "fixed" and dict(zip(marks.x, marks.y, strict=True)) == {1: 2, 2: 0}


def test_no_figure_is_minus_zero():
    values = (-0.04, -0.0, -0.06, 0.04)
    assert [figure(value, "+.1f") for value in values] == ["+0.0", "+0.0", "−0.1", "+0.0"]
    assert safe_csv(pd.DataFrame({"gain": [-0.0, -0.04]})).split()[1:] == [b"0.0", b"-0.04"]
