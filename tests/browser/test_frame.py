"""What every page shares: starting up, addresses, the browser's history, and the sliders."""

import re

from playwright.sync_api import expect

import tremula
from tests.browser.driver import choose, click_here, hold_requests, parameters, press, settle, slide
from tests.browser.viewing import assert_shows, fixed, word


def test_a_first_start_shows_real_trees_and_says_when_a_move_must_wait_for_the_compiler(
    context, start_server, tmp_path, demo
):
    with context.new_page() as page:
        page.goto(start_server(NUMBA_CACHE_DIR=str(tmp_path)).url)
        word(page, 2).click()
        page.get_by_role("slider", name="Sigma").wait_for()
        settle(page)
        link = parameters(page)
        assert link["word"] == "2"
        trees = tremula.load("english").sample(demo[int(link["sentence"]) - 1])
        assert_shows(page.locator(".picture"), trees)
        page.get_by_role("slider", name="Sigma").press("ArrowRight")
        expect(page.get_by_text(re.compile(r"Compiling .* step \d+"))).to_be_visible()


def test_an_arc_that_is_fixed_while_the_server_starts_is_not_lost(context, start_server):
    with context.new_page() as page:
        page.goto(start_server().url)
        page.locator(".oneChoice button").first.click()
        expect(page).to_have_url(re.compile("fixed="))
        settle(page)
        assert len(fixed(page.locator(".picture"))) == 1


def test_bad_links_are_named_and_one_press_of_back_undoes_each_step(visit):
    page = visit("explore", sentence=3, sigma="nan", k=0, corpus="**Elvish**")
    expect(page.get_by_test_id("stAlert")).to_contain_text(
        re.compile(r"\*\*Elvish\*\*.*sigma.*nan.*from 0 to 20.*“0”.*from 1 to 1,000", re.S)
    )
    assert not page.get_by_role("dialog").count()  # "Page not found"
    expect(page).to_have_url(re.compile("corpus=English-demo.*k=100&.*sentence=3&"))
    box, start = page.get_by_role("combobox", name="Sentence"), page.url
    press(page, "button", "Next sentence")
    expect(page).to_have_url(re.compile("sentence=4&"))
    press(page, "link", "Learn")
    expect(page).to_have_url(re.compile("step=Scores"))
    for number in (4, 3):
        page.go_back()
        expect(box).to_have_value(re.compile(f"^{number} · "))
        settle(page)
    expect(page).to_have_url(start)


def test_back_survives_a_slow_line(visit):
    """Back sends two requests. The second names what the browser had cached before the first."""
    page = visit(sentence=19, sigma=3, k=1000, tab="Readings")
    forms = page.locator(".picture .form")
    words = forms.all_text_contents()
    press(page, "button", "Next sentence")
    hold_requests(page, 2)
    page.go_back()
    page.wait_for_function("held.length === 2")
    for _ in range(2):
        page.evaluate("held.shift()()")
        settle(page)
    assert forms.all_text_contents() == words


def test_sliders_lose_no_key_press_and_keep_their_values_when_their_ranges_change(visit):
    page = visit(sigma=3.04, k=7, sentence=1, tab="Corpus")
    assert parameters(page)["k"] == "7"
    page.get_by_role("slider", name="Sigma").focus()
    for pause in (0, 50, 150, 300, 600) * 2:
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(pause)
    expect(page).to_have_url(re.compile(r"sigma=2\.94&"))
    slide(page, "K, the number", 1)
    choose(page, "Language", "Finnish · demo")
    expect(page).to_have_url(re.compile(r"Finnish.*sigma=2\.94&k=10&"))


def test_a_table_that_scrolls_under_a_still_pointer_takes_the_click(visit):
    page = visit(tab="Corpus", k=2, parser="shift-reduce", sentence=9)
    table = page.locator(".st-key-sentences")
    expect(table.locator("canvas td").first).to_be_attached()
    page.mouse.move(700, 600, steps=2)
    settle(page)
    page.mouse.wheel(0, table.bounding_box()["y"] + 120 - 600)  # To the middle of the third row.
    expect(table.locator(".dvn-scroller:hover")).to_be_visible()
    click_here(page)
    expect(page).to_have_url(re.compile("sentence=3&"))


def test_a_widget_that_comes_back_shows_its_value(visit):
    page = visit(sentence=1, word=4, order="doubt", k=2, parser="shift-reduce")
    press(page, "tab", "Trees")
    press(page, "tab", "Summary")
    expect(page.get_by_role("combobox", name="Word")).to_have_value(re.compile("^4 · "))
    page.get_by_label("Type a sentence").fill("dogs/NOUN bark/VERB")
    page.keyboard.press("Enter")
    press(page, "button", "Corpus")
    expect(page.get_by_role("combobox", name="Order")).to_have_value("Most doubt first")
    press(page, "button", "Next sentence")
    assert parameters(page)["order"] == "doubt"
