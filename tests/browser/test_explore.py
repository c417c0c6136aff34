import csv
import gzip
import io
import re
from itertools import pairwise
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import tremula
from tests.browser import viewing
from tests.browser.driver import (
    choose,
    click_grid,
    parameters,
    press,
    save,
    serve,
    settle,
    slide,
    upload,
)
from tests.mirror import mirror
from tremula.experiments import protocols
from tremula.figures.arcs import percent
from tremula.lists import metrics
from tremula.lists.methods import Method
from tremula.measure.evaluation import evaluate
from tremula.models import corpora, download
from tremula.models.training import train_parser

AWKWARD = ["<script>", "=1+1", "$x$", "**a**", r"\input", "<img src=x>"]
NAME = "**mine** $x$ -> `a` www.b.example @c.conllu"


def conllu(forms, heads=None):
    rows = [
        f"{i}\t{form}\t_\tNOUN\t_\t_\t{heads[i - 1] if heads else '_'}\t_\t_\t_\n"
        for i, form in enumerate(forms, 1)
    ]
    return "".join([*rows, "\n"]).encode()


def text_of(page, button):
    return save(page, button).read_text("utf-8-sig")


def words(page):
    expect(page.locator(".st-key-arcs .form").first).to_be_visible()
    return page.locator(".st-key-arcs .form").all_text_contents()


def heads(page, name):
    return viewing.tree(page.locator(f".st-key-tree-{name}"))


def scores(page, key="scores"):
    rows = page.locator(f".st-key-{key} tbody tr").all_inner_texts()
    return {name: cells for name, *cells in (row.split("\t") for row in rows)}


def assert_shows(page, trees):
    viewing.assert_shows(page.locator(".picture"), trees)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """A server with no treebanks, and the local mirror that it downloads from."""
    folder = tmp_path_factory.mktemp("bare")
    with (
        mirror() as source,
        serve(folder, TREMULA_DOWNLOAD_URL=source.url, no_proxy="127.0.0.1") as server,
    ):
        yield server, source


def test_a_deep_link_into_a_cold_server_gets_the_frame_and_explore_an_ambiguous_sentence(
    visit, bare
):
    page = visit("learn", on=bare[0])
    assert page.title() == "Learn · Tremula"
    assert not page.get_by_role("dialog").count()
    press(page, "link", "Explore")
    expect(page).to_have_url(re.compile("word="))
    link = parameters(page)
    assert set(link) >= {"corpus", "model", "parser", "noise", "sigma", "k", "seed", "sentence"}
    model = tremula.load("english")
    assert float(link["sigma"]) == pytest.approx(np.mean(model.sigma(link["noise"])), rel=0.01)
    sentence = corpora.demos()[0].read()[int(link["sentence"]) - 1]
    trees = model.sample(sentence, noise=link["noise"], sigma=float(link["sigma"]))
    assert_shows(page, trees)
    assert trees.marginals[:, int(link["word"])].max() < 0.7
    box = page.locator(".st-key-arcs svg").bounding_box()
    assert box["y"] < 150 and box["y"] + box["height"] < 900 and box["x"] + box["width"] < 1440
    assert page.get_by_text("sentences of English").is_visible()
    expect(page.get_by_text("against its model-labelled tree")).to_be_visible()


def test_every_panel_follows_the_sidebar_and_the_link_works_on_a_new_server(
    visit, start_server, treebanks
):
    page = visit(parser="shift-reduce", k=50)
    choose(page, "Language", "Danish")
    choose(page, "Model", "300 sentences")
    expect(page.get_by_text("300 sentences of Danish")).to_be_visible()
    danish = corpora.available(treebanks / "ud")["Danish-DDT"]
    model = train_parser(protocols.light_sample(danish.read("train")), parser="shift-reduce")
    sentences = danish.read()
    choose(page, "Sentence", sentences[41].text[:30])
    sentence, gold = sentences[41], sentences[41].heads

    assert_shows(page, model.sample(sentence, 50))
    press(page, "radio", "additive")
    assert_shows(page, model.sample(sentence, 50, noise="additive"))
    slide(page, "Sigma", 1)
    sigma = round(model.sigma("additive") + 0.01, 2)
    assert_shows(page, model.sample(sentence, 50, noise="additive", sigma=sigma))
    slide(page, "K, the number", -1)
    method = Method(k=20, noise="additive", sigma=sigma)
    trees, kbest = model.klist(sentence, method), model.kbest(sentence, 20)
    assert_shows(page, trees)
    summary = scores(page)
    assert summary["Oracle UAS"] == [f"{each.oracle_uas(gold):.1f}" for each in (trees, kbest)]
    assert summary["MOM UAS"][0] == f"{metrics.uas(trees.mom(), gold):.1f}"
    copied = page.url

    press(page, "tab", "Trees")
    named = {"gold": gold, "1-best": model.parse(sentence), "MOM": trees.mom()}
    for name, tree in (named | {"oracle": trees.oracle(gold)}).items():
        assert heads(page, name) == tree.tolist()
        assert page.locator(f".st-key-tree-{name} .wrong").count() == (tree != gold).sum()

    press(page, "tab", "Samples")
    counts = page.locator(".members tbody td:nth-child(2)")
    expect(counts).to_have_text(list(map(str, trees.distinct()[1])))

    press(page, "tab", "Heatmaps")
    for name, each in (("perturbed", trees), ("k-best", kbest)):
        plot = page.locator(f".st-key-{name}-marginals .js-plotly-plot")
        expect(plot.locator(".hm")).to_be_attached()
        cells = plot.evaluate("plot => plot.calcdata[0][0].z.map(row => [...row])")
        np.testing.assert_allclose(cells, each.marginals[:, 1:], atol=1e-6)

    press(page, "tab", "Corpus")
    expect(page.locator(".st-key-corpus-scores thead")).to_contain_text("K-best")
    whole = [evaluate(model, sentences, m, threads=1) for m in (method, Method("kbest", 20))]
    oracles = [f"{each.summary()['oracle_uas']:.1f}" for each in whole]
    assert scores(page, "corpus-scores")["Oracle UAS"] == oracles
    expect(page.locator(".st-key-oracle-by-k .scatterlayer .trace")).to_have_count(2)
    page.get_by_label("Search the corpus").fill(sentences[99].text.upper())
    page.keyboard.press("Enter")
    settle(page)
    click_grid(page, "sentences", 200, 50)
    expect(page.locator(".st-key-arcs .form")).to_have_text(sentences[99].forms)
    choose(page, "Order", "Most MOM gain")
    assert words(page) == list(sentences[whole[0].table["mom_gain"].idxmax()].forms)

    fresh = start_server("--treebanks", treebanks / "ud")
    again = visit(f"?{urlsplit(copied).query}", on=fresh)
    assert_shows(again, trees)
    settle(again)
    assert scores(again) == summary
    assert urlsplit(again.url).query == urlsplit(copied).query


def test_a_click_on_a_word_or_on_a_heatmap_shows_its_heads(visit):
    page = visit(sentence=1)
    page.locator('.st-key-arcs .word[data-word="9"]').click()
    expect(page.get_by_role("combobox", name="Word")).to_have_value("9 · umbrella")
    shown = page.locator(".shares tbody td:nth-child(2)").all_inner_texts()
    drawn = viewing.shares(page.locator(".picture"))
    assert shown[0].strip() == percent(max(s for (_, word), s in drawn.items() if word == 9))

    press(page, "tab", "Heatmaps")
    dot = page.locator(".st-key-perturbed-marginals .scatterlayer .trace").nth(1).locator(".point")
    expect(page.locator(".js-plotly-plot .hm")).to_have_count(2)
    dot.nth(4).scroll_into_view_if_needed()
    settle(page)
    dot.nth(4).hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("goat depends on")
    for _ in range(2):  # The same point works again once another word has been chosen.
        dot.nth(4).click(force=True)
        expect(page.get_by_role("combobox", name="Word")).to_have_value("5 · goat")
        page.get_by_role("combobox", name="Word").select_option("1 · The")
        settle(page)


def test_a_typed_sentence_keeps_its_word_across_tabs_and_gives_way_to_a_row(visit, demo):
    page = visit(text="dogs/NOUN bark/VERB", word=2, k=5)
    assert words(page) == ["dogs", "bark"]
    for tab in ("Trees", "Samples", "Heatmaps", "Corpus"):
        press(page, "tab", tab)
    assert parameters(page)["word"] == "2"
    click_grid(page, "sentences", 200, 50)
    expect(page.locator(".st-key-arcs .form")).to_have_text(demo[0].forms)


def test_an_upload_stays_text_and_stays_private(visit):
    page = visit(k=5)
    press(page, "button", "Upload your own file")
    upload(page, "File to parse", NAME, conllu(AWKWARD))
    assert words(page) == AWKWARD
    assert "UAS" not in page.locator(".st-key-scores").inner_text()
    assert not page.locator(".stMain script, .stMain img, .katex").count()
    for kind, text, count in [
        ("SVG", ">&lt;script&gt;</text>", 1),
        ("TikZ", r"\textbackslash{}input", 1),
        ("CoNLL-U", "HeadProb=", len(AWKWARD)),
    ]:
        press(page, "button", "Save")
        assert text_of(page, kind).count(text) == count

    press(page, "tab", "Heatmaps")
    expect(page.locator(".st-key-perturbed-marginals .xtick text")).to_have_text(AWKWARD)
    assert "'=1+1" in [row["form"] for row in csv.DictReader(io.StringIO(text_of(page, "CSV")))]
    press(page, "tab", "Corpus")
    expect(page.locator(".st-key-corpus-scores")).to_contain_text("mine")
    title = page.locator(".st-key-corpus-scores").inner_text()
    assert NAME in title.replace("\u2060", "")
    press(page, "button", "Write the MOM trees")
    assert text_of(page, "Save parsed.conllu").count("HeadProb=") == len(AWKWARD)

    stranger = visit(f"?{urlsplit(page.url).query}")
    expect(stranger.get_by_text("Upload a CoNLL-U file or plain text")).to_be_visible()
    assert not stranger.locator(".form").count()


def test_a_model_is_trained_here_once_there_is_a_sound_file_to_train_on(visit):
    page = visit(corpus="Arabic-PUD", model="light", sentence=2, k=5)
    expect(page.get_by_text("has no training file")).to_be_visible()
    choose(page, "Model", "on your file")
    upload(page, "File to train on", "bad.conllu", conllu("ab", [2, 1]))
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"line 1: .*cycle"))
    upload(page, "File to train on", "mine.conllu", conllu("abcde", [2, 0, 2, 5, 3]) * 12)
    expect(page.get_by_text("12 sentences of mine.conllu")).to_be_visible()
    expect(page).to_have_url(re.compile("sentence=2&word="))


@pytest.mark.parametrize("name", ["Hebrew-HTB", "Chinese-GSD"])
def test_sixty_words_stay_readable(visit, treebanks, name):
    sentences = corpora.available(treebanks / "ud")[name].read()
    index = min(range(len(sentences)), key=lambda i: abs(len(sentences[i]) - 60))
    page = visit(corpus=name, sentence=index + 1, k=10, scheme="dark")
    assert len(words(page)) == len(sentences[index]) >= 54
    boxes = page.locator(".st-key-arcs .form").evaluate_all(
        "all => all.map(word => word.getBoundingClientRect().toJSON())"
    )
    assert 280 < boxes[0]["left"] < 1440
    assert min(box["height"] for box in boxes) > 13
    boxes = boxes[::-1] if name.startswith("Hebrew") else boxes
    assert all(a["right"] < b["left"] for a, b in pairwise(boxes))


def test_corpus_work_leaves_the_sentence_free_and_can_be_stopped(visit):
    page = visit(corpus="English-EWT", k=1000, sigma=2, tab="Corpus", sentence=1)
    first = words(page)
    press(page, "button", "Next sentence")
    expect(page.locator(".st-key-arcs .form")).not_to_have_text(first)
    for left in (2, 1):
        expect(page.get_by_role("button", name="Stop").locator("visible=true")).to_have_count(left)
        page.locator(".stMain").get_by_role("button", name="Stop").first.click()
    expect(page.get_by_role("button", name="Start again")).to_have_count(2)


def test_a_missing_treebank_is_downloaded_only_on_request(visit, bare, treebanks):
    # The sample's test files are the official ones, so this one has the catalogue's hash.
    name = "Swedish-PUD"
    (file,) = download.catalogue()[name].files
    (path,) = (treebanks / "ud" / f"UD_{name}").glob("*-ud-test*")
    server, source = bare
    page = visit(on=server, corpus=name, k=5)
    expect(page.get_by_text("CC BY-SA 4.0")).to_be_visible()
    assert source.asked == []
    press(page, "button", "Download")
    expect(page.get_by_test_id("stAlert")).to_contain_text("HTTP 404")
    source.files[f"/UD_{name}/{file.commit}/{file.name}"] = gzip.decompress(path.read_bytes())
    press(page, "button", "Try again")
    assert tuple(words(page)) in {sentence.forms for sentence in tremula.read(path)}
    slide(page, "Sigma", 1)
    expect(page.get_by_role("combobox", name="Language")).to_have_value("Swedish · PUD 2.0")
