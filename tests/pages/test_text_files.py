"""Uploads of plain text, and of CoNLL-U without tags, in the language that the visitor names."""

from dataclasses import replace

import pytest

import tremula
from tests.pages import test_app_input
from tests.pages.test_app_input import VIEWS, rested, upload
from tests.pages.test_typed_text import choose, held, press, said, shown
from tests.pages.test_uploads import result
from tremula.text import treebank

open_page, turn_to = test_app_input.open_page, test_app_input.turn_to

GERMAN = "Die Kinder spielen\nFußball. Der Hund schläft im Garten.\n"


def opened(open_page, content, page="explore", **link):
    return upload(open_page(page, corpus="upload", k=2, **link), "File to parse", "a.txt", content)


def test_a_text_file_waits_for_its_language_and_is_then_a_corpus_on_every_page(open_page, turn_to):
    app = opened(open_page, b"\xef\xbb\xbf" + GERMAN.replace("\n", "\r\n").encode())
    assert "Choose the file’s language" in said(app)
    assert "kept Perturbed list" not in app.session_state
    press(app, "German")
    assert held(app, "model") == "german"
    assert shown(app).sentence.forms == ("Die", "Kinder", "spielen", "Fußball", ".")
    for page, view in dict(VIEWS).items():
        turn_to(app, page, **view)
        assert "by the model for German" in said(app) and not app.error, page
    assert result(app, "review").summary()["parsed"] == 2


def test_a_saved_model_reads_text_itself_and_starts_on_its_own_settings(open_page, tmp_path):
    german = tremula.load("german")
    replace(german, noise="additive", k=3).save(path := tmp_path / "mine.npz")
    app = open_page("explore", corpus="upload", language="English", model="saved")
    upload(app, "File to parse", "a.txt", GERMAN.encode())
    upload(app, "Saved model", path.name, path.read_bytes())
    assert "by the saved model" in said(app)
    assert shown(app).sentence.tags == german.read_text("Die Kinder spielen Fußball.")[0].tags
    assert (held(app, "noise"), held(app, "k")) == ("additive", 3)


def test_each_line_can_be_a_sentence(open_page):
    app = opened(open_page, GERMAN.encode(), language="German")
    rested(app.toggle("lines toggle").set_value(True).run())
    assert shown(app).sentence.text == "Die Kinder spielen"


@pytest.mark.parametrize("marker", ["1.", "(1)", "•", "1", "ANNA:"])
def test_a_list_from_a_word_processor_is_text(open_page, marker):
    app = opened(open_page, f"{marker}\tDie Kinder spielen.\n".encode(), language="German")
    assert shown(app).sentence.forms[-4:] == ("Die", "Kinder", "spielen", ".")


def test_a_file_in_another_script_gets_a_hint(open_page):
    app = opened(open_page, "学生在图书馆看书。\n".encode(), language="German")
    press(app, "Switch to Chinese")
    assert (held(app, "model"), shown(app).sentence.forms[0]) == ("chinese", "学生")


def test_constituency_reads_english_text_and_says_so(open_page):
    app = open_page("constituency", phrases="upload", k=2)
    upload(app, "File to parse", "a.txt", b"The dog sleeps (again). It is tired.\n")
    assert len(app.selectbox("tree").options) == 2
    assert "split and tagged as English" in said(app)


@pytest.mark.parametrize("page", ["explore", "review"])
def test_tag_the_file_takes_the_tagger_of_the_files_language(open_page, page):
    [sentence] = tremula.load("de").read_text("Die Kinder spielen Fußball.")
    bare = treebank.write(treebank.with_tags(sentence, ["_"] * len(sentence)))
    app = opened(open_page, bare.encode(), page)
    for language in ("", "Danish"):
        assert "Tag the file" not in [b.label for b in choose(app, "language", language).button]
    press(choose(app, "language", "German"), "Tag the file")
    assert result(app, "tags").read()[0].tags == sentence.tags


@pytest.mark.parametrize("name", ["mine.txt", "mine.conllu.gz", "upload"])
def test_tag_the_file_is_offered_whatever_the_file_is_called(open_page, cases, name):
    app = open_page("review", corpus="upload", language="English")
    press(
        upload(app, "File to parse", name, (cases / "no-tags.conllu").read_bytes()), "Tag the file"
    )
    assert not app.error and result(app, "review").summary()["arcs"]
