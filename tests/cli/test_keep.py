"""--keep and Checked=Yes in the commands."""

import json

import numpy as np
import pytest

WORDS = ["I", "saw", "the", "man", "with", "the", "telescope", "."]
TAGS = ["PRON", "VERB", "DET", "NOUN", "ADP", "DET", "NOUN", "PUNCT"]
HEADS = ["2", "0", "4", "2", "7", "7", "2", "2"]
DEPRELS = ["nsubj", "root", "det", "obj", "case", "det", "obl", "punct"]
ENGLISH = ("-m", "english")


@pytest.fixture
def file(tmp_path):
    def file(cells, blank=False):
        """`cells` has some words' tag, head, relation and MISC. Other words have gold, or _."""
        rows = []
        for word, (form, *gold) in enumerate(zip(WORDS, TAGS, HEADS, DEPRELS, strict=True), 1):
            usual = ["_", "_", "_", "_"] if blank else [*gold, "_"]
            tag, head, deprel, misc = cells[word].split() if word in cells else usual
            rows.append(f"{word}\t{form}\t_\t{tag}\t_\t_\t{head}\t{deprel}\t_\t{misc}\n")
        (tmp_path / "in.conllu").write_text("".join(rows) + "\n")
        return tmp_path / "in.conllu"

    return file


def rows(text):
    return [line.split("\t") for line in text.splitlines() if line[:1].isdecimal()]


@pytest.mark.parametrize("method", ["perturb", "1best", "kbest"])
def test_keep_holds_what_is_filled_and_chooses_the_rest(run, file, tmp_path, method):
    path = file({7: "_ 2 _ _", 4: "PROPN _ iobj _"}, blank=True)
    lists = tmp_path / "lists.jsonl"
    kept = rows(
        run("parse", path, *ENGLISH, "--keep", "--method", method, "--save-lists", lists).out
    )
    assert kept[6][6:8] == ["2", "obl"] and kept[3][3:8:4] == ["PROPN", "iobj"]
    assert {tree[6] for tree in json.loads(lists.read_text())["heads"]} == {2}
    assert "_" not in {row[column] for row in kept for column in (3, 6, 7)}
    assert rows(run("parse", path, *ENGLISH, "--method", method).out)[3][7] != "iobj"


@pytest.mark.parametrize(
    "command",
    [
        ("parse", *ENGLISH),
        ("parse", *ENGLISH, "--keep"),
        ("parse", "--tagger", "english"),
        ("tagger", "tag", *ENGLISH),
    ],
)
def test_no_command_changes_a_checked_line(run, file, command):
    path = file(
        {7: "CONJ 1 my:own HeadProb=0.10|Checked=Yes", 3: "X 7 dep Checked=Yes"}, blank=True
    )
    before, ran = rows(path.read_text()), run(*command, path)
    after = rows(ran.out)
    assert not ran.status and (after[2], after[6]) == (before[2], before[6])
    assert after[0][3] == "PRON" and "Prob=" in after[0][9]


def test_unchecked_words_are_parsed_again_around_the_checked(run, file):
    path = file({4: "NOUN 0 root Checked=Yes"})
    heads = [row[6] for row in rows(run("parse", path, *ENGLISH).out)]
    assert heads[3] == "0" and heads.count("0") == 1
    refused = run("parse", path, *ENGLISH, "--keep")
    assert refused.status == 1 and "words 2 “saw” and 4 “man” are fixed as roots" in refused.err


def test_a_checked_word_that_lacks_a_cell_is_filled_and_that_is_said(run, file):
    ran = run("parse", file({7: "NOUN 2 _ Checked=Yes"}), *ENGLISH)
    assert rows(ran.out)[6][6:8] == ["2", "obl"] and "lack a head, relation or tag" in ran.err


def test_a_cycle_is_named_and_can_be_skipped(run, file):
    path = file({4: "NOUN 7 obj Checked=Yes", 7: "NOUN 4 nmod Checked=Yes"})
    assert "words 4 “man” and 7 “telescope” make a cycle" in run("parse", path, *ENGLISH).err
    assert run("parse", path, *ENGLISH, "--skip-invalid").out == path.read_text()


def test_keep_does_not_replace_tags_of_another_set(run, file):
    ran = run("parse", file({2: "VBD _ _ _"}, blank=True), *ENGLISH, "--keep")
    assert ran.status == 1 and "'VBD' is not UPOS, and --keep would hold it" in ran.err


def test_keep_works_on_given_scores(run, file, tmp_path):
    np.savez(tmp_path / "scores.npz", np.zeros((9, 9)))
    ran = run(
        "parse", file({7: "_ 3 x _"}, blank=True), "--scores", tmp_path / "scores.npz", "--keep"
    )
    assert rows(ran.out)[6][6:] == ["3", "x", "_", "HeadProb=1.00"]


def test_evaluate_never_sees_gold_heads(run, file, tmp_path):
    plain = run("evaluate", file({7: "NOUN 1 obl _"}), *ENGLISH, "--json").out
    path, out = file({7: "NOUN 1 obl Checked=Yes", 1: "PRON 2 nsubj Checked=Yes"}), tmp_path / "out"
    ran = run("evaluate", path, *ENGLISH, "--json", "-o", out)
    assert ran.out == plain and json.loads(plain)["mom_uas"] < 100
    assert ["Checked" in row[9] for row in rows(out.read_text())] == [True] + [False] * 7
    assert "Checked=Yes is left off" in ran.err
    refused = run("evaluate", path, *ENGLISH, "--keep")
    assert refused.status == 1 and "scored against" in refused.err and not refused.out


def test_show_holds_what_parse_holds(run, file, tmp_path):
    def page(*options, misc="_"):
        path = file({7: f"NOUN 1 obl {misc}"}, blank=True)
        ran = run("show", path, *ENGLISH, "-o", tmp_path / "out.html", *options)
        assert "some words have no head" in ran.err
        return (tmp_path / "out.html").read_text("utf-8")

    assert page("--keep") == page(misc="Checked=Yes") != page()


def test_train_uses_partial_sentences_and_says_so(run, file, tmp_path):
    path = file({7: "NOUN _ _ _"})
    ran = run("train", path, "--parser", "graph", "-o", tmp_path / "model.npz")
    assert not ran.status and "missing in 1 of the 1 sentences" in ran.err
    assert [row[6] for row in rows(run("parse", path, "-m", tmp_path / "model.npz").out)][
        :6
    ] == HEADS[:6]


@pytest.mark.parametrize("mark", ["checked=yes", "CHECKED=YES", "Checked=yes"])
def test_the_mark_may_be_typed_in_any_case(run, file, tmp_path, mark):
    path = file({7: f"X 1 dep Gloss=lens|{mark}"})
    for command in (("parse",), ("tagger", "tag")):
        assert rows(run(*command, path, *ENGLISH).out)[6] == rows(path.read_text())[6]
    run("evaluate", path, *ENGLISH, "-o", tmp_path / "out")
    assert rows((tmp_path / "out").read_text())[6][9].startswith("Gloss=lens|HeadProb=")


@pytest.mark.parametrize(
    ("heads", "word", "deprel"), [(range(8), 7, "flat"), (8 * [0], 4, "_")], ids=["chain", "zeros"]
)
def test_a_checked_word_holds_among_placeholders(run, file, heads, word, deprel):
    cells = {i + 1: f"{TAGS[i]} {head} _ _" for i, head in enumerate(heads)}
    cells[word] = f"NOUN {heads[word - 1]} {deprel} Checked=Yes"
    ran = run("parse", file(cells), *ENGLISH)
    assert "only a placeholder" in ran.err and rows(ran.out)[2][6] == "4"
    assert rows(ran.out)[word - 1][6:8] == [str(heads[word - 1]), deprel.replace("_", "root")]


def test_a_short_chain_is_real_beside_heads_that_are_half_filled_in(run, file):
    path = file({7: "NOUN 2 _ _"}, blank=True)
    chain = "1\tGood\t_\tADJ\t_\t_\t0\t_\t_\t_\n2\twork\t_\tNOUN\t_\t_\t1\t_\t_\t_\n\n"
    path.write_text(path.read_text() + chain)
    ran = run("parse", path, *ENGLISH, "--keep")
    assert [row[6] for row in rows(ran.out)[8:]] == ["0", "1"] and "placeholder" not in ran.err


def test_a_checked_tag_of_another_set_is_not_blamed_on_the_lack_of_a_tagger(run, file):
    ran = run("parse", file({2: "VBD 0 root Checked=Yes"}), "--tagger", "english")
    assert (
        ran.status == 1 and "as the word has Checked=Yes" in ran.err and "--tagger" not in ran.err
    )


def test_parse_drops_the_comment_on_arcs_that_it_no_longer_holds(run, file):
    path = file({7: "NOUN 1 obl _"})
    path.write_text(f"# fixed_arcs = 7:1\n# note = mine\n{path.read_text()}")
    assert run("parse", path, *ENGLISH).out.startswith("# note = mine\n1\t")
