"""The Noise page: its sweeps, and learning sigma."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

import tremula
from tests.browser.driver import card_data, choose, parameters, press, save, upload
from tests.conftest import ROOT
from tremula.cli import cli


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
    press(page, "tab", "Sigma and K")
    expect(plots).to_have_count(2)
    gains = card_data(page, "oracle_gain-by-sigma-and-k-card").set_index(["sigma", "k"])
    point = by_sigma.loc["multiplicative", 0.5]
    assert gains["oracle_gain"][0.5, 10] == pytest.approx(point["oracle_uas"] - point["best_uas"])

    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("has no separate development set")).to_be_visible()
    press(page, "radio", "The oracle tree")
    press(page, "button", "Learn sigma")
    press(page, "button", "Use this sigma")
    learned = tremula.load(save(page, "Download the model")).sigma()
    assert float(parameters(page)["sigma"]) == learned != 0.5
    assert card_data(page, "sigma-path-card")["sigma"][0] == 0.5
    press(page, "radio", "additive")
    assert float(parameters(page)["sigma"]) != learned
    press(page, "radio", "multiplicative")
    assert float(parameters(page)["sigma"]) == learned


def test_a_downloaded_model_parses_as_the_app_did_in_a_command_and_when_uploaded(visit):
    def parsed():
        press(page, "tab", "Corpus")
        press(page, "button", "Write the MOM trees")
        return save(page, "Save parsed.conllu").read_text("utf-8")

    page = visit("noise", model="cross", parser="graph", noise="gumbel", k=5, tab="Learn sigma")
    press(page, "button", "Learn sigma")
    press(page, "button", "Use this sigma")
    model, sigma = save(page, "Download the model"), parameters(page)["sigma"]
    press(page, "link", "Explore")
    before = parsed()
    command = ["parse", str(ROOT / "data" / "demo" / "en.conllu"), "-m", str(model)]
    assert "HeadProb" in before and CliRunner().invoke(cli, command).stdout == before

    page = visit()
    choose(page, "Model", "that you saved")
    upload(page, "Saved model", "model.npz", model.read_bytes())
    assert parsed() == before
    assert [parameters(page)[name] for name in ("noise", "sigma", "k")] == ["gumbel", sigma, "5"]


def test_a_plot_is_saved_for_print_whatever_the_theme(visit):
    page = visit("noise", scheme="dark", parser="shift-reduce", k=2)
    page.locator(".js-plotly-plot").first.hover()
    svg = save(page, "Download plot").read_text("utf-8")
    assert ElementTree.fromstring(svg).get("width") == "291"
    assert set(re.findall(r"<text[^>]*fill: (rgb[^;]*)", svg)) == {"rgb(0, 0, 0)"}


def test_a_long_sweep_can_be_stopped(visit):
    page = visit("noise", corpus="Danish-DDT", sweep="all", k=1000)
    expect(page.get_by_text("Trying each sigma on 565 sentences")).to_be_visible()
    page.locator(".stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("button", name="Start again")).to_be_visible()
    press(page, "tab", "Learn sigma")
    expect(page.get_by_text("It learns on up to")).to_contain_text("development set of Danish")
