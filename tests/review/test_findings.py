"""What a review says of a word, and how it goes on around an annotator's decisions."""

import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest

import tremula
from tremula import Sentence
from tremula.base import notes
from tremula.review import judge
from tremula.review.highlights import highlighted
from tremula.review.judge import review
from tremula.text import treebank

SAW = (
    ["She", "saw", "the", "man", "with", "a", "telescope", "."],
    ["PRON", "VERB", "DET", "NOUN", "ADP", "DET", "NOUN", "PUNCT"],
    [2, 0, 4, 2, 7, 7, 2, 2],
    ["nsubj", "root", "det", "obj", "case", "det", "obl", "punct"],
)
COLUMNS = {"tag": 3, "head": 6, "deprel": 7, "misc": 9}


def read(text):
    return tremula.read(io.BytesIO(text.encode()))


def edited(sentence, *words, **cells):
    rows = [line.split("\t") for line in treebank.write(sentence).split("\n")]
    for row in rows:
        for name, value in cells.items() if row[0] in map(str, words) else ():
            row[COLUMNS[name]] = str(value)
    return read("\n".join(map("\t".join, rows)))[0]


def places(table):
    return list(zip(table["sentence"], table["word"], strict=True))


@pytest.fixture(scope="module")
def saw():
    return Sentence.from_words(*SAW)


@pytest.mark.parametrize(
    ("word", "cell", "kind", "reason"),
    [
        (3, {"head": 7}, "head", r"The head may be “man” \(.*\), not “telescope” \(.*\)\."),
        (1, {"deprel": "obl"}, "relation", r"The relation may be nsubj \(.*\), not obl"),
        (4, {"deprel": "advmod"}, "relation", "UD’s rules do not allow advmod here. The relation"),
        (4, {"deprel": "ojb"}, "relation", r"may be obj \(.*\), not ojb \(under 1%\)"),
        (4, {"tag": "ADV"}, "tag", r"The tag may be NOUN \(.*\), not ADV"),
    ],
)
def test_a_slip_is_named_with_its_mending_and_a_reason(saw, demo, word, cell, kind, reason):
    found = review([edited(saw, word, **cell), *demo[:3]], language="English")
    verdict = found.verdict(1)
    finding = verdict.finding(word)
    assert (1, word) in places(found.ranking.head(2))
    assert finding[:5] == (kind, kind, SAW[2][word - 1], SAW[3][word - 1], SAW[1][word - 1])
    assert re.search(reason, finding.reason)


def test_another_head_comes_with_its_own_relation(saw):
    verdict = review([saw], language="English").verdict(1)
    assert [verdict.relations_of(7, head)[0][0] for head in (2, 4, 0)] == ["obl", "nmod", "root"]
    assert verdict.finding(7)[:4] == ("head", "head", 4, "nmod")
    assert verdict.tags_of(4)[0][0] == "NOUN"


def test_no_relation_is_offered_under_a_head_that_is_itself_wrong(saw):
    verdict = review([edited(saw, 3, head=2, deprel="nsubj")], language="English").verdict(1)
    verdict.doubts[:, 2] = 0.1, 0.9, 0  # Though the relation is the more doubtful.
    assert verdict.finding(3)[:4] == ("head", "head", 4, "det")


def test_the_same_words_annotated_in_two_ways_are_an_inconsistency():
    def told(subject, deprel):
        tags, deprels = ["PRON", "VERB", "PRON"], ["nsubj", "root", deprel]
        return Sentence.from_words([subject, "told", "him"], tags, [2, 0, 2], deprels)

    sentences = [told("I", "iobj"), told("We", "iobj"), told("She", "iobj"), told("He", "ccomp")]
    row = review(sentences, language="English").table(100).iloc[0]
    assert (row["sentence"], row["word"], row["kind"]) == (4, 3, "inconsistency")
    assert row["reason"] == "Elsewhere in “told him”, “him” has the relation iobj (3 of 3 times)."
    assert row["suggested_deprel"] == "iobj"


def test_an_offer_that_cannot_stand_alone_says_so(saw):
    upturned = edited(edited(saw, 3, head=2, deprel="obj"), 4, head=3, deprel="nmod")
    verdict = review([upturned], language="English").verdict(1)
    assert verdict.finding(3).head == 4 and "Another word" in verdict.finding(3).reason
    assert verdict.finding(4).head == 2 and "Another word" not in verdict.finding(4).reason


def test_punctuation_is_ranked_only_when_asked_for(saw):
    found = review([edited(saw, 8, head=3)], language="English")
    assert 8 not in set(found.ranking["word"])
    assert replace(found, punctuation=True).ranking["word"][0] == 8


def test_the_queue_finishes_a_sentence_before_it_moves_on(demo):
    found = review(demo)
    top = places(found.top(20))
    turns = list(dict.fromkeys(number for number, _ in top))
    assert places(found.queue(20)) == sorted(top, key=lambda place: turns.index(place[0])) != top


def test_a_checked_word_is_neither_queued_nor_changed_and_the_rest_is_judged_around_it(saw):
    found = review([saw], language="English")
    odd = edited(edited(saw, 7, head=4, deprel="nmod", misc="Checked=Yes"), 4, head=2)
    later = replace(found, verdicts=[found.again(1, odd)])
    assert (later.verdict(1).odds == review([odd], language="English").verdict(1).odds).all()
    assert 7 not in set(later.ranking["word"]) and 7 in set(found.ranking["word"])
    assert later.verdict(1).confidence[6] == pytest.approx(1) and later.verdict(1).doubt[6] == 0
    assert "\t4\tnmod\t_\tChecked=Yes\n" in later.conllu()


def test_a_file_that_is_all_checked_has_nothing_left(saw):
    done = edited(saw, *range(1, 9), misc="Checked=Yes")
    found = review([done])
    assert found.table(100).empty and found.queue().empty and found.conllu() == treebank.write(done)


def test_a_partial_tree_is_completed_and_what_it_had_is_still_doubted(saw):
    partial = edited(edited(saw, 1, 5, 6, head="_", deprel="_"), 3, head=2)
    found = review([partial], language="English")
    verdict = found.verdict(1)
    assert verdict.sentence.heads.tolist() == [2, 0, 2, 2, 7, 7, 2, 2]
    assert np.flatnonzero(verdict.supplied).tolist() == [0, 4, 5]
    assert found.table().iloc[0][["word", "source", "rival"]].tolist() == [3, "file", 4]
    tomorrow = review(read(found.conllu()), language="English").verdict(1)
    assert (tomorrow.supplied == verdict.supplied).all()


def test_a_partial_tree_with_a_cycle_is_listed(saw):
    broken = edited(edited(saw, 1, head="_"), 4, head=3)
    assert "cycle" in review([saw, broken]).problems["cause"].item()


def test_checked_arcs_that_the_judge_cannot_hold_are_still_left_alone(saw):
    crossing = edited(edited(saw, 3, head=7, misc="Checked=Yes"), 4, misc="Checked=Yes")
    with notes.collected() as said:
        found = review([crossing], parser="shift-reduce")
    assert not {3, 4} & set(found.ranking["word"]) and "judged without them" in " ".join(said)


def test_a_parsers_trees_are_ranked_as_guesses_the_next_day_too(demo, monkeypatch):
    monkeypatch.setattr(judge, "MIN_WORDS", 50)
    today = review([treebank.from_words(s.forms, s.tags) for s in demo])
    tomorrow = review(read(today.conllu()))
    assert tomorrow.plan.startswith(today.plan) and "a parser’s guesses" in tomorrow.plan
    assert tomorrow.table().equals(today.table())


def test_a_provisional_review_comes_before_any_training_and_says_what_it_is(demo, monkeypatch):
    events, train = [], judge.train_parser
    monkeypatch.setattr(judge, "MIN_WORDS", 50)
    monkeypatch.setattr(judge, "train_parser", lambda *a, **k: events.append(0) or train(*a, **k))
    final = review(demo, parser="shift-reduce", early=events.append)
    first, *trainings = events
    assert trainings == [0] * 5 and first.provisional and "provisional" in first.plan
    assert not final.provisional and "provisional" not in final.plan
    assert sorted(places(first.ranking)) == sorted(places(final.ranking))
    assert (first.again(2, demo[1]).doubt == first.verdict(2).doubt).all()


def test_a_provisional_parse_holds_what_is_checked_and_marks_its_guesses(saw, monkeypatch):
    monkeypatch.setattr(judge, "_QUICK_WORDS", 0)
    blank, first = edited(saw, *range(1, 9), head="_", deprel="_"), []
    partial = edited(blank, 7, head=4, deprel="nmod", misc="Checked=Yes")
    review([partial], language="English", early=first.append)
    [saved] = read(first[0].conllu())
    assert saved.heads.tolist() == [2, 0, 4, 2, 7, 7, 4, 2]
    assert [mark is None for mark in treebank.misc_of(saved, "HeadProb")] == [
        *treebank.checked(saved)
    ]


def test_a_file_that_is_not_ud_is_judged_by_its_own_ways_alone(demo, monkeypatch):
    monkeypatch.setattr(judge, "MIN_WORDS", 50)
    own = [
        Sentence.from_words(
            s.forms, [f"{t}1" for t in s.tags], s.heads, [d[::-1] for d in s.deprels]
        )
        for s in demo
    ]
    found = review(own, parser="shift-reduce")
    assert "shipped" not in found.plan and "English" not in found.plan
    offered = set(found.table(30)["suggested_deprel"])
    assert offered <= {name for s in own for d in s.deprels for name in (d, d.split(":")[0])}


def test_a_model_that_agrees_with_every_tree_is_left_out(demo):
    model = tremula.load("english")
    own = [treebank.with_tree(s, model.parse(s), s.deprels) for s in demo]
    assert "English model is left out" in review(own).plan


def test_our_highlights_are_replaced_and_other_peoples_kept(saw):
    def marks(text):
        return re.findall(r"^# highlight.* = (.*)", text, re.MULTILINE)

    theirs = treebank.write(saw, comments={"highlight deprels": "1 6.1"})
    once = highlighted(read(theirs)[0], [7, 1, 3])
    assert marks(once) == ["1 6.1 3 7", "3 7"]
    assert marks(highlighted(read(once)[0], [4])) == ["1 6.1 4", "4"]
    assert highlighted(read(once)[0], []) == theirs
    assert highlighted(read(highlighted(saw, [2]))[0], []) == treebank.write(saw)


def test_the_command_picks_up_where_the_file_stopped(run, saw, tmp_path):
    def first(path, *options):
        result = run("review", path, "--language", "en", "-o", path, "--csv", "-", *options)
        return next(csv.DictReader(io.StringIO(result.out.removeprefix("\ufeff")))), result.err

    path = tmp_path / "in.conllu"
    path.write_text(treebank.write(edited(edited(saw, 1, deprel="obl"), 8, head=3)), "utf-8")
    row, _ = first(path)
    assert [row[key] for key in ("word", "kind", "suggested_deprel")] == ["1", "relation", "nsubj"]
    [sentence] = tremula.read(path)
    path.write_text(treebank.write(edited(sentence, 1, misc="Checked=Yes")), "utf-8")
    row, said = first(path, "--punctuation")
    assert row["word"] == "8" and "Checked already: 1." in said
    assert "# highlight deprels = 8\n" in path.read_text("utf-8")


def test_a_second_judge_has_a_say_and_its_caveat_is_told(run, cases, tiny_encoder):
    command = "review", cases / "clean.conllu", "--csv", "-", "--top", 100
    alone, both = run(*command), run(*command, "--with", "multilingual")
    assert both.status == 0 and both.out != alone.out
    assert "second judge. It may have trained on public UD sentences" in both.err


def test_parse_gives_the_relations_probability_only_when_asked(run, saw, tmp_path):
    path = tmp_path / "in.conllu"
    path.write_text(treebank.write(edited(saw, 3, misc="Checked=Yes")), "utf-8")
    assert run("parse", path, "-m", "english", "--rel-prob", "-o", path).status == 0
    [sentence], labeller = tremula.read(path), tremula.load("english").labeller
    chances = labeller.confidence(sentence, sentence.heads, sentence.deprels)
    expected = [None if word == 3 else f"{p:.2f}" for word, p in enumerate(chances, 1)]
    assert list(treebank.misc_of(sentence, "RelProb")) == expected and expected[1] == "1.00"
    assert "RelProb" not in run("parse", path, "-m", "english").out
