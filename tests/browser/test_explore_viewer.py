"""The viewer's home in the app: what stays in the browser, and what it asks the server for."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.contrast import illegible
from tests.browser.driver import (
    choose,
    click_grid,
    hold_requests,
    parameters,
    press,
    save,
    settle,
    slide,
)
from tests.browser.viewing import assert_shows, shares, tree
from tremula.models import shipped

LINK = {"model": "cross", "sentence": 1, "sigma": 1, "k": 50}


@pytest.fixture(scope="module")
def model():
    return shipped.cross_lingual("English")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_choices_take_no_trip_to_the_server_and_the_link_holds_them(visit, model, demo):
    page, kbest = visit(**LINK, tab="Samples"), model.kbest(demo[0], 50)
    picture, before = page.locator(".picture"), page.evaluate("window.requests")
    picture.locator('.word[data-word="5"]').click()
    click(page, "K-best")
    page.locator(".members tbody tr").nth(2).click()
    assert tree(picture) == kbest[2].tolist()
    settle(page)
    assert page.evaluate("window.requests") == before
    click(page, "Relations")  # Only now is each tree labelled.
    settle(page)
    labels = " ".join(picture.locator("svg text").all_text_contents()).split()
    assert set(kbest.relations(2)) <= set(labels) and tree(picture) == kbest[2].tolist()
    chosen = {"list": "k-best", "relations": "on", "sample": "3", "tab": "Samples"}
    assert parameters(page).items() >= chosen.items()

    link, drawn = page.url, shares(picture)
    press(page, "tab", "Readings")  # The server now writes the URL, and knows none of this.
    assert parameters(page)["sample"] == "3"
    press(page, "button", "Next sentence")
    assert_shows(picture, model.kbest(demo[1], 50))
    assert "sample" not in parameters(page)
    page.go_back()
    expect(picture.locator(".form")).to_have_text(demo[0].forms)
    settle(page)
    assert tree(picture) == kbest[2].tolist()

    again = visit(f"?{urlsplit(link).query}")
    expect(again.get_by_text("Above: tree 3")).to_be_visible()
    assert (tree(again.locator(".picture")), shares(again.locator(".picture"))) == (
        kbest[2].tolist(),
        drawn,
    )
    press(again, "link", "Learn")
    assert "sample" not in parameters(again)


def test_the_steps_follow_the_sidebar_and_files_hold_what_is_shown(visit, model, demo):
    page = visit(**LINK | {"sentence": 19})
    picture = page.locator(".picture")
    click(page, "Shake it")
    page.get_by_role("slider", name="Step of Sigma").press("Home")
    assert_shows(picture, model.sample(demo[18], 50, sigma=0))
    slide(page, "K, the number", -1)
    page.get_by_role("slider", name="Step of Sigma").press("End")
    sigma = float(page.locator(".value").inner_text().split()[1])
    trees = model.sample(demo[18], 20, sigma=sigma)
    assert_shows(picture, trees)

    click(page, "Save")
    rows = save(page, "List as CSV").read_text("utf-8-sig").splitlines()
    assert len(rows) - 1 == trees.diversity().distinct_trees
    click(page, "Save")
    lesson = save(page, "Interactive page of 2 sentences").read_text("utf-8")
    page.goto("about:blank")
    page.set_content(lesson)
    click(page, "Next sentence")
    assert_shows(picture, model.sample(demo[19], 20, sigma=1))
    expect(page.get_by_text("gold (model-labelled)", exact=True)).to_be_visible()


def test_the_steps_come_again_for_a_sigma_that_comes_back(visit):
    page = visit(**LINK, shake="sigma")
    step = page.get_by_role("slider", name="Step of Sigma")
    expect(step).to_be_visible()
    click(page, "Shake it")
    slide(page, "Sigma (", 1)
    press(page, "tab", "Readings")
    slide(page, "Sigma (", -1)
    click(page, "Shake it")
    expect(step).to_be_visible()


def test_a_file_that_a_new_list_overtakes_is_said_not_to_be_saved(visit):
    page = visit(**LINK)
    hold_requests(page, 1)  # As if the next request had interrupted it.
    click(page, "Save")
    click(page, "List as CSV")
    page.wait_for_function("held.length")
    press(page, "button", "Next sentence")
    expect(page.locator(".refusal")).to_contain_text("The file was not saved")
    click(page, "Save")
    assert save(page, "List as CSV").stat().st_size
    assert parameters(page)["sentence"] == "2"


def test_a_request_of_the_viewers_does_not_undo_next_sentence(visit):
    """It holds every widget's value, and on a slow line the sentence's is still the old one."""
    page = visit(**LINK)
    hold_requests(page, 2)
    page.get_by_role("button", name="Next sentence").click()
    page.wait_for_function("held.length === 1")
    click(page, "Relations")
    page.wait_for_function("held.length === 2")
    for _ in range(2):
        page.evaluate("held.shift()()")
        settle(page)
    assert parameters(page)["sentence"] == "2"
    press(page, "tab", "Samples")
    assert page.get_by_role("combobox", name="Sentence").input_value().startswith("2 · ")
    choose(page, "Sentence", "The keeper chased")
    assert parameters(page)["sentence"] == "1"


def test_the_order_follows_the_corpus_and_a_row_can_be_clicked_twice(visit):
    page = visit(model="cross", k=5, tab="Corpus", order="doubt")
    choose(page, "Language", "French · demo")
    expect(page.locator(".st-key-corpus-scores")).to_contain_text("French")
    settle(page)
    first = parameters(page)["sentence"]
    choose(page, "Order", "File order")
    choose(page, "Order", "Most doubt")
    assert parameters(page)["sentence"] == first != "1"
    for _ in range(2):
        click_grid(page, "sentences", 200, 50)
        assert parameters(page)["sentence"] == "1"
        press(page, "button", "Next sentence")


def test_lists_of_one_tree_are_explained(visit):
    page = visit(**LINK | {"k": 1})
    expect(page.get_by_text("a sample from one member")).to_be_visible()
    rows = page.locator(".st-key-scores tbody tr").all_inner_texts()
    assert rows[0].split("\t")[2] == rows[1].split("\t")[2]  # 1-best, and K-best's MOM.


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_shows_the_picture_first_and_can_read_it(visit, scheme):
    page = visit(**LINK, relations="on", scheme=scheme)
    page.set_viewport_size({"width": 390, "height": 800})
    page.reload()
    settle(page)
    box = page.locator(".picture .scroller").bounding_box()
    assert box["x"] >= 0 and box["x"] + box["width"] <= 390 and box["y"] + box["height"] < 800
    assert page.locator(".stMain").evaluate("main => main.scrollWidth") <= 390
    assert not illegible(page.locator(".stMain"), least=9)


def test_a_word_chosen_before_the_other_lists_come_keeps_the_chosen_list(visit, model, demo):
    page = visit(**LINK, list="k-best")
    page.evaluate(
        """async () => {
            const roles = await viewerRoles.promise;
            const { rest } = roles;
            roles.rest = (component) => void (window.late = () => rest(component));
        }"""
    )
    press(page, "button", "Next sentence")
    expect(page.locator(".picture .form")).to_have_text(list(demo[1].forms))
    page.locator('.picture .word[data-word="2"]').click()
    page.evaluate("late()")
    assert parameters(page).items() >= {"list": "k-best", "word": "2"}.items()
    assert tree(page.locator(".picture")) == model.kbest(demo[1], 50).mom().tolist()
