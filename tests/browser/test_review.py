"""The Review page, as an annotator uses it."""

import csv
import re

from playwright.sync_api import expect

import tremula
from tests.browser.driver import press, save, settle, slide
from tremula.text import treebank


def reviewed(page):
    heading = page.get_by_role("heading", name="arcs to check")
    expect(heading).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    settle(page)
    return heading


def upload(visit, path):
    page = visit("review", corpus="upload")
    page.locator("input[type=file]").first.set_input_files(path)
    reviewed(page)
    return page


def download(page, label):
    return save(page, label).read_text("utf-8-sig")


def test_stepping_clicking_and_links_choose_the_arc(visit):
    page = visit("review", corpus="Arabic-demo", arc=3)
    heading, card = reviewed(page), page.locator(".sheet")
    expect(page.get_by_role("combobox", name="Language")).to_have_value("Arabic · demo")
    expect(page.get_by_text("too small to cross-validate")).to_contain_text("the Arabic model")
    rows = list(csv.DictReader(download(page, "CSV").splitlines()))

    def shows(rank):
        row = rows[rank - 1]
        expect(card).to_contain_text(f"Sentence {row['sent_id']}, word {row['word']} · rank {rank}")
        expect(card.locator(".word.chosen")).to_have_attribute("data-word", row["word"])
        expect(card.locator(".legend")).to_contain_text(row["rival_form"].strip("()"))
        expect(page).to_have_url(re.compile(rf"arc={rank}\b"))

    shows(3)
    places = [f"{row['sentence']},{row['word']}" for row in rows]
    listed = page.locator(".rows .entry").evaluate_all("rows => rows.map(r => r.dataset.place)")
    first = [place.split(",")[0] for place in places].index
    assert listed == sorted(places, key=lambda place: first(place.split(",")[0]))
    press(page, "button", "Next")
    shows(places.index(listed[listed.index(places[2]) + 1]) + 1)
    page.locator(f"[data-place='{places[1]}']").click()
    shows(2)
    assert "<svg" in download(page, "SVG") and "tikzpicture" in download(page, "TikZ")
    expect(heading).to_contain_text(f"{len(rows)} of ")
    page.get_by_text("Check punctuation too").click()
    expect(heading).to_have_text("11 of 213 arcs to check")
    slide(page, "Arcs to check", 1)
    expect(heading).to_have_text("22 of 213 arcs to check")
    expect(page.locator(".entry[aria-selected]")).to_have_attribute("data-place", places[1])


def test_an_upload_is_cross_validated_and_comes_back_highlighted(visit, treebanks, cases, tmp_path):
    danish = tremula.read(treebanks / "ud" / "UD_Danish-DDT" / "da_ddt-ud-train.conllu.gz")
    text = "".join(map(treebank.write, danish[:90])) + (cases / "cycle.conllu").read_text("utf-8")
    (tmp_path / "mine.conllu").write_text(text, encoding="utf-8")
    page = upload(visit, tmp_path / "mine.conllu")
    expect(page.get_by_text("Cross-validated in 5 parts")).to_contain_text("91 annotated")
    expect(page.get_by_text("1 sentence could not be judged")).to_be_visible()
    lines = download(page, "CoNLL-U").split("\n")
    marks = [line for line in lines if line.startswith("# highlight deprels = ")]
    assert [line for line in lines if not line.startswith("# highlight")] == text.split("\n")
    count = sum(len(line.partition("=")[2].split()) for line in marks)
    expect(reviewed(page)).to_contain_text(f"{count} of ")


def test_a_file_without_trees_is_parsed_and_its_words_stay_text(visit, tmp_path):
    forms = ["<script>alert(1)</script>", "**a**", "$x$", "=1+1", "<b>b</b>", "<i>c</i>"]
    tags = ["NOUN", "VERB", "NOUN", "ADP", "NOUN", "NOUN"]
    path = tmp_path / "odd.conllu"
    path.write_text(treebank.write(treebank.from_words(forms, tags, "**id**")), encoding="utf-8")
    page = upload(visit, path)
    card = page.locator(".sheet")
    expect(page.get_by_role("combobox", name="Model")).to_be_visible()
    expect(card).to_contain_text("Sentence **id**")
    expect(card.locator(".legend")).to_contain_text("The parser’s head")
    (row,) = csv.DictReader(download(page, "CSV").splitlines())
    expect(card.locator(".legend")).to_contain_text(row["head_form"].strip("'()")[:20])
    expect(card.locator(".word").nth(4)).to_contain_text("<b>b</b>")
    assert "HeadProb=" in download(page, "CoNLL-U")
