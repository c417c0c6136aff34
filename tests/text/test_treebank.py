import csv
import gzip
import io

import conllu
import pytest

import tremula
from tests.conftest import ROOT
from tremula import InputError
from tremula.text import treebank

CASES = ROOT / "tests" / "cases"
CLEAN = (CASES / "clean.conllu").read_bytes()
with (CASES / "expected.tsv").open(encoding="utf-8") as table:
    EXPECTED = list(csv.DictReader(table, delimiter="\t"))
CAUSES = {
    "missing-column.conllu": "9 columns where 10",
    "spaces-for-tabs.conllu": "separated by tabs",
    "head-out-of-range.conllu": "head 9, but there are only 5 words",
    "cycle.conllu": "s1, words 3 and 4 head each other",
    "latin-1.conllu": "not UTF-8",
    "no-tags.conllu": "UPOS is missing.*Tag the file",
}


def read(data):
    return tremula.read(io.BytesIO(data))


def content(sentences):
    return [(s.forms, s.tags, s.heads.tolist()) for s in sentences]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_case_gets_its_expected_result(case):
    path, result = CASES / case["file"], case["result"]
    if result.startswith("words"):
        sentences = tremula.read(path)
        assert ",".join(str(len(s)) for s in sentences) == result.split()[1]
        if case["file"] == "no-heads.conllu":
            assert [s.heads for s in sentences] == [None, None]
        elif "same trees" in case["note"]:
            assert content(sentences) == content(read(CLEAN))
        return
    sentences = None if result.startswith("error") else tremula.read(path)
    with pytest.raises(InputError, match=CAUSES[case["file"]]) as error:
        tremula.train(sentences) if sentences else tremula.read(path)
    assert case["file"] in str(error.value)
    if "line" in result:
        assert error.value.line == int(result.split()[-1])


@pytest.mark.parametrize("name", ["comments-and-misc", "multiword-and-empty", "odd-forms"])
def test_writing_changes_only_what_was_asked(name):
    path = CASES / f"{name}.conllu"
    sentences = tremula.read(path)
    original = path.read_bytes().decode()
    assert "".join(map(treebank.write, sentences)) == original
    chains = [treebank.write(s, range(len(s)), misc={"P": ["1"] * len(s)}) for s in sentences]
    for old, new in zip(original.split("\n"), "".join(chains).split("\n"), strict=True):
        row = old.split("\t")
        if row[0].isdigit():
            row[6:8] = str(int(row[0]) - 1), "root" if row[0] == "1" else "dep"
            row[9] = "P=1" if row[9] == "_" else f"{row[9]}|P=1"
        assert new == "\t".join(row)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"\n", b" \n"),
        CLEAN.replace(b"\n\n", b"\n" + b"\t" * 9 + b"\n"),
        CLEAN.replace(b"# sent_id", b"\xef\xbb\xbf# sent_id"),
        CLEAN.replace(b"\n1\t", b"\n\n1\t"),
        CLEAN + b"# the end\n",
        b"# sent_id = deleted\n# text = gone\n\n" + CLEAN,
    ],
    ids=[
        "cr",
        "trailing spaces",
        "tabs in blanks",
        "joined boms",
        "gap",
        "last comment",
        "deleted",
    ],
)
def test_ordinary_variations(saved):
    assert content(read(saved)) == content(read(CLEAN))


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "no sentences"),
        (CLEAN.replace(b"3\tthe", b"\n3\tthe"), "line 5: There is a blank line inside"),
        (CLEAN.replace(b"3\tthe", b"\n# a\n3\tthe"), "line 7: The ID is '3' where 1.*blank line"),
        (CLEAN.replace(b"1\tShe", b'"1"\t"She"'), "line 3: .*spreadsheet"),
        (CLEAN.decode().encode("utf-16"), "not UTF-8"),
        (CLEAN.replace(b"3\tthe", b"4\tthe"), "line 5: The ID is '4' where 3"),
        (CLEAN.replace(b"\tthe\t", b"\t\t"), "line 5: The FORM column is empty"),
        (CLEAN.replace(b"\tthe\t", b'\t""""\t'), "line 5: .*spreadsheet"),
        (CLEAN.replace(b"\tthe\t", b'\t","\t'), "line 5: .*spreadsheet"),
    ],
)
def test_broken_files_name_the_cause(saved, cause):
    with pytest.raises(InputError, match=cause):
        read(saved)


@pytest.mark.parametrize(
    "name", ["clean.conllu", "multiword-and-empty.conllu", "other-tools/plus-ten-reordered.conllup"]
)
def test_a_blank_line_between_any_two_rows_spoils_that_sentence_alone(name):
    lines = (CASES / name).read_text("utf-8").splitlines(keepends=True)
    gaps = [i for i in range(1, len(lines)) if "\t" in lines[i - 1] and "\t" in lines[i]]
    assert len(gaps) > 5
    for gap in gaps:
        broken = [*lines[:gap], "\n", *lines[gap:]]
        items = list(treebank.from_lines(broken, name))
        [spoilt] = [item for item in items if isinstance(item, treebank.Invalid)]
        assert "blank line inside" in spoilt.error.cause and spoilt.error.line == gap + 1
        assert len(items) == len(tremula.read(CASES / name))
        texts = (item.unchanged() if item is spoilt else treebank.write(item) for item in items)
        assert "".join(texts) == "".join(broken)


@pytest.mark.parametrize("command", ["parse", "evaluate"])
def test_a_command_names_the_blank_line_and_not_the_heads_beyond_it(run, command, tmp_path):
    path = tmp_path / "gap.conllup"
    rows = "1\tDogs\t2\n\n2\tbark\t0\n"
    path.write_text(f"# global.columns = ID FORM HEAD\n{rows}")
    ran = run(command, path, "--language", "en")
    assert (ran.status, ran.out) == (1, "") and "line 3: There is a blank line inside" in ran.err
    if command == "parse":
        ran = run(command, path, "--language", "en", "--skip-invalid")
        assert ran.out.endswith("\n1\tDogs\t2\t_\t_\t_\n\n2\tbark\t0\t_\t_\t_\n\n")


@pytest.mark.parametrize(
    ("head", "cause"),
    [(b"0", "one root"), (b"3", "its own head"), (b"_", "no head"), (b"-1", "not a word's number")],
)
def test_broken_trees_are_refused_only_as_gold(head, cause):
    first, second = read(CLEAN.replace(b"4\tdet", head + b"\tdet"))
    assert first.heads is None
    assert second.gold().tolist() == [2, 3, 0, 3, 3]
    with pytest.raises(InputError, match=f"line 5: .*{cause}"):
        first.gold()


def test_limits_and_gzip(tmp_path):
    rows = [f"{i}\tw\t_\tX\t_\t_\t{i - 1}\tdep\t_\t_\n".encode() for i in range(1, 1002)]
    assert len(read(b"".join(rows[:1000]))[0]) == 1000
    with pytest.raises(InputError, match="limit of 1,000 words"):
        read(b"".join(rows))
    path = tmp_path / "a.conllu.gz"
    path.write_bytes(gzip.compress(CLEAN))
    assert content(tremula.read(path, max_bytes=len(CLEAN))) == content(read(CLEAN))
    with pytest.raises(InputError, match="over the limit"):
        tremula.read(path, max_bytes=len(CLEAN) - 1)
    path.write_bytes(gzip.compress(CLEAN)[:-20])
    with pytest.raises(InputError, match="cut short"):
        tremula.read(path)


def test_agrees_with_conllu_on_a_real_treebank(treebanks):
    [path] = (treebanks / "ud" / "UD_Spanish-GSD").glob("*-test.conllu.gz")
    text = gzip.decompress(path.read_bytes()).decode()
    sentences = tremula.read(path)
    words = [tree.filter(id=lambda i: isinstance(i, int)) for tree in conllu.parse(text)]
    assert [s.heads.tolist() for s in sentences] == [[w["head"] for w in tree] for tree in words]
    assert "".join(map(treebank.write, sentences)) == text
