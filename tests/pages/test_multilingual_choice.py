"""The multilingual model in the app, with a random head on the tiny encoder."""

import pytest
import streamlit as st
from huggingface_hub import constants

from tests.pages import test_app_input
from tests.pages.test_app_input import rested, upload
from tests.pages.test_typed_text import shown
from tremula import InputError
from tremula.parsers.encoder import hub

open_page = test_app_input.open_page
pytestmark = pytest.mark.usefixtures("tiny_encoder")
LINK = {"model": "multilingual", "k": 5}


def said(app):
    return " ".join(each.value for each in (*app.markdown, *app.caption, *app.info, *app.error))


def press(app, label):
    (button,) = (button for button in app.button if button.label == label)
    button.click()
    return rested(app)


@pytest.fixture
def no_encoder(monkeypatch, tmp_path):
    monkeypatch.setenv(hub.FOLDER_VARIABLE, "")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))


def test_the_download_waits_for_its_button_and_can_be_tried_again(
    open_page, no_encoder, tiny_encoder, monkeypatch
):
    calls = []

    def download(progress):
        calls.append(progress)
        if len(calls) == 1:
            raise InputError("The server cannot be reached")
        hub.adopt(tiny_encoder)
        return tiny_encoder

    monkeypatch.setattr(hub, "download", download)
    app = open_page("explore", **LINK)
    assert "GB" in said(app) and "**MIT** licence" in said(app) and not calls
    assert "cannot be reached" in said(press(app, "Download the encoder"))
    assert "mixes the encoder" in said(press(app, "Try again"))


def test_a_folder_can_be_named_in_place_of_the_download(
    open_page, no_encoder, tiny_encoder, monkeypatch
):
    monkeypatch.setattr(type(st.context), "ip_address", "another computer's")
    assert not open_page("explore", **LINK).text_input
    monkeypatch.setattr(type(st.context), "ip_address", None)
    app = open_page("explore", **LINK)
    for folder, words in (
        ("~nobody here", "no such folder"),
        ("x" * 5000, "no such folder"),
        (tiny_encoder.parent, "lacks config"),
        (f'"{tiny_encoder}" ', "mixes the encoder"),
    ):
        app.text_input("encoder folder").set_value(str(folder))
        assert words in said(rested(app))


def test_each_member_is_shown_alone(open_page):
    app = open_page("explore", text="The dog barks.", **LINK)
    for member, sources in {
        "multilingual": {"encoder", "forward", "backward", "graph"},
        "encoder": {"encoder"},
        "mixed": {"forward", "backward", "graph"},
        "graph": {"graph"},
        "shift-reduce": {"shift-reduce"},
    }.items():
        app.selectbox("members").set_value(member)
        trees = shown(rested(app))
        assert set(trees.sources) <= sources and set(trees.sources) >= sources & {member}
        assert ("alone" in said(app)) == (member != "multilingual")


def test_a_text_file_needs_no_model_of_its_language(open_page):
    app = open_page("explore", corpus="upload", language="Basque", k=5)
    upload(app, "File to parse", "text.txt", b"Txakurra dator. Katua badoa.")
    press(app, "Use the multilingual model instead")
    assert "by the multilingual model" in said(app) and "has seen no trees" in said(app)


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("explore", {"tab": "Heatmaps", "text": "I saw her duck", "doubt": "on"}),
        ("compare", {"tab": "Confidence"}),
        ("compare", {"members": "graph", "systems": "name=E,model=multilingual,parser=encoder"}),
        ("noise", {"tab": "Against K", "members": "encoder"}),
        ("review", {"judge": "multilingual"}),
    ],
)
def test_every_page_takes_it(open_page, page, link):
    app = open_page(page, **LINK | link)
    assert not app.error and "has seen English trees" in said(app)


def test_review_says_what_a_second_judge_may_have_seen(open_page):
    app = open_page("review")
    assert "multilingual" not in said(app)
    rested(app.toggle("second toggle").set_value(True).run())
    [plan] = (each.value for each in app.caption if "multilingual" in each.value)
    assert "public UD" in plan and not app.error


def test_review_goes_on_while_the_second_judge_is_missing(open_page, no_encoder):
    app = open_page("review", second="on")
    assert "Download the encoder" in [button.label for button in app.button]
    assert "arcs to check" in app.subheader[0].value
