import re
from pathlib import Path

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
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.get_by_text("Step 3 of 20: predict NN")).to_be_visible()
    expect(page.locator("svg .phrase text")).to_have_text(["NP"])
    expect(page.get_by_text("← taken")).to_be_visible()


def test_uploads_and_typed_text(visit):
    page = visit("constituency", phrases="upload", k=2)
    upload(page, "File to parse", "cut.mrg", b"(S (NN a))\n(S (NN b)")
    expect(page.get_by_role("alert")).to_contain_text("cut.mrg, line 2: Unbalanced")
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
