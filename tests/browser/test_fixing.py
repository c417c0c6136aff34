"""Fixing arcs: in a saved page, which filters its trees, and on Explore, which parses again."""

import random

import numpy as np
import pytest
from playwright.sync_api import expect

import tremula
from tests.browser.driver import card_data, choose, parameters, press, save, settle
from tests.browser.viewing import assert_shows, fixed, keys, middle, shares, tree, word
from tremula.models import shipped

SENTENCE = tremula.Sentence.from_words(["She", "saw", "men", "with", "hats"])
TREES = tremula.KList(
    3 * [[2, 0, 2, 5, 3]] + 2 * [[2, 0, 2, 5, 2]] + [[2, 0, 2, 3, 2], [3, 3, 0, 5, 3]], SENTENCE
)
LINK = {"model": "cross", "sentence": 1, "sigma": 1, "k": 20}


@pytest.fixture(scope="module")
def model():
    return shipped.cross_lingual("English")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    path = tmp_path_factory.mktemp("fixing") / "lesson.html"
    tremula.show([TREES, TREES.first(3)]).save(path)
    return path


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def said(page, role):
    return page.locator(".fixedArcs").get_by_role(role, include_hidden=True).inner_text()


def assert_filtered(page, arcs):
    picture = page.locator(".picture")
    assert fixed(picture) == arcs
    agree = (TREES.heads[:, [w - 1 for w in arcs]] == list(arcs.values())).all(axis=1)
    assert_shows(picture, TREES.take(np.flatnonzero(agree)))


def test_an_arc_an_answer_a_head_and_a_drag_are_one_act(open_file, lesson):
    page = open_file(lesson, "#word=5")
    answer = page.locator('.oneChoice [data-arc="5:2"]')
    rival = page.locator('.picture .label[data-word="5"][data-head="2"]')
    for act in (
        lambda: page.mouse.click(*middle(rival)),
        answer.click,
        page.locator('.heads [data-arc="5:2"]').click,
        lambda: word(page, 5).drag_to(word(page, 2)),
    ):
        act()
        assert_filtered(page, {5: 2})
        assert answer.get_attribute("aria-pressed") == "true" and "fixed=5%3A2" in page.url
        assert "There is no parser here" in said(page, "status")
        page.go_back()
        expect(page.locator(".chip")).to_have_count(0)
        assert_filtered(page, {})


def test_the_keyboard_alone_fixes_and_undoes(open_file, lesson):
    page = open_file(lesson, "#word=4")
    page.get_by_role("button", name="Fix an arc").press("Enter")
    keys(page, "ArrowLeft Escape")
    assert_filtered(page, {})
    keys(page, "Enter ArrowLeft Enter ArrowLeft ArrowLeft Enter ArrowUp Enter")
    assert_filtered(page, {2: 0, 4: 3})
    keys(page, "Delete")
    assert_filtered(page, {4: 3})
    keys(page, "End Enter Enter")
    assert_filtered(page, {4: 3, 5: 2})
    page.get_by_role("button", name="Undo all").press("Enter")
    assert_filtered(page, {})
    expect(word(page, 5)).to_be_focused()


def test_a_finger_taps_or_drags(open_file, lesson):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    page = open_file(lesson, **phone)
    word(page, 4).tap()
    page.get_by_role("button", name="Fix an arc").tap()
    word(page, 5).tap()
    assert_filtered(page, {4: 5})

    touch = page.context.new_cdp_session(page)
    path = np.linspace(middle(word(page, 5)), middle(word(page, 2)), 6).tolist()
    for kind, (x, y) in zip(["touchStart"] + 5 * ["touchMove"], path, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".chip")).to_have_count(2)
    assert_filtered(page, {4: 5, 5: 2})


def test_when_no_tree_is_left_the_page_says_so(open_file, lesson):
    page = open_file(lesson, "#fixed=5:2")
    word(page, 1).drag_to(word(page, 3))
    assert "None of 7 trees agrees" in page.locator(".legend").inner_text()
    assert set(shares(page.locator(".picture"))) == {(3, 1), (2, 5)}
    click(page, "Undo hats on saw")
    assert_filtered(page, {1: 3})
    click(page, "Next sentence")
    assert not fixed(page.locator(".picture")) and "fixed" not in page.url


def test_the_page_refuses_just_what_the_engine_does(open_file, lesson):
    page, draw = open_file(lesson), random.Random(0)
    verdicts = set()
    for _ in range(40):
        arcs = {w: draw.randint(0, 6) for w in draw.sample(range(1, 6), draw.randint(2, 5))}
        try:
            tremula.Fixed(arcs).check(SENTENCE)
            allowed = True
        except tremula.InputError:
            allowed = False
        verdicts.add(allowed)
        page.goto(f"{lesson.as_uri()}#fixed={','.join(f'{w}:{h}' for w, h in arcs.items())}")
        assert fixed(page.locator(".picture")) == (arcs if allowed else {})
        assert bool(said(page, "alert")) != allowed
    assert verdicts == {True, False}
    assert "such as 7:2" in said(open_file(lesson, "#fixed=<b>"), "alert")


def test_a_refusal_names_the_words_and_loses_nothing(open_file, lesson):
    page = open_file(lesson, "#fixed=2:0,4:5")
    word(page, 5).drag_to(word(page, 4))
    assert all(part in said(page, "alert") for part in ("with", "hats", "cycle"))
    word(page, 3).press("Enter")
    keys(page, "ArrowUp Enter")
    assert all(part in said(page, "alert") for part in ("saw", "men", "one root"))
    assert_filtered(page, {2: 0, 4: 5})


@pytest.mark.filterwarnings("ignore:Where fixed arcs cross")
def test_arcs_that_a_list_was_made_with_are_shown_and_stay(open_file, model, demo, tmp_path):
    trees = model.sample(demo[0], 10, fixed={1: 4})
    tremula.show(trees).save(tmp_path / "held.html")
    page = open_file(tmp_path / "held.html")
    word(page, 1).press("Delete")
    word(page, 1).drag_to(word(page, 2))
    assert "the list was made with" in said(page, "alert")
    assert fixed(page.locator(".picture")) == {1: 4}
    assert_shows(page.locator(".picture"), trees)
    assert "not the parser’s own" in page.locator(".part.scores").inner_text()


def assert_parsed_around(page, model, sentence, arcs):
    expect(page.locator(".picture .arc.fixed")).to_have_count(len(arcs))
    settle(page)
    assert fixed(page.locator(".picture")) == arcs
    assert_shows(page.locator(".picture"), model.sample(sentence, 20, sigma=1, fixed=arcs))
    link = ",".join(f"{word}:{head}" for word, head in arcs.items())
    assert parameters(page).get("fixed", "") == link


def test_explore_parses_again_and_the_history_follows(visit, model, demo):
    page, sentence = visit(**LINK), demo[0]
    choice = model.sample(sentence, 20, sigma=1).readings().choices[0]
    for answer in choice.answers[:2]:  # The choice stays, though the new list has no such doubt.
        arcs = {choice.words[0]: answer.head}
        page.locator(f'.oneChoice [data-arc="{choice.words[0]}:{answer.head}"]').click()
        settle(page)
        assert_parsed_around(page, model, sentence, arcs)
    word(page, 1).drag_to(word(page, 3))
    assert_parsed_around(page, model, sentence, {1: 3} | arcs)
    press(page, "button", "Next sentence")
    assert_parsed_around(page, model, demo[1], {})
    for earlier in ({1: 3} | arcs, arcs):
        page.go_back()
        assert_parsed_around(page, model, sentence, earlier)
    page.locator(".chip").click()
    assert_parsed_around(page, model, sentence, {})


def test_all_of_explore_is_conditional_and_says_so(visit, model, demo):
    page, sentence, arcs = visit(**LINK, fixed="1:3"), demo[0], {1: 3}
    picture, mom = page.locator(".picture"), model.sample(sentence, 20, sigma=1, fixed=arcs).mom()
    expect(page.locator(".st-key-scores")).to_contain_text("what you fixed (0 of 1 right)")
    scores = card_data(page, "scores").iloc[0]
    assert scores["free_mom_uas"] == pytest.approx(100 * (mom == sentence.heads)[1:].mean())
    click(page, "Shake it")
    page.get_by_role("slider", name="Step of Sigma").press("Home")
    assert_shows(picture, model.sample(sentence, 20, sigma=0, fixed=arcs))
    click(page, "Save")
    assert 'class="core"' in save(page, "Picture as SVG").read_text("utf-8")
    click(page, "K-best")
    assert_shows(picture, model.kbest(sentence, 20, fixed=arcs))
    for tab in ("Readings", "Samples", "Heatmaps", "Trees"):
        press(page, "tab", tab)
        expect(page.get_by_text("Given the fixed arc: “")).to_be_visible()
    best = page.locator(".st-key-tree-1-best")
    assert tree(best) == model.parse(sentence, fixed=arcs).tolist() and fixed(best) == arcs
    page.locator(".toolbar").get_by_role("button", name="Save").click()
    lesson = save(page, "Interactive page of 20 sentences").read_text("utf-8")
    assert (lesson.count('"fixed":[[1,3]]'), lesson.count('"fixed":[]')) == (1, 19)


def test_a_projective_parser_says_what_it_cannot_hold(visit):
    page = visit(model="cross", parser="shift-reduce", sentence=1, k=5, fixed="1:3")
    word(page, 2).drag_to(word(page, 4))
    expect(page.locator(".refusal")).to_contain_text("projective")
    assert fixed(page.locator(".picture")) == {1: 3} and parameters(page)["fixed"] == "1:3"
    choose(page, "Parser", "graph")
    word(page, 2).drag_to(word(page, 4))
    expect(page.locator(".picture .arc.fixed")).to_have_count(2)
    choose(page, "Parser", "shift-reduce")
    expect(page.get_by_text("shown with nothing fixed")).to_be_visible()
    assert not fixed(page.locator(".picture")) and parameters(page)["fixed"] == "1:3,2:4"
    press(page, "button", "Drop the fixed arcs")
    assert "fixed" not in parameters(page)


_LEFT_EDGES = """(element, words) => words.map(word => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!walker.nextNode().data.includes(word));
    const [node, range] = [walker.currentNode, new Range()];
    range.setStart(node, node.data.indexOf(word));
    range.setEnd(node, node.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().left;
})"""


def test_right_to_left_words_keep_their_places_in_a_list_of_arcs(visit):
    words = ["אחת", "שתיים", "שלוש", "ארבע"]
    text = " ".join(f"{form}/NOUN" for form in words)
    page = visit(model="cross", text=text, k=5, fixed="1:2,3:4", tab="Trees")
    edges = page.get_by_text("Given the fixed arcs").evaluate(_LEFT_EDGES, words)
    assert edges == sorted(edges)
