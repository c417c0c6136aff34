"""Uploads from other tools, and uploads with a faulty sentence, on the pages that read them."""

import io

import numpy as np
import pytest

from tests.conftest import ROOT
from tests.pages import test_app_input
from tests.pages.test_app_input import QUICK, rested, upload

open_page, turn_to = test_app_input.open_page, test_app_input.turn_to

CASES = ROOT / "tests" / "cases"
CLEAN = (CASES / "clean.conllu").read_bytes()
FAULTY = CLEAN.replace(b"3\tthe\t_", b"3\tthe")  # in line 5, of the first sentence
PAGES = ("explore", "compare", "noise", "tagging")


def other(name):
    return (CASES / "other-tools" / name).read_bytes()


def opened(open_page, content, **link):
    app = open_page("explore", corpus="upload", **QUICK, **link)
    return upload(app, "File to parse", "mine", content)


def skipped(app):
    assert not app.error
    [table] = (table.value for table in app.dataframe if "cause" in table.value)
    return list(zip(table["file"], table["line"].fillna(0), strict=True))


def notes(app):
    return " ".join(info.value for info in app.info)


def result(app, name):
    [work] = app.session_state[f"results of {name}"].values()
    return work.future.result().result


def test_a_faulty_sentence_is_listed_on_every_page_and_written_back(open_page, turn_to):
    saved = b"\xef\xbb\xbf" + FAULTY.replace(b"\n", b"\r\n")
    app = opened(open_page, saved)
    for page in PAGES:
        assert skipped(turn_to(app, page)) == [("mine", 5)], page
    turn_to(app, "explore", tab="Corpus").button("start parsed corpus").click()
    first, second, _ = result(rested(app), "parsed corpus").encode().split(b"\r\n\r\n")
    assert saved.startswith(first)
    assert second.count(b"HeadProb") == 5


def test_a_sentence_that_the_model_refuses_is_listed(open_page):
    assert skipped(opened(open_page, CLEAN.replace(b"ADP", b"IN"))) == [("mine", 7)]


def test_a_faulty_sentence_is_left_out_of_training(open_page):
    app = upload(open_page("explore", model="upload", **QUICK), "File to train on", "mine", FAULTY)
    assert skipped(app) == [("mine", 5)]
    assert result(app, "training").training.sentences == 1


@pytest.mark.parametrize(("content", "fault"), [(FAULTY, ("mine", 5)), (CLEAN, ("scores", 0))])
def test_given_scores_go_on_past_a_faulty_sentence_or_matrix(open_page, content, fault):
    np.savez(scores := io.BytesIO(), np.zeros((3, 3)), np.zeros((6, 6)))
    app = opened(open_page, content, model="scores")
    assert skipped(upload(app, "File of scores", "scores", scores.getvalue())) == [fault]


def test_a_placeholder_is_noted_on_every_page_and_to_nobody_else(open_page, turn_to):
    app = opened(open_page, other("placeholder-zeros.conllu"))
    for page in (*PAGES, "review"):
        assert notes(turn_to(app, page)).count("only a placeholder") == 1, page
    assert result(app, "review").summary()["parsed"] == 2
    assert "placeholder" not in notes(open_page("explore", **QUICK))


def test_another_tag_set_can_be_tagged_again(open_page):
    app = opened(open_page, other("penn-tags.conllu"))
    assert ["another tag set" in error.value for error in app.error] == [True]
    rested(app.selectbox("language").set_value("English").run()).button("start tags").click()
    assert not rested(app).error
    assert "were replaced" in notes(app)
    assert b"\tShe\t_\tPRON\tPRP\t" in result(app, "tags").upload


def test_brackets_are_noted_and_skipped_too(open_page):
    content = other("historical.psd") + b"( (IP-MAT (N a b)))\n"
    app = open_page("constituency", phrases="upload", **QUICK)
    assert skipped(upload(app, "File to parse", "mine", content)) == [("mine", 17)]
    assert "historical" in notes(app)
