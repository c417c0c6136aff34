"""The shipped model of each demo language."""

import numpy as np
import pytest

import tremula
from tremula.base.folders import DATA
from tremula.experiments.languages import MAIN, MAX_BYTES
from tremula.lists.methods import Method
from tremula.measure.from_text import evaluate_text
from tremula.models import corpora, shipped

DEMOS = {demo.code: demo for demo in corpora.demos()}


def test_each_demo_language_has_a_small_file():
    sizes = {path.stem: path.stat().st_size for path in shipped.LANGUAGES.iterdir()}
    assert sizes.keys() == DEMOS.keys() == MAIN.keys()
    assert max(sizes.values()) <= MAX_BYTES == 3_500_000


@pytest.mark.parametrize("code", MAIN)
def test_a_model_is_tuned_and_its_treebanks_are_credited(code):
    model = tremula.load(code)
    seen = model.training
    assert (seen.parser, seen.delex, seen.languages) == ("mixed", False, (DEMOS[code].language,))
    assert model.sigmas == {"multiplicative": model.parser.mix.sigma}
    assert model.calibration != model.parser.calibration

    credits = (DATA / "README.md").read_text("utf-8").split("\n")
    [row] = [line for line in credits if line.startswith(f"| {DEMOS[code].language} |")]
    assert all(name.split("-")[1] in row for name in seen.treebanks)


@pytest.mark.filterwarnings("error")  # Such as a note that it fell back on something.
@pytest.mark.parametrize("code", MAIN)
def test_a_model_parses_the_text_of_its_demo(code):
    scores = evaluate_text(tremula.load(code), DEMOS[code].read(), Method(k=10), threads=1)
    assert scores.words > 80 and scores.las > 40


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("de", "Die Kinder spielen Fußball.", "Die/DET Kinder/NOUN spielen/VERB Fußball/NOUN"),
        ("fr", "Il parle au chat.", "Il/PRON parle/VERB à/ADP le/DET chat/NOUN"),
        ("en", "She can’t swim.", "She/PRON ca/AUX n’t/PART swim/VERB"),
        ("zh", "我们喜欢音乐。", "我们/PRON 喜欢/VERB 音乐/NOUN"),
    ],
)
def test_a_plain_sentence_gets_its_words_and_tags(code, text, words):
    [sentence] = tremula.load(code).read_text(text)
    assert (
        list(map("/".join, zip(sentence.forms, sentence.tags, strict=True)))[:-1] == words.split()
    )


def test_the_models_reach_their_figures_from_raw_text(treebanks):
    """On every tenth sentence of the test sets that `benchmarks/text.py` scores whole."""
    found = {corpus.id: corpus for corpus in corpora.in_folder(treebanks / "ud-2.16")}
    scores = [
        evaluate_text(tremula.load(code), found[name].read("test")[::10], Method(k=10), threads=1)
        for code, name in MAIN.items()
    ]
    assert np.mean([each.words for each in scores]) >= 97
    assert np.mean([each.las for each in scores]) >= 66
