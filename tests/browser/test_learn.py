import math
import re

import pytest
from playwright.sync_api import expect

from pages.parts.learn.steps import STEPS
from tests.browser.contrast import illegible
from tests.browser.driver import press, settle, slide

PHONE = {"width": 390, "height": 700}


def note(page):
    return page.locator(".st-key-lesson-note")


def assert_multiplies_out(text):
    *factors, product = (float(number) / 100 for number in re.findall(r"([\d.]+)%", text))
    assert len(factors) == 4 and round(math.prod(factors), 3) == pytest.approx(product)


def test_each_step_follows_its_control(visit):
    page = visit("learn", step="Best tree", score=2.1)
    press(page, "button", "Back")
    press(page, "radio", "duck")
    expect(note(page)).to_contain_text("The best head for duck is saw")

    press(page, "button", "Next: Best tree")
    expect(note(page)).to_contain_text("She has a duck")
    slide(page, "The score of", 1)
    expect(note(page)).to_contain_text("She ducked")
    expect(page.locator('.arc[data-head="2"][data-word="3"]')).to_have_count(1)

    press(page, "button", "Next: K-best")
    expect(page.locator(".tile:visible")).to_have_count(64)
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.locator(".tile:visible").nth(7)).to_be_in_viewport(ratio=0.99)
    slide(page, "K, the number of trees kept", 1)
    expect(page.locator(".tile.on:visible")).to_have_count(4)

    press(page, "button", "Next: Noise")
    before = page.locator("table.matrix").inner_text()
    press(page, "button", "Shake again")
    expect(note(page)).to_contain_text("Shake 2")
    assert page.locator("table.matrix").inner_text() != before

    press(page, "button", "Next: Samples")
    page.get_by_role("slider", name="Sigma").press("Home")
    expect(page.locator(".tile.on:visible .count")).to_have_text(["100×"])

    press(page, "button", "Next: Marginals")
    slide(page, "K, the number of samples", 1)
    expect(note(page)).to_contain_text("of 200")

    press(page, "button", "Next: MOM")
    expect(note(page)).to_contain_text("She ducked")
    assert_multiplies_out(note(page).inner_text())
    press(page, "radio", "1-best")
    expect(note(page)).to_contain_text("She has a duck")
    assert_multiplies_out(note(page).inner_text())

    press(page, "link", "Try a real parser")
    expect(page.get_by_role("combobox", name="Sentence")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_step_can_be_read_on_a_phone_by_touch(browser, server, scheme):
    with browser.new_context(viewport=PHONE, has_touch=True, color_scheme=scheme) as phone:
        page = phone.new_page()
        page.goto(f"{server.url}/learn")
        for number in range(1, len(STEPS) + 1):
            settle(page)
            expect(page.get_by_text(f"Step {number} of")).to_be_in_viewport()
            figure = page.locator(".st-key-lesson-figure")
            expect(figure.locator("svg:visible")).to_have_count(1)
            assert illegible(page.locator(".st-key-lesson")) == []
            box, back = figure.bounding_box(), page.get_by_role("button", name="Back")
            assert box["y"] + box["height"] < back.bounding_box()["y"]
            assert page.locator(".stMain").evaluate("main => main.scrollWidth") <= PHONE["width"]
            if number < len(STEPS):
                page.get_by_role("button", name="Next: ").tap()


def test_the_keyboard_reaches_everything_and_the_gallery_is_told_in_words(visit):
    page = visit("learn", step="K-best")
    page.set_viewport_size(PHONE)
    about = "Tree 1, 10.2, in the list: I hangs from saw, saw is the root, her hangs from duck"
    expect(page.get_by_role("img", name=about)).to_have_count(1)
    expect(page.get_by_role("img", name="not in the list")).to_have_count(61)
    expect(note(page)).to_have_attribute("aria-live", "polite")

    page.get_by_role("slider").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    expect(page.locator(".tile:visible").last).to_be_in_viewport()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Step 4 of")).to_be_in_viewport()
    expect(page.get_by_role("heading", name="Or shake the scores")).to_be_focused()
