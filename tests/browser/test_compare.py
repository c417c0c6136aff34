"""The Compare page, as a researcher uses it."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import card_data, click_grid, parameters, press, settle
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora, shipped
from tremula.text import treebank

SETTINGS = {"parser": "shift-reduce", "k": 10, "sigma": 0.5}


def scores(page):
    expect(page.locator(".st-key-scores table")).to_be_visible()
    return card_data(page, "scores").set_index("list")


def test_lists_are_added_measured_and_opened_in_explore(visit, treebanks):
    page = visit("compare", corpus="Danish-DDT", sample=50, lists="kbest,additive:-1", **SETTINGS)
    expect(page.get_by_text("a random 50 of 565 sentences")).to_be_visible()
    expect(page.get_by_text("was left out")).to_contain_text("-1")
    press(page, "button", "Add a setting")
    page.get_by_role("spinbutton", name="Its sigma").fill("1.5")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".st-key-significance")).to_contain_text("σ 1.5")
    page.keyboard.press("Escape")
    table = scores(page)
    assert table.index.tolist() == ["Multiplicative, σ 0.5", "K-best", "Multiplicative, σ 1.5"]
    assert parameters(page)["lists"] == "kbest,multiplicative:1.5"

    for tab, plots in (("Whole lists", 4), ("Gains", 3), ("Confidence", 2)):
        press(page, "tab", tab)
        expect(page.locator(".js-plotly-plot")).to_have_count(plots)
    assert card_data(page, "reliability-card")["arcs"].sum() == table["words"].sum()

    press(page, "tab", "Sentences")
    grid = page.get_by_test_id("stDataFrame")
    number, uas = (grid.get_by_test_id(f"glide-cell-{i}-1").text_content() for i in (0, 6))
    start = page.url
    assert card_data(page, "compared-sentences-csv")["number"][1] == int(number)
    click_grid(page, "compared-sentences", grid.bounding_box()["width"] - 80, 85)
    expect(page).to_have_url(re.compile("sentence=.*word="))
    settle(page)
    assert (parameters(page)["sentence"], parameters(page)["sigma"]) == (number, "1.5")
    sentence = corpora.available(treebanks / "ud")["Danish-DDT"].read()[int(number) - 1]
    model = shipped.cross_lingual("Danish", "shift-reduce")
    alone = evaluate(model, [sentence], Method(k=10, sigma=1.5), 1).summary()
    assert float(uas) == pytest.approx(alone["mom_uas"], abs=0.051)

    page.go_back()
    expect(page.get_by_role("tab", name="Sentences", selected=True)).to_be_visible()
    expect(page).to_have_url(start)


def test_what_a_visitor_opens_stays_open_when_the_figures_arrive(visit, treebanks):
    page = visit("compare", corpus="Danish-DDT", sample="all", parser="graph", lists="")
    page.get_by_role("button", name="Add a setting").click()
    (sigma := page.get_by_role("spinbutton", name="Its sigma")).fill("1.5")
    expect(page.locator(".st-key-scores table")).to_be_visible()
    settle(page)
    expect(sigma).to_have_value("1.5", timeout=1000)


def test_a_file_without_trees_gets_diversity_alone(visit, tmp_path):
    bare = [treebank.from_words(s.forms, s.tags) for s in corpora.demos()[0].read()[:3]]
    (path := tmp_path / "bare.conllu").write_text("".join(map(treebank.write, bare)), "utf-8")
    page = visit("compare", corpus="upload", **SETTINGS)
    page.locator("input[type=file]").first.set_input_files(path)
    table = scores(page)
    assert table["distinct_trees"]["K-best"] == 10 and "mom_uas" not in table
    expect(page.get_by_text("no gold trees to score against")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Scores", "Sentences"])

    press(page, "link", "Noise")
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("counting wrong heads")).to_be_visible()
