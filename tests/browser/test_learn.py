from playwright.sync_api import expect

from tests.browser.driver import press, slide


def note(page):
    return page.locator(".st-key-lesson-note")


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
    expect(page.locator(".tile")).to_have_count(64)
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(page.locator(".tile").nth(7)).to_be_in_viewport(ratio=0.99)
    slide(page, "K, the number of trees kept", 1)
    expect(page.locator(".tile.on")).to_have_count(4)

    press(page, "button", "Next: Noise")
    before = page.locator("table.matrix").inner_text()
    press(page, "button", "Shake again")
    expect(note(page)).to_contain_text("Shake 2")
    assert page.locator("table.matrix").inner_text() != before

    press(page, "button", "Next: Samples")
    page.get_by_role("slider", name="Sigma").press("Home")
    expect(page.locator(".tile.on .count")).to_have_text(["100×"])

    press(page, "button", "Next: Marginals")
    slide(page, "K, the number of samples", 1)
    expect(note(page)).to_contain_text("of 200")

    press(page, "button", "Next: MOM")
    expect(note(page)).to_contain_text("She ducked")
    press(page, "radio", "1-best")
    expect(note(page)).to_contain_text("She has a duck")

    press(page, "link", "Try a real parser")
    expect(page.get_by_role("combobox", name="Sentence")).to_be_visible()
