"""What every page shares: addresses, the browser's history, and the sidebar's controls."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.driver import COMPILING_MS, card_data, parameters, press, settle


def test_explore_also_answers_at_its_own_name(visit):
    page = visit("explore", corpus="German-demo", sentence=2)
    expect(page.locator(".st-key-arcs svg")).to_be_visible()
    assert not page.get_by_role("dialog").count()
    assert (parameters(page)["corpus"], parameters(page)["sentence"]) == ("German-demo", "2")


def test_a_row_opens_after_a_download_and_one_press_of_back_returns(visit):
    page = visit("compare", tab="Sentences", parser="shift-reduce", k=5)
    expect(page.get_by_test_id("stDataFrame")).to_be_visible(timeout=COMPILING_MS)
    settle(page)
    start = page.url
    number = card_data(page, "compared-sentences-csv")["number"][1]
    page.get_by_test_id("stDataFrame").click(position={"x": 300, "y": 85})
    expect(page).to_have_url(re.compile(f"/\\?.*sentence={number}&.*word="))
    page.go_back()
    expect(page.get_by_role("tab", name="Sentences", selected=True)).to_be_visible()
    settle(page)
    assert page.url == start

    press(page, "link", "Learn")
    expect(page).to_have_url(re.compile("step=Scores"))
    page.go_back()
    expect(page.get_by_role("tab", name="Sentences", selected=True)).to_be_visible()
    assert urlsplit(page.url).path == "/compare"


def test_a_slow_browser_loses_no_key_press(visit):
    page = visit(sigma=4.9, sentence=1, tab="Corpus", k=5)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
    page.get_by_role("slider", name="Sigma").focus()
    for pause in (0, 50, 150, 300, 600) * 2:
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(pause)
    expect(page).to_have_url(re.compile(r"sigma=4\.8&"))
