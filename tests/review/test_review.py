"""Review: fair folds, doubt, the exports and the command."""

import csv
import dataclasses
import io
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tremula
from benchmarks.planting import KINDS, planted
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.figures.rivals import QUESTIONED, rivals_diagram
from tremula.review import judge
from tremula.review.arc_prior import ArcPrior
from tremula.review.folds import folds
from tremula.review.judge import review
from tremula.text import treebank

DEMO = DATA / "demo" / "en.conllu"
HIGHLIGHT = re.compile(r"^# highlight deprels = (.*)\n(?:# highlighted by .*\n)?", re.MULTILINE)


@pytest.fixture(scope="module")
def english():
    return tremula.read(DEMO)


@pytest.fixture(scope="module")
def danish(treebanks):
    return tremula.read(treebanks / "ud" / "UD_Danish-DDT" / "da_ddt-ud-train.conllu.gz")[:150]


def from_text(text):
    return list(treebank.stream(io.BytesIO(text.encode())))


def bare(sentence):
    return treebank.from_words(sentence.forms, sentence.tags, sentence.id)


def tremula_review(*arguments, **options):
    command = [Path(sys.executable).with_name("tremula"), "review", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@given(st.lists(st.tuples(st.sampled_from("aAbBcdefgh"), st.booleans())), st.integers(0, 9))
def test_folds_cover_the_file_and_keep_copies_apart_from_their_judge(words, seed):
    sentences = [
        dataclasses.replace(
            treebank.from_words([form], ["X"]), heads=np.array([0]) if tree else None
        )
        for form, tree in words
    ]
    parts = folds(sentences, seed)
    assert sorted(place for fold in parts for place in fold.judged) == list(range(len(words)))
    for fold in parts:
        judged = {words[place][0].lower() for place in fold.judged}
        allowed = Counter(form for form, tree in words if tree and form.lower() not in judged)
        assert Counter(teacher.forms[0] for teacher in fold.training_set) == allowed


def test_no_model_judges_a_sentence_that_it_trained_on(english, monkeypatch):
    taught, asked = [], []
    sample = tremula.Model.sample

    def train(sentences, **options):
        model = tremula.train(sentences, **options)
        taught.append((model, {sentence.forms for sentence in sentences}))
        return model

    def spy(model, sentence, **options):
        asked.extend(sentence.forms in seen for m, seen in taught if m is model)
        return sample(model, sentence, **options)

    monkeypatch.setattr(judge, "MIN_WORDS", 50)
    monkeypatch.setattr(judge, "train_parser", train)
    monkeypatch.setattr(tremula.Model, "sample", spy)
    steps = []
    sentences = [*english, *english[:7], bare(english[9])]
    found = review(sentences, parser="shift-reduce", progress=lambda *step: steps.append(step))
    assert asked == [False] * 28
    assert found.plan.startswith("Cross-validated in 5 parts")
    assert found.summary() | {"arcs": 0} == {"arcs": 0, "annotated": 27, "parsed": 1, "problems": 0}
    assert steps == sorted(steps) and steps[-1] == (500, 500)


def test_a_small_file_is_judged_by_a_shipped_model(english):
    found = review(english, language="English")
    assert found.table().equals(review(english, tremula.load("english")).table())
    assert "too small" in found.plan and "may have trained on public UD" in found.plan
    assert "seems to be in English" in review(english).plan
    assert "never saw Danish" in review(english[:1], language="Danish").plan
    assert "may have seen them" in review(english[:1]).plan
    assert "too small" in review(english[:1] * 200).plan


def test_habits_equal_naive_counts(english):
    def shape(sentence, head, word):
        band = sum(abs(word - head) >= start for start in (1, 2, 3, 4, 6, 10, 16))
        side = (band, head < word) if head else "root"
        return side, sentence.tags[word - 1], sentence.tags[head - 1] if head else None

    arcs, pairs = Counter(), Counter()
    for sentence in english[1:]:
        for word, gold in enumerate(sentence.heads, 1):
            for head in set(range(len(sentence) + 1)) - {word}:
                for key in (whole := shape(sentence, head, word), whole[0]):
                    pairs[key] += 1
                    arcs[key] += head == gold
    sentence = english[0]
    expected = np.zeros((len(sentence) + 1, len(sentence) + 1))
    for head, word in np.ndindex(expected.shape):
        if word and word != head:
            key = shape(sentence, head, word)
            band = (arcs[key[0]] + 1) / (pairs[key[0]] + 2)
            expected[head, word] = (arcs[key] + band) / (pairs[key] + 1)
    expected[:, 1:] /= expected[:, 1:].sum(axis=0)
    assert np.allclose(ArcPrior(english[1:]).of(sentence), expected)


def test_the_diagram_sets_an_arc_against_its_rivals(cases):
    verdict = review(tremula.read(cases / "clean.conllu")).verdict(1)  # Word 6 has head 2.
    diagram = rivals_diagram(verdict, 6)
    assert [(a.head, a.label) for a in diagram.above if a.colour == QUESTIONED] == [(2, "obl ?")]
    assert [arc.head for arc in diagram.below] == [head for head, _ in verdict.rivals_of(6)]
    assert diagram.below[0].head == 4


@pytest.mark.parametrize("kind", KINDS)
def test_planting_changes_its_share_and_keeps_trees_valid(danish, kind):
    changed = planted(danish, kind, 0.02, 0)
    count = sum((a.heads != b.heads).sum() for a, b in zip(danish, changed, strict=True))
    assert count == round(0.02 * sum(map(len, danish)))
    reread = from_text("".join(treebank.write(s, s.heads) for s in changed))
    assert all(sentence.heads is not None for sentence in reread)


def test_planted_errors_rise_to_the_top(danish):
    changed = planted(danish, "random", 0.02, 0)
    wrong = {
        (number, word + 1)
        for number, (a, b) in enumerate(zip(danish, changed, strict=True), 1)
        for word in np.flatnonzero(a.heads != b.heads)
    }
    found = review(changed, parser="shift-reduce", punctuation=True)
    top = found.top()
    assert found.plan.startswith("Cross-validated")
    assert len(wrong & set(zip(top["sentence"], top["word"], strict=True))) > 0.6 * len(wrong)


def test_a_file_without_trees_is_parsed_and_ranked_by_confidence(english):
    model = tremula.load("english")
    found = review(map(bare, english))
    table = found.table(100)
    assert "no trees" in found.plan and set(table["source"]) == {"parser"}
    assert (table["doubt"] >= 1 - table["confidence"] - 1e-3).all()
    first = table.iloc[0]
    sentence = english[first["sentence"] - 1]
    confidence = model.confidence(sentence, model.sample(sentence))
    assert first["confidence"] == pytest.approx(confidence[first["head"], first["word"]], abs=1e-4)
    assert all(s.heads is not None and "root" in s.deprels for s in from_text(found.conllu()))


def test_the_export_adds_highlights_for_the_top_arcs_and_nothing_else(english, tmp_path):
    found = review(english, threads=1)
    text = found.conllu(10)
    assert text == review(english, threads=2).conllu(10)
    assert HIGHLIGHT.sub("", text) == DEMO.read_text(encoding="utf-8")
    marked = {
        (number, int(word))
        for number, block in enumerate(text.split("\n\n"), 1)
        for word in " ".join(HIGHLIGHT.findall(block)).split()
    }
    table = found.table(10)
    assert marked == set(zip(table["sentence"], table["word"], strict=True))
    assert len(marked) == -(-sum(len(s) - s.tags.count("PUNCT") for s in english) // 10)
    assert review(from_text(text)).conllu(10) == text

    (tmp_path / "out.conllu").write_text(text, encoding="utf-8")
    validator = Path(sys.executable).with_name("udvalidate")
    subprocess.run([validator, "--lang", "en", "--level", "2", tmp_path / "out.conllu"], check=True)


def test_highlights_that_were_there_stay(cases):
    text = (cases / "clean.conllu").read_text(encoding="utf-8")
    text = text.replace("1\tShe", "# highlight deprels = 1 6.1\n1\tShe")
    text = text.replace("4\tdet", "6\tdet", 1)
    assert HIGHLIGHT.findall(review(from_text(text)).conllu(1)) == ["1 6.1 3"]


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [("cycle", 5, "cycle"), ("head-out-of-range", 16, "head 9"), ("missing-column", 6, "columns")],
)
def test_a_broken_sentence_is_listed_and_kept(cases, name, line, cause):
    path = cases / f"{name}.conllu"
    found = review(treebank.stream(path))
    (problem,) = found.problems.itertuples()
    assert problem.line == line and cause in problem.cause
    assert problem.sentence not in set(found.ranking["sentence"])
    assert HIGHLIGHT.sub("", found.conllu()) == path.read_text(encoding="utf-8")


def test_a_misspelt_tag_is_listed(cases):
    text = (cases / "clean.conllu").read_text(encoding="utf-8").replace("PRON", "PRNO")
    assert "'PRNO' is not a UPOS tag" in review(from_text(text)).problems["cause"].item()


@pytest.mark.parametrize("name", ["bom", "crlf", "no-blank-between", "lower-case-tags"])
def test_files_as_people_save_them_rank_alike(cases, name):
    clean, other = (review(treebank.stream(cases / f"{n}.conllu")) for n in ("clean", name))
    assert other.ranking.equals(clean.ranking)


def test_one_word_is_in_no_doubt():
    found = review([treebank.from_words(["Hi"], ["INTJ"])])
    assert found.table(100).empty and "\troot\t" in found.conllu()


def test_nothing_to_judge_is_an_error(cases):
    with pytest.raises(InputError, match="UPOS is missing"):
        review(treebank.stream(cases / "no-tags.conllu"))
    with pytest.raises(InputError, match="no sentences"):
        review([])


def test_the_command_writes_both_formats_and_names_what_it_left(cases, tmp_path):
    path = tmp_path / "in.conllu"
    text = (cases / "cycle.conllu").read_text(encoding="utf-8").replace("\tThe\t", "\t=1+1\t")
    path.write_text(text := text.replace("2\tdet", "4\tdet"), encoding="utf-8")
    result = tremula_review(path, "-o", path, "--csv", "-")
    assert result.returncode == 0 and "line 5" in result.stderr and "cycle" in result.stderr
    (row,) = csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff")))
    assert [row[key] for key in ("rank", "form", "head", "rival")] == ["1", "'=1+1", "4", "2"]
    marked = text.replace(
        "1\t=1+1", "# highlight deprels = 1\n# highlighted by tremula = 1\n1\t=1+1"
    )
    assert path.read_text(encoding="utf-8") == marked
    assert tremula_review("-", input=text).stdout == marked


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--top", "nan"], "percentage of arcs"),
        (["--csv", "in.conllu"], "would replace the input"),
        (["--csv", "x", "-o", "x"], "a file each"),
    ],
)
def test_the_command_refuses_bad_options(run, options, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.conllu").write_bytes(DEMO.read_bytes())
    result = run("review", "in.conllu", *options)
    assert result.status == 1 and cause in result.err
    assert (tmp_path / "in.conllu").read_bytes() == DEMO.read_bytes()
