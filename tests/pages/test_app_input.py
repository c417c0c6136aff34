"""Junk in every link and every upload. Streamlit's `AppTest` stands in for the browser."""

import gzip
import re
from concurrent.futures import wait
from itertools import cycle
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from pages.parts.learn.steps import STEPS
from pages.parts.runtime import navigation

APP = Path(__file__).parents[2] / "app.py"
QUICK = {"k": 2, "parser": "shift-reduce"}
PANELS = ("Marginals", "Readings", "Trees", "Samples", "Derivation")
VIEWS = [
    *(("explore", {"tab": tab}) for tab in ("Summary", "Trees", "Samples", "Heatmaps", "Corpus")),
    *(
        ("compare", {"tab": t})
        for t in ("Scores", "Whole lists", "Gains", "Confidence", "Sentences", "Disagreements")
    ),
    *(("noise", {"tab": tab}) for tab in ("Against sigma", "Against K", "Learn sigma")),
    *(("noise", {"tab": tab}) for tab in ("Sigma and K", "Quality against diversity")),
    ("review", {}),
    ("tagging", {}),
]
OTHER_VIEWS = [
    ("results", {"tab": "Lightly supervised"}),
    *(("learn", {"step": step}) for step in STEPS),
    *(("constituency", {"panel": p}) for p in PANELS),
    ("constituency", {"phrases": "typed", "panel": "Marginals"}),
    ("explore", {"text": "I saw her duck", "tab": "Summary"}),
]
AWKWARD = ["<script>", "**a**", "$x$", "=1+1", r"\input"]
# What each kind of element would read as markup. Any other kind is taken to read Markdown.
MARKUP = {
    **dict.fromkeys(["dataframe", "selectbox", "multiselect", "text_input", "code"], ()),
    **dict.fromkeys(["html", "bidi_component"], ("<script>",)),
    "plotly_chart": ("<script>", "u003cscript", "$x$"),
}
JUNK = ["nan", "-1", "1e999", "", "9" * 5000, "**a** <script> $x$ \0"]
FILES = {
    "empty": b"",
    "binary": bytes(range(256)),
    "cut gzip": gzip.compress(b"1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n" * 99)[:30],
    "cut zip": b"PK\x03\x04\x14\x00",
    "markup": b"(S (NP **a** <script> $x$ [(",
}


def rested(app):
    """Run until no background work is left."""
    while not app.run().exception and app.get("progress"):
        state = app.session_state
        wait([job.future for name, job in state.items() if name.startswith("job ") and job], 5)
    assert not app.exception
    return app


@pytest.fixture
def open_page(monkeypatch, tmp_path):
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path))
    monkeypatch.setenv("TREMULA_TREEBANKS", "")
    st.cache_resource.clear()  # It holds which corpora and models there are.

    def open_page(name, **link):
        monkeypatch.setattr(navigation, "_HOME", name)  # AppTest opens no other page.
        app = AppTest.from_file(APP, default_timeout=600)
        app.query_params.update({key: str(value) for key, value in link.items()})
        return rested(app)

    return open_page


@pytest.fixture
def turn_to(monkeypatch):
    def turn_to(app, name, **link):
        monkeypatch.setattr(navigation, "_HOME", name)
        app.session_state["url"].page = None  # as on coming from another page
        app.query_params = {key: str(value) for key, value in link.items()}
        return rested(app)

    return turn_to


def upload(app, label, name, content):
    (box,) = (box for box in app.file_uploader if box.label == label)
    box.set_value((name, content, "application/octet-stream"))
    return rested(app)


def assert_refused(app, clean, count):
    assert app.query_params == clean and not app.error
    assert [warning.value.count("Its ") for warning in app.warning] == [count]


def test_on_every_page_junk_in_a_link_is_named_once_and_changes_nothing(open_page, turn_to):
    """One visitor goes to them all, so none may be upset by what another left behind."""
    app, junk = open_page("explore", **QUICK), cycle(JUNK)
    for name, view in VIEWS + OTHER_VIEWS:
        clean = turn_to(app, name, **view).query_params
        spoilt = {key: next(junk) for key in clean if key not in {*view, *QUICK}}
        spoilt |= {
            key: "a" * 2001
            for key in ("text", "tags", "tagged", "lists", "systems", "corpora")
            if key in spoilt
        }
        assert_refused(turn_to(app, name, **view, **spoilt), clean, len(spoilt))


def test_no_number_takes_junk(open_page, turn_to):
    app = open_page("explore", sentence=1, parser="shift-reduce")
    clean = app.query_params
    for junk in JUNK:
        assert_refused(turn_to(app, "explore", k=junk, sigma=junk, seed=junk, word=junk), clean, 4)
    assert_refused(turn_to(app, "explore", k=0, sigma=20.01, seed=2**32, word=0), clean, 4)
    assert_refused(turn_to(app, "explore", k=1001, seed=0.5, word=99), clean, 3)


def test_the_ends_of_each_range_work(open_page, turn_to):
    ends = {"k": 1, "seed": 2**32 - 1, "top": 0.01, "samples": 1, "keep": 64, "shake": 1000}
    app = open_page("explore", **ends)
    for (name, view), sigma in zip(VIEWS + OTHER_VIEWS, cycle([0, 20]), strict=False):
        turn_to(app, name, **view, **ends, sigma=sigma, phrase_sigma=sigma, strength=0, lists="")
        assert not [alert.value for alert in (*app.error, *app.warning)], (name, view)


@pytest.mark.parametrize(
    ("name", "link", "message"),
    [
        ("explore", {"text": "\u200b"}, "no words"),
        ("explore", {"text": "!" + " !" * 999, "tags": "0:X,-1:X,:,9999:X,1:<b>"}, "Its tags"),
        ("explore", {"text": "\0 \\input $x$", "doubt": "on", "tags": "1:VERB"}, None),
        ("explore", {"sentence": 1, "fixed": "1:<b>"}, "Its fixed"),
        ("explore", {"sentence": 1, "fixed": "1:99"}, "head 99"),
        ("explore", {"sentence": 1, "fixed": "1:2,2:1"}, "make a cycle"),
        ("explore", {"text": "I saw her duck", "doubt": "on", "fixed": "3:2"}, None),
        ("tagging", {"text": "a/NOUN b/junk"}, None),
        ("constituency", {"phrases": "typed", "tagged": ""}, "The typed text"),
        ("constituency", {"phrases": "typed", "tagged": "((("}, "The typed text"),
        ("constituency", {"phrases": "typed", "tagged": "a", "panel": "Derivation"}, None),
        ("compare", {"lists": "additive:nan,kbest:1,**a**,additive:-1,gibbs,,"}, "left out"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_free_text_in_a_link_gives_a_result_or_one_message(open_page, name, link, message):
    app = open_page(name, **link, **QUICK)
    shown = [message in alert.value for alert in (*app.error, *app.warning)]
    assert shown == ([True] if message else [])


@pytest.mark.parametrize(
    ("name", "link", "label"),
    [
        *(
            (name, {"corpus": "upload"}, "File to parse")
            for name in ("explore", "review", "tagging")
        ),
        ("explore", {"model": "upload"}, "File to train on"),
        ("explore", {"model": "saved"}, "Saved model"),
        ("explore", {"model": "scores"}, "File of scores"),
        ("explore", {"model": "lists"}, "File of lists"),
        ("constituency", {"phrases": "upload"}, "File to parse"),
        ("constituency", {"phrase_model": "upload"}, "Model file"),
    ],
    ids=str,
)
def test_a_broken_upload_gets_one_message_that_names_it(open_page, name, link, label):
    app = open_page(name, **link, **QUICK)
    for kind, content in FILES.items():
        upload(app, label, "**mine**", content)
        assert [r"\*\*mine\*\*" in error.value for error in app.error] == [True], kind


@pytest.mark.parametrize("case", ["one word", "no-heads", "cycle", "no-tags"])
def test_an_unusual_upload_gives_every_page_a_result_or_one_message(
    open_page, turn_to, cases, case
):
    word = b"1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n"
    content = word if case == "one word" else (cases / f"{case}.conllu").read_bytes()
    app = upload(open_page("explore", corpus="upload", **QUICK), "File to parse", "mine", content)
    for name, view in VIEWS:
        messages = [error.value for error in turn_to(app, name, **view).error]
        assert len(messages) <= (case == "no-tags"), (name, view, messages)


def assert_stays_text(app):
    """No element is sent a word in a form that it would read as markup."""
    shown = False
    for node in (*app.main, *app.sidebar):
        sent = str(node.proto).replace("\\\\", "\\")
        shown |= bool(re.search(r"script(\\*>|&(amp;)?gt;|\\+u003e)", sent))
        if node.type == "bidi_component" and "<svg" not in sent:
            continue  # The viewer's data is JSON, which its script only ever sets as text.
        live = [word for word in MARKUP.get(node.type, AWKWARD[:3]) if word in sent]
        assert not live, node.type
    assert shown


def test_awkward_words_ids_labels_and_file_names_stay_text(open_page, turn_to):
    name = " ".join(AWKWARD)
    rows = [
        f"{i}\t{word}\t_\t{{tag}}\t_\t_\t{i - 1}\t{word}\t_\t_\n"
        for i, word in enumerate(AWKWARD, 1)
    ]
    text = f"# sent_id = {name}\n{''.join(rows)}\n"
    app = open_page("explore", corpus="upload", language="English", **QUICK)
    for tag, model in (("NOUN", "cross"), (AWKWARD[0] + AWKWARD[1], "upload")):
        content = (text.format(tag=tag) * 3).encode()
        upload(turn_to(app, "explore", model=model), "File to parse", name, content)
        if model == "upload":
            upload(app, "File to train on", name, content)
        for page, view in VIEWS:
            assert_stays_text(turn_to(app, page, **view))
    for page in ("explore", "tagging"):
        typed = " ".join(f"{word}/X" for word in AWKWARD)
        assert_stays_text(turn_to(app, page, corpus="English-demo", model="cross", text=typed))

    leaves = "".join(f"({word} ({word} {word}))" for word in AWKWARD)
    upload(
        turn_to(app, "constituency", phrases="upload"),
        "File to parse",
        name,
        f"(S {leaves})".encode(),
    )
    for panel in (*PANELS, "Corpus"):
        assert_stays_text(turn_to(app, "constituency", panel=panel, derive="gold", decision=2))


def test_the_baseline_stays_when_a_list_is_added_or_the_sidebars_is_renamed(open_page):
    app = open_page("compare", **QUICK, sigma=0.5, lists="kbest", against="Multiplicative, σ 0.5")
    app.multiselect[0].select("additive")
    assert rested(app).selectbox("against").value == "Multiplicative, σ 0.5"
    app.slider("sigma").set_value(0.6)
    assert rested(app).selectbox("against").value == "Multiplicative, σ 0.6"
