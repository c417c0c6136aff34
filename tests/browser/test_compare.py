"""The Compare page, as a researcher uses it."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.driver import (
    card_data,
    choose,
    click_grid,
    parameters,
    press,
    save,
    settle,
    upload,
)
from tests.figures.test_latex import printed, texts
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora, lookup, shipped
from tremula.text import treebank

SETTINGS = {"parser": "shift-reduce", "k": 10, "sigma": 0.5}


def scores(page):
    expect(page.locator(".st-key-scores table")).to_be_visible()
    return card_data(page, "scores").set_index("system")


def test_lists_are_added_measured_and_opened_in_explore(visit, treebanks):
    page = visit("compare", corpus="Danish-DDT", sample=50, lists="kbest,additive:-1", **SETTINGS)
    expect(page.get_by_text("a random 50 of 565 sentences")).to_be_visible()
    expect(page.get_by_text("was left out")).to_contain_text("-1")
    press(page, "button", "Add a system")
    page.get_by_role("spinbutton", name="Its sigma").fill("1.5")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".st-key-significance")).to_contain_text("σ 1.5")
    expect(page.get_by_role("button", name="Add", exact=True)).to_be_hidden()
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


def test_an_upload_is_compared_drawn_and_measured_again_by_the_command(visit, demo, tmp_path):
    page = visit("compare", lists="kbest", against="K-best", **SETTINGS)
    longest = max(demo, key=len)
    trees = [treebank.with_tree(s, range(len(s))) if s is longest else s for s in demo]
    press(page, "button", "Add a system")
    choose(page, "Trees from", "CoNLL-U")
    upload(
        page, "The parser’s trees", "Theirs.conllu", "".join(map(treebank.write, trees)).encode()
    )
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator(".st-key-significance tbody")).to_contain_text("Theirs")
    assert parameters(page)["against"] == "K-best"

    page.get_by_text("The command that gives this table").click()
    zipfile.ZipFile(save(page, "Save the files")).extractall(tmp_path)
    command = page.get_by_test_id("stCode").locator("code").text_content()
    settings = {"PATH": str(Path(sys.executable).parent), "TREMULA_CACHE": str(tmp_path)}
    ran = subprocess.check_output(
        f"{command} --json", shell=True, cwd=tmp_path, env=os.environ | settings
    )
    rows = json.loads(ran)["rows"]
    assert rows == json.loads(save(page, "JSON").read_bytes())["rows"]
    figures = [f"{row['uas']:.2f}" for row in rows]
    expect(page.locator(".st-key-scores td:nth-child(3)")).to_have_text(figures)
    [sheet] = printed(tmp_path, [save(page, "LaTeX").read_text("utf-8")], "pdfLaTeX")
    assert set(figures) <= set(texts(sheet))

    press(page, "tab", "Disagreements")
    expect(page.get_by_role("combobox", name="Sentence")).to_have_value(
        re.compile(longest.forms[3])
    )
    ours = lookup.model("english", parser="shift-reduce")
    heads = ours.sample(longest, 10, sigma=0.5).mom()
    count = sum(head != place for place, head in enumerate(heads.tolist()))
    expect(page.locator(".st-key-two-trees .arc[data-below=true]")).to_have_count(count)
    expect(page.locator(".st-key-two-trees").get_by_text("(1)")).to_have_count(2)
    expect(page.locator(".st-key-disputes tbody tr")).to_have_count(count)
    press(page, "button", "Next sentence")
    assert parameters(page)["rank"] == "2"


def test_a_second_corpus_and_seed_are_added_and_their_plot_saved_for_print(visit):
    page = visit("compare", lists="kbest", **SETTINGS)
    press(page, "button", "Corpora, seeds, tags")
    page.get_by_role("spinbutton", name="Number of seeds").fill("2")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("combobox", name="Other corpora").press_sequentially("German")
    expect(page.get_by_role("option", name="German · PUD")).to_be_visible()
    expect(page.get_by_role("option", name="matches")).to_have_count(0, timeout=1000)
    choose(page, "Other corpora", "German · demo")
    expect(page.locator(".st-key-scores tbody tr")).to_have_count(6)
    page.locator(".facts").click()
    assert scores(page)[["corpus", "seeds"]].to_numpy().tolist() == [
        ["en", 2],
        ["en", 1],
        ["de", 2],
        ["de", 1],
    ]
    page.locator(".js-plotly-plot").hover()
    with page.expect_download() as event:
        page.locator(".modebar-btn[data-title^=Download]").click()
    drawing = event.value.path().read_text("utf-8")
    assert 'width="291"' in drawing[:400] and "German · demo" in drawing

    press(page, "tab", "Sentences")
    choose(page, "Corpus", "German")
    expect(page.get_by_text("the first of the 2 seeds")).to_be_visible()
    click_grid(page, "compared-sentences", 200, 50)
    expect(page).to_have_url(re.compile("corpus=German-demo&model=german.*sentence="))
    expect(page.get_by_text("left out")).to_have_count(0)


def test_a_long_name_leaves_room_for_every_p(visit):
    name = "Cross-lingual shift-reduce with multiplicative noise"
    page = visit("compare", lists="", systems=f"name={name},model=cross", k=5)
    table = page.locator(".st-key-significance .wide")
    expect(table).to_contain_text(name)
    assert table.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_what_a_visitor_opens_stays_open_when_the_figures_arrive(visit, treebanks):
    page = visit("compare", corpus="Danish-DDT", sample="all", parser="graph", lists="")
    page.get_by_role("button", name="Add a system").click()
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
    assert table["distinct_trees"]["K-best"] == 10 and "best_uas" not in table
    expect(page.get_by_text("no gold trees to score against")).to_be_visible()
    expect(page.get_by_role("tab")).to_have_text(["Scores", "Sentences", "Disagreements"])

    press(page, "link", "Noise")
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("counting wrong heads")).to_be_visible()
