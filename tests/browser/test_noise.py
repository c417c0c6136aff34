"""The Noise page: its sweeps, and learning sigma."""

from playwright.sync_api import expect

import tremula
from tests.browser.driver import card_data, parameters, press, save


def test_sweeps_agree_and_a_learned_sigma_is_adopted_and_saved(visit):
    page = visit("noise", parser="shift-reduce", k=10, sigma=0.5)
    plots = page.locator(".js-plotly-plot")
    expect(plots).to_have_count(3)
    by_sigma = card_data(page, "oracle_uas-by-sigma-card").set_index(["list", "sigma"])
    assert set(by_sigma.index.get_level_values("list")) == {"multiplicative", "additive", "K-best"}
    press(page, "tab", "Quality against diversity")
    expect(plots).to_have_count(2)
    press(page, "tab", "Against K")
    expect(plots).to_have_count(3)
    by_k = card_data(page, "oracle_uas-by-k-card").set_index(["list", "k"])["oracle_uas"]
    assert by_k["Multiplicative, σ 0.5", 10] == by_sigma["oracle_uas"]["multiplicative", 0.5]

    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("has no separate development set")).to_be_visible()
    press(page, "radio", "The oracle tree")
    press(page, "button", "Learn sigma")
    press(page, "button", "Use this sigma")
    learned = tremula.load(save(page, "Download the model")).sigma()
    assert float(parameters(page)["sigma"]) == learned != 0.5
    assert card_data(page, "sigma-path-card")["sigma"][0] == 0.5


def test_a_long_sweep_can_be_stopped(visit):
    page = visit("noise", corpus="Danish-DDT", sweep="all", k=1000)
    expect(page.get_by_text("Trying each sigma on 565 sentences")).to_be_visible()
    page.locator(".stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("It learns on up to")).to_contain_text("development set of Danish")
