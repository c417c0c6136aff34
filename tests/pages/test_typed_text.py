"""Text typed on Explore and Tagging, in languages with a model and without."""

import pytest
import streamlit as st

import tremula
from tests.pages import test_app_input
from tests.pages.test_app_input import rested
from tremula.models import corpora, gallery, lookup, shipped

open_page, turn_to = test_app_input.open_page, test_app_input.turn_to

PARAGRAPH = "Dr. Lee runs OS/X on TCP/IP. It works well. I saw her duck."


def shown(app):
    """The list that Explore draws."""
    return app.session_state["kept by name"]["Perturbed list"].future.result().result.trees


def held(app, name):
    return app.session_state["url"].values[name]


def said(app):
    """The page's prose, without Markdown's escapes."""
    nodes = (*app.markdown, *app.caption, *app.info, *app.warning, *app.error)
    return " ".join(node.value for node in nodes).replace("\\", "").replace("\u2060", "")


def enter(app, text):
    return rested(app.text_input("text").set_value(text).run())


def press(app, label):
    [button] = (button for button in app.button if label in button.label.replace("\\", ""))
    return rested(button.click().run())


def choose(app, key, value):
    return rested(app.selectbox(key).set_value(value).run())


@pytest.fixture
def danish(open_page, tiny_treebanks, monkeypatch):
    """As `open_page`, on a server that has a Danish treebank and no Danish model."""
    monkeypatch.setenv("TREMULA_TREEBANKS", str(tiny_treebanks))
    yield open_page
    st.cache_resource.clear()


def test_each_demo_opens_on_its_own_model_unless_another_was_chosen(open_page):
    app = open_page("explore", k=2, sentence=1)
    for demo in corpora.demos():
        choose(app, "corpus", demo.id)
        assert held(app, "model") == demo.language.lower()
        assert shown(app).maker.training.languages == (demo.language,)
        assert not (app.error or app.warning or app.info)
    choose(choose(app, "model", "cross"), "corpus", "German-demo")
    assert "It never saw German" in said(app)


@pytest.mark.parametrize(
    ("language", "text", "word", "tag"),
    [
        ("German", "Die Kinder spielen Fußball.", "spielen", "VERB"),
        ("Chinese", "学生在图书馆看书。", "学生", "NOUN"),
        ("Arabic", "كتب الطالب رسالة إلى صديقه.", "إلى", "ADP"),
    ],
)
def test_typed_text_is_read_by_the_languages_model_and_parsed_by_the_chosen_one(
    open_page, language, text, word, tag
):
    app = enter(open_page("explore", corpus=f"{language}-demo", model="cross", k=5), text)
    [expected], trees = tremula.load(language).read_text(text), shown(app)
    assert (trees.sentence.forms, trees.sentence.tags) == (expected.forms, expected.tags)
    assert expected.tags[expected.forms.index(word)] == tag
    assert (held(app, "model"), held(app, "parser")) == ("cross", "mixed")
    again = shipped.cross_lingual(language).klist(expected, trees.method)
    assert trees.heads.tolist() == again.heads.tolist()


def test_a_paragraph_is_stepped_through_and_its_link_gives_the_same_trees(open_page, turn_to):
    app = enter(open_page("explore", k=5), PARAGRAPH)
    assert shown(app).sentence.text == "Dr. Lee runs OS/X on TCP/IP."
    before = len(shown(app).sentence) + len(shown(press(app, "Next sentence")).sentence)
    turn_to(press(app, "Next sentence"), "explore", tags=f"{before + 4}:INTJ")
    trees = shown(app)
    assert (trees.sentence.text, trees.sentence.tags[3]) == ("I saw her duck.", "INTJ")
    assert "INTJ" not in shown(press(app, "Previous sentence")).sentence.tags
    other = shown(open_page("explore", **press(app, "Next sentence").query_params))
    assert other.sentence.tags == trees.sentence.tags
    assert other.heads.tolist() == trees.heads.tolist()
    assert len(turn_to(app, "tagging").selectbox("part").options) == 3


@pytest.mark.parametrize("tags", ["4:VREB", "5:VERB", "0:X", "duck", "4:VERB;3:PRON"])
def test_a_bad_correction_in_a_link_is_named(open_page, tags):
    app = open_page("explore", text="I saw her duck", tags=tags, k=2)
    assert f"Its tags, “{tags}”" in said(app)
    assert held(app, "tags") == ""


@pytest.mark.parametrize("page", ["explore", "tagging"])
def test_another_script_gets_a_hint_whose_button_keeps_the_text(open_page, page):
    text = "Дети играют в футбол."
    app = enter(open_page(page, k=2), text)
    assert "Cyrillic script, which English does not use" in said(app)
    press(app, "Switch to Russian")
    assert (held(app, "corpus"), held(app, "text")) == ("Russian-demo", text)
    assert not app.warning


def test_with_tag_doubt_the_samples_keep_their_own_tags(open_page):
    app = open_page("explore", text="We watched her swing.", k=30)
    assert shown(app).tags is None
    rested(app.toggle("doubt toggle").set_value(True).run())
    assert {tags[3] for tags in shown(app).tags} >= {"NOUN", "VERB"}


def test_a_paste_too_long_for_a_link_can_be_opened_as_a_corpus(open_page):
    app = open_page("explore", k=2)
    app.text_input("text").set_value("The old dog sleeps here. " * 100).run()
    press(app, "Open it as a corpus")
    assert (held(app, "corpus"), held(app, "language")) == ("upload", "English")
    assert len(app.selectbox("sentence").options) == 100


def test_an_example_opens_with_one_click_from_any_settings(open_page):
    example = gallery.examples()[-1]
    app = open_page("explore", corpus="German-demo", model="cross", k=2, sigma=3)
    app.button("examples").click().run()
    # AppTest runs the whole page, where a browser would run the open dialog alone.
    app.button("examples").click()
    press(app, example.text)
    trees = shown(app)
    assert (trees.sentence.text, len(trees)) == (example.text, 100)
    assert trees.maker.training.languages == (example.language,)
    assert trees.sentence.forms[held(app, "word") - 1] == example.word
    assert example.first_reading in said(app)


def test_a_language_without_a_model_says_so_and_gets_one_that_is_kept(danish):
    app = enter(danish("explore", corpus="Danish-DDT", k=2), "Die Kinder spielen.")
    assert "Training on **Danish · DDT**" in said(app)
    assert shown(app).sentence.text != "Die Kinder spielen."
    assert not lookup.has_model("Danish")

    app.button("start model for text").click().run()
    st.cache_resource.clear()  # Its entries expire during a real training.
    rested(app)
    assert shown(app).sentence.forms == ("Die", "Kinder", "spielen", ".")
    assert held(app, "model") == "danish"
    assert tremula.load("da").training.sentences == 8

    st.cache_resource.clear()  # as after a restart
    link = dict(app.query_params)
    assert shown(danish("explore", **link)).heads.tolist() == shown(app).heads.tolist()
    assert "so its trees differ" in said(danish("explore", **link | {"trained_on": "other data"}))


def test_with_no_treebank_the_way_is_a_download_and_tagged_words_need_no_model(open_page):
    app = open_page("explore", corpus="upload", language="Swedish", k=2)
    test_app_input.upload(app, "File to parse", "mine.txt", b"Barnen spelar fotboll.\n")
    assert "first download **Swedish · " in said(app) and "2.16**" in said(app)
    assert "kept Perturbed list" not in app.session_state
    test_app_input.upload(app, "File to parse", "mine.txt", b"Barnen/NOUN spelar/VERB.\n")
    assert shown(app).sentence.tags == ("NOUN", "VERB", "PUNCT")


def test_a_link_to_typed_text_needs_only_its_language(open_page):
    app = open_page("explore", corpus="German-GSD-2.16", text="Wir lesen.", k=2)
    assert shown(app).sentence.text == "Wir lesen." and not app.warning
