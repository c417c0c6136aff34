"""A review and decisions together: which trees are written, and what is left to check."""

import pytest

import tremula
from pages.parts.review import answers, requests
from tremula.review import decisions, judge
from tremula.review.decisions import Cells
from tremula.review.desk import Desk
from tremula.review.draft import Draft
from tremula.text import treebank

ON_THE_VERB = {1: {6: Cells(2, "obl", "NOUN")}}
ON_THE_NOUN = {1: {6: Cells(4, "nmod", "NOUN")}}


def desk_of(text):
    draft = Draft.of_text(text)
    return Desk(draft, judge.review(draft.items, tremula.load("english")))


def changed(before, after):
    return [b for a, b in zip(before.split("\n"), after.split("\n"), strict=True) if a != b]


@pytest.fixture(scope="module")
def texts(cases):
    return {name: (cases / f"{name}.conllu").read_text("utf-8") for name in ("clean", "no-heads")}


def test_a_file_without_trees_is_saved_parsed_and_tomorrow_only_decisions_change_it(texts):
    today = desk_of(texts["no-heads"])
    today.decide(ON_THE_NOUN)
    saved = today.text()
    first, second = Draft.of_text(saved).items
    assert second.heads is not None and decisions.cells_of(first)[5] == ON_THE_NOUN[1][6]

    tomorrow = desk_of(saved)
    assert tomorrow.text() == saved and tomorrow.checked() == [(1, 6)]
    assert (1, 6) not in tomorrow.found.top(100)[["sentence", "word"]].itertuples(index=False)
    tomorrow.decide({1: {3: Cells(2, "dep", "DET")}})
    [row] = changed(saved, tomorrow.text())
    assert row.startswith("3\t") and row.endswith("\t2\tdep\t_\tChecked=Yes")


def test_the_parsers_arcs_follow_a_correction_and_return_when_it_is_undone(texts):
    desk = desk_of(texts["no-heads"])
    before = desk.text()
    desk.decide({1: {4: Cells(0, "root", "NOUN")}})
    assert desk.verdict(1).sentence.heads[3] == 0 and desk.verdict(1).checked[3]
    desk.decide({})
    assert desk.text() == before


def test_beside_annotated_sentences_one_without_a_tree_gets_it_only_with_a_decision(texts):
    text = texts["no-heads"] + texts["clean"]
    desk = desk_of(text)
    assert desk.text() == text
    desk.decide(ON_THE_VERB)
    assert [s.heads is not None for s in Draft.of_text(desk.text()).items] == [1, 0, 1, 1]


def test_a_mark_in_another_spelling_is_left_as_it_is_and_can_be_taken_back(texts):
    text = Draft.of_text(texts["clean"]).text(ON_THE_VERB).replace("Checked=Yes", "checked=yes")
    draft = Draft.of_text(text)
    assert len(changed(text, draft.text({1: {3: Cells(4, "det", "DET")}}))) == 1
    assert "checked" not in draft.text({1: {6: None}}).lower()


@pytest.mark.parametrize("root", ["ROOT", "Pred", "_"])
def test_a_files_own_names_for_its_tags_and_its_root_can_be_decided(texts, root):
    text = texts["clean"].replace("\troot\t", f"\t{root}\t")
    draft, decided = Draft.of_text(text), {1: {4: Cells(0, root, "NNS")}}
    assert decisions.cells_of(Draft.of_text(draft.text(decided)).sentence(1))[3] == decided[1][4]


def test_the_downloads_hold_the_decisions_and_do_not_ask_about_them_again(texts):
    desk = desk_of(texts["clean"])
    rows = desk.table(100)
    number, word = int(rows["sentence"][0]), int(rows["word"][0])
    desk.decide({number: {word: decisions.cells_of(desk.draft.sentence(number))[word - 1]}})
    assert desk.table(100)["rank"].tolist() == rows["rank"].tolist()[1:]
    sentence = Draft.of_text(desk.highlighted(100)).sentence(number)
    [marks] = treebank.comments_of(sentence, "highlight deprels")
    assert treebank.checked(sentence)[word - 1] and str(word) not in marks.split()


def test_a_parser_is_given_the_checked_arcs_alone(texts):
    desk = desk_of(texts["clean"])
    desk.decide(ON_THE_NOUN)
    assert [dict(tremula.Fixed.filled(s).heads) for s in desk.opened()] == [{6: 4}, {}]
    again = Desk(desk.draft, judge.review(desk.opened(), tremula.load("english")), reparsed=True)
    again.decide(ON_THE_NOUN)
    pairs = zip(texts["clean"].split("\n"), again.text().split("\n"), strict=True)
    assert again.replaced() == sum(a.split("\t")[6:8] != b.split("\t")[6:8] for a, b in pairs) > 0


@pytest.mark.parametrize("came_checked", [False, True])
@pytest.mark.parametrize("left", [{}, {1: {6: None}}, {1: {1: Cells(2, "nsubj", "PRON")}}])
def test_nothing_is_left_of_a_decision_that_is_undone_after_retraining(texts, came_checked, left):
    desk = desk_of(Draft.of_text(texts["clean"]).text(ON_THE_VERB if came_checked else {}))
    desk.decide({1: {6: Cells(1, "vocative", "INTJ")}})
    again = Desk(desk.draft, judge.review(desk.opened(), tremula.load("english")), reparsed=True)
    again.decide(desk.decisions)
    assert "vocative" in again.text()
    assert not again.decide(left)
    for sentence in (Draft.of_text(again.text()).sentence(1), again.opened()[0]):
        assert "vocative" not in sentence.deprels and sentence.tags[5] == "NOUN"
        is_checked = came_checked and left != {1: {6: None}}
        assert treebank.checked(sentence)[5] == is_checked
        assert not is_checked or tremula.Fixed.checked(sentence).heads[6] == 2


def test_whatever_a_browser_sends_is_refused_or_answered(texts):
    desk = desk_of(texts["clean"])
    sound = {"key": "k", "token": "t", "decisions": {"1": {"6": [4, "nmod", "NOUN"]}}}
    junk = [None, True, -1, 0, 99, 1.5, "x", [], [0, 0], [1, 99], [-9, "a", "b"], {}, {"1": 1}]
    shapes = [
        lambda x: dict.fromkeys(("unsaved", "touched", "arc"), x),
        *(lambda x, key=key: {key: x} for key in ("token", "decisions", "wanted", "last", "save")),
        lambda x: {"decisions": {"1": {"6": x}}},
        lambda x: {"decisions": {str(x): {str(x): [x, "obj", "X"]}}},
        lambda x: {"last": {"place": x, "old": [2, "obl", "NOUN"]}},
        lambda x: {"last": {"place": [1, 6], "old": x}},
        lambda x: {"save": {"format": "svg", "place": x}},
        lambda x: {"save": {"format": x, "place": [1, 6]}},
    ]
    for sent in (sound | shape(x) for shape in shapes for x in junk):
        try:
            request = requests.read(sent, "k")
        except ValueError:
            continue
        answers.answer(desk, request)
        assert len(changed(texts["clean"], desk.text())) <= 1
    assert requests.read(sound, "another file") is None
