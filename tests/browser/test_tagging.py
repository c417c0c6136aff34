import re

from playwright.sync_api import expect

from tests.browser.driver import choose, parameters, press, save, settle, slide
from tremula.models import gallery


def enter(page, text):
    box = page.get_by_role("textbox", name="Type a sentence")
    box.fill(text)
    box.press("Enter")
    settle(page)


def drawing(page):
    return page.locator(".st-key-arcs svg").first


def test_a_typed_sentence_is_tagged_parsed_and_corrected(visit):
    page = visit(parser="shift-reduce")
    enter(page, "I saw her duck")
    expect(drawing(page)).to_contain_text("duck")
    assert (parameters(page)["model"], parameters(page)["parser"]) == ("english", "shift-reduce")
    drawing(page).locator('.word[data-word="4"]').click()
    plain = drawing(page).text_content()
    assert "NOUN" in plain

    page.get_by_text("Tag doubt").click()
    expect(drawing(page)).not_to_have_text(plain)
    press(page, "button", "VERB")
    expect(drawing(page)).not_to_contain_text("NOUN")
    link = parameters(page)
    assert (link["tags"], link["doubt"]) == ("4:VERB", "on")
    expect(drawing(visit(**link))).to_have_text(drawing(page).text_content())

    press(page, "button", "Reset tags")
    expect(drawing(page)).to_contain_text("NOUN")
    enter(page, "dogs/NOUN bark/VREB")
    expect(page.get_by_test_id("stAlert")).to_contain_text("VREB is not a tag")
    page.get_by_role("button", name="Corpus").click()
    expect(page.get_by_role("combobox", name="Sentence")).to_be_visible()


def test_an_example_opens_from_the_gallery_and_back_leaves_it(visit):
    page, example = visit(k=2), gallery.examples()[-1]
    press(page, "button", "Examples")
    press(page, "button", example.text)
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(drawing(page)).to_contain_text(example.word)
    expect(page.get_by_role("combobox", name="Model")).to_have_value(re.compile(example.language))
    page.go_back()
    expect(page.get_by_role("combobox", name="Language")).to_have_value("English · demo")
    expect(page.get_by_role("combobox", name="Sentence")).to_be_visible()


def test_a_language_without_a_model_offers_one_and_tagging_trains_a_tagger(visit):
    page = visit(corpus="Danish-DDT", text="Hun læser en bog.")
    expect(page.get_by_role("button", name="Train the Danish model")).to_be_visible()
    expect(drawing(page)).to_have_count(0)
    press(page, "link", "Tagging")
    expect(page.get_by_text("A tagger trained here on")).to_be_visible()
    expect(page.locator(".sequences")).to_contain_text("læser")


def test_the_tagging_page_follows_the_sidebar_and_keeps_text_as_text(visit):
    page = visit("tagging", sigma=0.0, k=10)
    rows = page.locator(".sequences tbody tr")
    expect(rows).to_have_count(4)  # Gold, vote, 1-best, and the one sequence.
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    expect(page.get_by_text("Oracle accuracy")).to_have_count(2)
    slide(page, "K, the number of sequences", -1)
    press(page, "radio", "K-best")
    expect(rows).to_have_count(3 + 5)
    enter(page, "<b>a</b>/X **b**/X")
    expect(page.locator(".sequences thead th")).to_have_text(["", "<b>a</b>", "**b**"])


def test_an_upload_without_upos_is_tagged_on_request(visit, cases):
    page = visit(corpus="upload")
    page.locator("input[type=file]").set_input_files(cases / "no-tags.conllu")
    expect(page.get_by_role("alert")).to_contain_text("UPOS is missing")
    choose(page, "Its language", "English")
    press(page, "button", "Tag the file")
    expect(drawing(page)).to_contain_text("VERB")
    assert "\tVERB\t" in save(page, "predicted tags").read_text()
