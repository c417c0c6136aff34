"""The exports are compiled as their opening comments say, and the printed pages are read back."""

import html
import re
import shutil
import subprocess
from itertools import combinations
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import need
from tests.const.conftest import PHRASES, tree_of
from tests.figures.test_figures import AWKWARD, groups, trees
from tremula.const import Span, Tree
from tremula.figures import strokes
from tremula.figures.arcs import marginal_diagram, tree_diagram
from tremula.figures.latex import escape_latex
from tremula.figures.layout import lay_out
from tremula.figures.phrases import to_forest
from tremula.figures.svg import to_svg
from tremula.figures.tikz import to_tikz
from tremula.lists.klist import KList

TEXT_EDGE = 72.27 + 451  # In points, with the margins that `printed` sets.
RELATIONS = ["nsubj:pass", "acl:relcl", "compound:prt", "det", "nmod:poss"]
SCRIPTS = {
    "Cyrillic": ["Сторож", "преследовал", "жёлтую", "козу", "."],
    "Chinese": ["看守", "追", "山羊", "，", "2020年"],
    "Arabic": ["طارد", "الحارس", "(", "الماعز", ")", "؟"],
    "Hebrew": ["השומר", "רדף", "ב-2020", "."],
    "others": ["φύλακας", "बकरी", "காவலாளிகள்", "แพะ", "염소", "người", "այծ", "თხა"],
}


class Word(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def printed(folder, exports, engine):
    """The words of each export's page, in a 12 pt document."""
    for program in (engine.lower(), "pdftotext"):
        need(shutil.which(program), "needs pdfLaTeX and XeLaTeX with forest, and pdftotext")
    assert all(export.startswith(f"% Compile with {engine},") for export in exports)
    preamble = dict.fromkeys(re.findall(r"^%   (.*)", "".join(exports), re.MULTILINE))
    opening = r"\documentclass[12pt]{article}\pagestyle{empty}\oddsidemargin0pt\textwidth451pt"
    pages = "\\newpage\n".join(exports)
    source = "\n".join([opening, *preamble, r"\begin{document}", pages, r"\end{document}"])
    (folder / "all.tex").write_text(source, "utf-8")
    command = [engine.lower(), "-halt-on-error", "-no-shell-escape", "all.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    log = (folder / "all.log").read_text("utf-8", "replace")
    faults = re.findall("^(?:!|Missing character|Overfull).*", log, re.MULTILINE)
    assert (faults, run.returncode) == ([], 0)
    boxes = subprocess.check_output(["pdftotext", "-bbox", folder / "all.pdf", "-"], text=True)
    word = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
    found = [
        [Word(html.unescape(text), *map(float, box)) for *box, text in word.findall(page)]
        for page in boxes.split("<page ")[1:]
    ]
    assert len(found) == len(exports)
    assert all(word.right < TEXT_EDGE for page in found for word in page)
    return found


def overlaps(page):
    """A box is as tall as its font, so only the middle halves of two may not meet."""
    return [
        (a.text, b.text)
        for a, b in combinations(page, 2)
        if min(a.right, b.right) - max(a.left, b.left) > 0.1
        and abs(a.top + a.bottom - b.top - b.bottom) < (a.bottom - a.top + b.bottom - b.top) / 2
    ]


def texts(page):
    return [word.text for word in page]


def left_of(page, text):
    """pdftotext gives the joined forms of Arabic letters, from the left."""
    return next(word.left for word in page if normalize("NFKC", word.text) in (text, text[::-1]))


def doubtful(forms, seed=0):
    """Five trees in equal parts, so that every rival has a label."""
    rng, n = np.random.default_rng(seed), len(forms)
    five = KList([[0, *(rng.integers(max(1, i - 3), i + 1) for i in range(1, n))] for _ in "12345"])
    return marginal_diagram(forms, ["PROPN"] * n, five.marginals, five.mom(), gold=five.heads[0])


def chain(forms):
    return tree_diagram(forms, ["X"] * len(forms), range(len(forms)))


def flat(words):
    return Tree(tuple(words), ("X",) * len(words), (Span("S", 0, len(words)), Span("NP", 0, 2)))


@settings(max_examples=30)
@given(trees(15), st.integers(0, 99))
def test_no_label_covers_another_and_a_tree_keeps_all_of_its_own(heads, seed):
    n = len(heads)
    tree = lay_out(tree_diagram("a" * n, "X" * n, heads, labels=(RELATIONS * n)[:n]))
    of_tree = strokes.labels(tree.above, above=True)
    assert len(of_tree) == n and not any(label.crowded for label in of_tree)
    for labels in (of_tree, strokes.labels(lay_out(doubtful("a" * n, seed)).below, above=False)):
        for a, b in combinations([label for label in labels if not label.crowded], 2):
            assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.rise - b.rise) >= 14


@pytest.mark.parametrize("labels", [None, ["nsubj", "root"], ["nsubj", "_"]])
def test_both_formats_say_root_once(labels):
    diagram = tree_diagram(["Dogs", "bark"], ["NOUN", "VERB"], [2, 0], labels=labels)
    shown = [
        label[1].text for label in groups(to_svg(diagram), "label") if not label.get("display")
    ]
    assert shown.count("root") == to_tikz(diagram).count("{root};") == 1


def test_the_parts_of_a_right_to_left_word_are_put_in_order():
    assert escape_latex("ב-2020") == r"2020-{\csname hebrewfont\endcsname ב}"
    assert (escape_latex("(", mirrored=True), escape_latex("(")) == (")", "(")


@pytest.mark.slow
def test_latin_text_compiles_with_pdflatex(tmp_path):
    forms, n = PHRASES[10].words, len(PHRASES[10])
    labelled = tree_diagram(forms, ["ADV"] * n, range(n), labels=["root", *RELATIONS * n][:n])
    plain = ["<script>", "=1+1", r"\input", "a&b%#{", "--", '"a', "],[", "%{x}"]
    drawn = [doubtful(forms[:4]), doubtful(forms * 3), labelled, chain(plain)]
    exports = [*map(to_tikz, drawn), to_forest(PHRASES[10]), to_forest(flat(plain))]
    exports += [to_tikz(tree_diagram(AWKWARD, AWKWARD, range(8), labels=AWKWARD))]
    exports += [to_forest(flat(AWKWARD)), to_forest(tree_of("(NN a)"))]
    pages = printed(tmp_path, exports, "pdfLaTeX")
    assert [overlaps(page) for page in pages[:6]] == [[]] * 6
    assert all(texts(page).count("root") == 1 for page in pages[:4])
    assert texts(pages[2]).count("compound:prt") == 4
    assert set(plain) <= set(texts(pages[3])) & set(texts(pages[5]))
    assert {"NP", "VP", "council", "December"} <= set(texts(pages[4]))


@pytest.mark.slow
def test_every_letter_that_is_left_to_pdflatex_compiles_and_so_does_a_huge_sentence(tmp_path):
    letters = [chr(code) for code in range(0xA1, 0x2100)]
    letters = [char for char in letters if "pdfLaTeX" in to_forest(flat([char, char]))]
    assert set("éßąğő«„") <= set(letters)
    words = ["".join(letters[start : start + 20]) for start in range(0, len(letters), 20)]
    printed(tmp_path, [to_tikz(chain(words)), to_tikz(chain(["m" * 28] * 70))], "pdfLaTeX")


@pytest.mark.slow
def test_other_scripts_compile_with_xelatex(tmp_path):
    exports = [to_tikz(doubtful(forms)) for forms in SCRIPTS.values()]
    exports += [to_forest(flat(forms)) for forms in SCRIPTS.values()]
    pages = printed(tmp_path, exports, "XeLaTeX")
    for russian, chinese, arabic, hebrew, others in (pages[:5], pages[5:]):
        assert overlaps(russian) == overlaps(chinese) == []
        assert left_of(russian, "Сторож") < left_of(russian, "жёлтую")
        assert left_of(chinese, "看守") < left_of(chinese, "山羊")
        assert left_of(arabic, "طارد") > left_of(arabic, ")") > left_of(arabic, "(")
        assert left_of(hebrew, "השומר") > left_of(hebrew, "רדף")
        assert {"φύλακας", "người"} <= set(texts(others))
    assert all("root" in texts(page) for page in pages[:5])
