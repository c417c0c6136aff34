"""Other parsers' scores and lists, and the graph parser's exact distribution, in the app."""

import io
import json
import re

import numpy as np
from playwright.sync_api import expect

from tests.browser.driver import choose, press, upload

TEXT = "".join(
    f"{i}\t{form}\t_\t{{tag}}\t_\t_\t{head}\t_\t_\t_\n"
    for i, (form, head) in enumerate([("cats", 2), ("purr", 0)], 1)
)


def npz(*matrices):
    file = io.BytesIO()
    np.savez(file, *matrices)
    return file.getvalue()


def heads(page):
    return page.locator("table.shares")


def test_scores_give_exact_marginals_and_reach_review(visit):
    page = visit(corpus="upload")
    upload(page, "File to parse", "two.conllu", TEXT.format(tag="NOUN").encode())
    choose(page, "Model", "arc scores")
    upload(page, "File of scores", "big.npz", npz(np.zeros((4, 4))))
    expect(page.get_by_role("alert")).to_contain_text("has the shape (4, 4)")

    scores = np.zeros((3, 3))
    scores[2, 1] = np.log(3)  # Of the two trees, the gold one is three times as likely.
    upload(page, "File of scores", "s.npz", npz(scores))
    expect(heads(page).locator("thead th")).to_have_text(
        ["Head", "Perturbed", "K-best", "Gibbs", "Exact"]
    )
    expect(heads(page).locator("tbody td:last-child")).to_have_text(["75%", "25%"])
    expect(page.locator("table.scores thead")).to_contain_text("Gibbs")
    expect(page).to_have_url(re.compile("noise=gumbel"))
    press(page, "tab", "Heatmaps")
    expect(page.get_by_test_id("stPlotlyChart")).to_have_count(4)
    press(page, "link", "Review")
    expect(page.get_by_text("Judged by the model that you chose")).to_be_visible()
    choose(page, "Judged by", "Tremula")
    expect(page.get_by_text("too small to cross-validate")).to_be_visible()
    choose(page, "Judged by", "arc scores")
    expect(page.get_by_text("Judged by the model that you chose")).to_be_visible()
    press(page, "link", "Compare")
    expect(page.locator(".st-key-scores tbody th")).to_contain_text(
        ["Gumbel", "Multiplicative", "Gaussian", "K-best", "Gibbs"]
    )
    expect(page.locator(".st-key-scores")).not_to_contain_text("Additive")


def test_lists_need_no_tags_and_take_no_noise(visit):
    page = visit(corpus="upload", model="lists")
    upload(page, "File to parse", "two.conllu", TEXT.format(tag="_").encode())
    trees = [[0, 1], [2, 0], [2, 0], [2, 0], [2, 0]]
    upload(page, "File of lists", "l.jsonl", json.dumps({"heads": trees}).encode())
    expect(heads(page).locator("thead th")).to_have_text(["Head", "Given"])
    expect(heads(page).locator("tbody td:nth-child(2)")).to_have_text(["80%", "20%"])
    expect(page.get_by_role("slider", name="Sigma")).to_have_count(0)
    press(page, "tab", "Corpus")
    expect(page.locator("table.scores tr", has_text="MOM UAS")).to_contain_text("100.0")
    expect(page.locator(".stMain")).not_to_contain_text("K-best")
    press(page, "link", "Compare")
    expect(page.locator(".st-key-significance")).to_contain_text("Your lists")
    expect(page.locator(".stMain")).not_to_contain_text("K-best")
    press(page, "tab", "Confidence")
    expect(page.get_by_text("with no calibration")).to_be_visible()
    expect(page.locator(".stMain")).not_to_contain_text("HeadProb")


def test_the_layout_of_scores_is_told_or_chosen(visit):
    page = visit(corpus="upload", model="scores")
    upload(page, "File to parse", "two.conllu", TEXT.format(tag="NOUN").encode())
    upload(page, "File of scores", "s.npz", npz(np.array([[0.25, 0, 0.75], [0.5, 0.5, 0]])))
    expect(page.get_by_text("read as probabilities, [dependent, head], because")).to_be_visible()
    expect(page.get_by_text("cats ← purr · purr ← root")).to_be_visible()
    expect(heads(page).locator("tbody td:last-child")).to_have_text(["75%", "25%"])
    choose(page, "Layout", "head-dependent")
    expect(page.get_by_role("alert")).to_contain_text("n rows of n + 1")
    expect(heads(page)).to_have_count(0)


def test_parsed_files_join_into_a_list(visit):
    page = visit(corpus="upload", model="lists")
    gold = TEXT.format(tag="_").encode()
    other = gold.replace(b"\t0\t_", b"\t1\tacl").replace(b"\t2\t_", b"\t0\troot")
    upload(page, "File to parse", "two.conllu", gold)
    upload(page, "File of lists", "a.conllu", other)
    upload(page, "File 2, to join", "b.conllu", gold)
    upload(page, "File 3, to join", "c.conllu", gold)
    expect(heads(page).locator("tbody td:nth-child(2)")).to_have_text(["67%", "33%"])
