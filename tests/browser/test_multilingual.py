"""The real encoder in the app."""

from playwright.sync_api import expect

from tests.browser import viewing
from tests.browser.driver import choose, parameters


def test_a_typed_sentence_shows_both_its_readings_and_then_one_members(visit, real_encoder):
    page = visit(text="The children drew a horse on the beach.", model="multilingual", word=8)
    expect(page.get_by_text("mixes the encoder with the English linear parsers")).to_be_visible()
    shares = viewing.shares(page.locator(".st-key-arcs"))
    assert min(shares[3, 8], shares[5, 8]) >= 0.1
    choose(page, "Members", "The encoder alone")
    expect(page.get_by_text("The encoder parses alone")).to_be_visible()
    assert parameters(page)["members"] == "encoder"
