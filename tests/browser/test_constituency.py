import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import parameters, press, save, slide, upload
from tremula import const
from tremula.base.folders import DATA


def phrases(page):
    expect(page.locator("svg .span text").first).to_be_attached()
    return page.locator("svg .span text").all_text_contents()


def words(page):
    expect(page.locator("svg .leaf .form").first).to_be_attached()
    return page.locator("svg .leaf .form").all_text_contents()


def test_the_panels_follow_the_noise_and_the_link_repeats_them(visit):
    page = visit("constituency", phrase_sigma=0, k=20)
    assert words(page)[:3] == ["She", "sells", "smoked"]
    certain = page.locator("svg .span title").all_text_contents()
    assert certain
    assert all("100%" in title or ", 0%" in title for title in certain)

    before = phrases(page)
    press(page, "radio", "additive")
    slide(page, "Sigma", 3)
    expect(page.locator("svg .span text")).not_to_have_text(before)
    assert phrases(visit("constituency", **parameters(page))) == phrases(page)

    press(page, "tab", "Samples")
    expect(page.get_by_text("K-best · 20 distinct of 20")).to_be_visible()
    press(page, "tab", "Trees")
    expect(page.get_by_text("Gold (model-labelled)")).to_be_visible()
    page.get_by_role("button", name="Save").first.click()
    saved = save(page, "Brackets")
    sentence = const.read(DATA / "demo" / "en.mrg")[2]
    assert const.read(saved) == [const.shipped_model().parse(sentence)]


def test_stepping_through_a_derivation(visit):
    page = visit("constituency", panel="Derivation", derive="gold", tree=2, k=2, decision=2)
    expect(page.get_by_text("Step 2 of 20: project NP")).to_be_visible()
    expect(page.locator("svg .phrase text")).to_have_text(["NP"])
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_text("Step 3 of 20: predict NN")).to_be_visible()
    expect(page.locator("svg .word .form")).to_have_text(["ferry"])
    expect(page.get_by_text("← taken")).to_be_visible()


def test_a_long_derivation_keeps_its_latest_word_in_sight(visit):
    page = visit("constituency", panel="Derivation", tree=20, k=2)
    page.get_by_role("slider", name="Step").press("End")
    expect(page.locator("svg .word .form")).to_have_text(["."])
    expect(page.locator("svg .word .form")).to_be_in_viewport()
    expect(page.locator("svg .leaf").first).not_to_be_in_viewport()


def test_a_gold_tree_with_an_unseen_label_has_a_derivation(visit):
    gold = "(S (*ODD* (NNS Dogs)) (VP (VBP bark)))"
    settings = {"phrases": "typed", "tagged": gold, "k": 2, "derive": "gold", "decision": 3}
    page = visit("constituency", panel="Derivation", **settings)
    expect(page.locator("svg .phrase text")).to_have_text(["S", "*ODD*"])
    expect(page.get_by_text("never seen the label *ODD*")).to_be_visible()


def test_choosing_an_answer_narrows_the_list_and_the_link_repeats_it(visit):
    trees = const.shipped_model().sample(const.read(DATA / "demo" / "en.mrg")[4], 20)
    readings = trees.readings()
    answer = readings.choices[0].answers[1]
    page = visit("constituency", panel="Readings", tree=5, k=20)
    for number, reading in enumerate(readings, 1):
        expect(page.get_by_text(f"Reading {number} · {reading.share:.0f}%")).to_be_visible()
        expect(page.get_by_text(reading.text)).to_be_visible()

    press(page, "button", f"“{answer.partner}” ({answer.label}, {answer.share:.0f}%)")
    narrowed = trees.take(answer.places)
    expect(page.get_by_text(f"Showing {len(narrowed)} of 20 sampled trees")).to_be_visible()
    expect(page.get_by_text(narrowed.readings()[0].text)).to_be_visible()
    again = visit("constituency", **parameters(page) | {"panel": "Samples"})
    expect(
        again.get_by_text(re.compile(rf"Perturbed · \d+ distinct of {len(narrowed)}$"))
    ).to_be_visible()
    press(again, "button", "Show all")
    expect(again.get_by_text(re.compile(r"Perturbed · \d+ distinct of 20"))).to_be_visible()
    assert "phrase_answers" not in parameters(again)
    press(page, "button", "Next sentence")
    assert "phrase_answers" not in parameters(page)


@pytest.mark.parametrize(
    ("answers", "message"),
    [("1-2-*X*", "there is none in which"), ("1-99-NP", "does not name places in this sentence")],
)
def test_an_answer_that_does_not_fit_is_named(visit, answers, message):
    expect(visit("constituency", k=2, phrase_answers=answers).get_by_text(message)).to_be_visible()


def test_an_upload_has_a_corpus_f1_and_its_trees_to_save(visit):
    model, gold = const.shipped_model(), const.read(DATA / "demo" / "en.mrg")[:3]
    page = visit("constituency", phrases="upload", panel="Corpus", k=5)
    upload(page, "File to parse", "three.mrg", "\n".join(map(str, gold)).encode())
    moms = const.read(save(page, "Save the MOM trees"))
    assert moms == [model.sample(tree, 5).mom() for tree in gold]
    assert const.read(save(page, "Save the 1-best trees")) == list(map(model.parse, gold))
    row = page.get_by_role("row").filter(has_text="MOM F1")
    expect(row.locator("td").first).to_have_text(f"{const.evaluate(gold, moms).f1:.1f}")


def test_uploads_and_typed_text(visit):
    page = visit("constituency", phrases="upload", k=2)
    upload(page, "File to parse", "cut.mrg", b"(S (NN a))\n(S (NN b)")
    expect(page.get_by_text("1 sentence was skipped")).to_be_visible()
    upload(page, "File to parse", "open.mrg", b"(S (NN b)")
    expect(page.get_by_role("alert")).to_contain_text("open.mrg, line 1: Unbalanced")
    upload(page, "File to parse", "odd.mrg", b"( (S (NN <script>) (NN $x$) (**a** **a**)))")
    expect(page.locator("svg .leaf .form")).to_have_text(["<script>", "$x$", "**a**"])
    expect(page.get_by_role("alert")).to_contain_text("guessed from the words: **a**")

    press(page, "radio", "Typed")
    page.get_by_role("textbox").fill("Dogs/NNS bark/VBP")
    page.keyboard.press("Control+Enter")
    expect(page.locator("svg .leaf .form")).to_have_text(["Dogs", "bark"])
    expect(page.get_by_role("combobox", name="Sentence")).to_have_value(re.compile("Dogs bark"))
    expect(page.get_by_text("which has no gold tree")).to_be_visible()
    press(page, "radio", "Your own")
    upload(
        page,
        "Model file",
        "own.npz",
        (Path(__file__).parents[1] / "stored" / "constituency-v1.npz").read_bytes(),
    )
    expect(page.get_by_role("alert")).to_contain_text("NNS VBP")
