"""Laws for every reader: how a file was saved changes nothing, and damage gives one message."""

import gzip
import io
from collections import namedtuple
from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tremula
from tests.conftest import ROOT, STORED, need
from tests.models.test_odd_files import use_fit, use_tagger
from tests.trees import is_tree
from tremula import InputError, const
from tremula.experiments.report import read_report
from tremula.measure.systems import System
from tremula.models import fits
from tremula.models.corpora import in_folder
from tremula.models.given import GivenModel, read_scores
from tremula.parsers.given.parser import GivenLists, GivenScores
from tremula.text import raw, treebank
from tremula.text.columns import NAMES
from tremula.text.splitter import Splitter
from tremula.text.splitter.characters import is_visible

pytestmark = pytest.mark.filterwarnings("ignore::tremula.base.notes.Note")

CASES = ROOT / "tests" / "cases"
CLEAN = CASES / "clean.conllu"
SENTENCES = tremula.read(CLEAN)
RESULTS = {
    "settings.json": '{"version": 1,\n"sigma_sentences": 400}\n',
    "scores.csv": "experiment,corpus,language,system,k,mom_uas,oracle_uas,distinct_trees\n"
    "light,A-1,A,1-best,1,70.5,70.5,1\nlight,A-1,A,MFN,100,71.5,85,40.5\n",
    "percentiles.csv": "corpus,system,list,percentile,uas\nA-1,MFN,full,50,66.5\n",
    "histogram.csv": "corpus,system,list,uas_from,trees\nA-1,MFN,full,60,100\n",
}


def read_conllu(path):
    sentences = tremula.read(path)
    for sentence in sentences:
        assert sentence.heads is None or is_tree(sentence.heads.tolist())
    written = "".join(map(treebank.write, sentences)).encode()
    assert [s.tags for s in tremula.read(io.BytesIO(written))] == [s.tags for s in sentences]
    return [(s.id, s.forms, s.tags, s.heads is not None and s.heads.tolist()) for s in sentences]


def read_brackets(path):
    trees = const.read(path)
    assert all(0 <= start < end <= len(tree) for tree in trees for _, start, end in tree.spans)
    return trees


def read_typed(path):
    items = list(raw.stream(path, Splitter.untrained("English"), lines=True))
    for item in items:
        if isinstance(item, treebank.Invalid):
            raise item.error
    return [(item.id, item.forms, item.tags) for item in items]


def read_text(path):
    items = list(raw.stream(path, tremula.load(STORED / "mixed-v2.npz").splitter))
    for item in items:
        assert tremula.read(io.BytesIO(treebank.write(item).encode()))[0].forms == item.forms
    return [(item.forms, item.tags) for item in items]


def read_fit(path):
    use_fit(path)
    return fits.stored(fits.with_fit(read_scores(STORED / "scores-v1.npz", SENTENCES), path))


def read_given(path, kind=GivenLists):
    model = GivenModel.read(kind, path, SENTENCES)
    lists = [model.kbest(sentence, 3).heads.tolist() for sentence in SENTENCES]
    assert all(is_tree(tree) for trees in lists for tree in trees)
    return lists


def read_vectors(path):
    need(find_spec("torch"), "needs the neural extra")
    from tremula.experiments.neural.vectors import from_fasttext

    vectors = from_fasttext(path, [["The", "café", "closed"]])
    assert len(vectors) == 3 and np.isfinite(vectors).all()
    return vectors.tolist()


def read_results(path):
    for name in RESULTS.keys() - {path.name}:
        path.with_name(name).write_text(RESULTS[name])
    report = read_report(path.parent.parent)
    assert report.caveat() and report.by_corpus("light").rows["1-best"].notna().all()
    return [table.to_dict() for table in report.runs["light"].tables.values()]


Format = namedtuple("Format", "read text")
PLAIN = {
    "conllu": Format(read_conllu, CLEAN.read_text("utf-8")),
    "plus": Format(
        read_conllu, (CASES / "other-tools/plus-six-columns.conllup").read_text("utf-8")
    ),
    "text": Format(read_text, "A title\n\nDr. Lee can't see her\nduck/VERB. The café, etc.\n"),
    "fit": Format(read_fit, (STORED / "fit-v1.json").read_text()),
    "brackets": Format(read_brackets, "( (S (NP-SBJ (NN Café))\n(VP (VBZ shuts))))\n(NP (CD 1))\n"),
    "tagged": Format(read_brackets, "The/DT café/NN (/-LRB-\n1/2/CD ./.\n"),
    "typed": Format(read_typed, "I can't see her duck/VERB.\nThe café/NOUN, etc.\n"),
    "lists": Format(read_given, (STORED / "mixed-v1.jsonl").read_text()),
    "vectors": Format(read_vectors, "3 2\nthe 1 -2\ncafé 0.5 4e-1\nof 5 6\n"),
}
FORMATS = PLAIN | {
    name: Format(read_results, RESULTS[name]) for name in ("settings.json", "scores.csv")
}


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """The path for a file, in a folder laid out as the light experiment's results are."""
    folder = tmp_path_factory.mktemp("results") / "light"
    folder.mkdir()
    return folder.joinpath


def read_or_refuse(read, path, content):
    path.write_bytes(content)
    try:
        read(path)
    except InputError as error:
        assert str(error).startswith(str(path))
        assert "\n" not in str(error) and len(error.cause) < 500
        assert error.line is None or error.line <= len(content.splitlines())


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=6)
@given(
    start=st.sampled_from(["", "\ufeff", "\n", "\ufeff\n \n"]),
    space=st.sampled_from(["", " ", "\t"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    end=st.sampled_from(["", "\n", "\n\n\n"]),
    zipped=st.booleans(),
)
def test_how_a_file_was_saved_makes_no_difference(place, name, start, space, newline, end, zipped):
    (read, text), path = FORMATS[name], place(name)
    path.write_bytes(text.encode())
    expected = read(path)
    if name.endswith(".csv"):  # There, spaces are part of a cell, and a missing end is a cut.
        space, end = "", end or "\n"
    content = (start + text.rstrip("\n") + end).replace("\n", space + newline).encode()
    if zipped and name in PLAIN:
        path, content = place(f"{name}.gz"), gzip.compress(content)
    path.write_bytes(content)
    assert read(path) == expected


SCRAPS = st.sampled_from(
    [
        *(scrap.encode() for scrap in '\t\n\r #()[]{}",;:/_-.019²٣\x00\x1c\x85\u2028\ufeff'),
        *(b"", b"\xff", b"nan", b"null", b"1e999", b"-1", b"9" * 5_000, b"\\ud800", b"-NONE-"),
    ]
)
EDITS = st.lists(
    st.tuples(st.integers(0, 5_000), st.integers(0, 4), SCRAPS), min_size=1, max_size=3
)


def edited(content, edits):
    for place, length, scrap in edits:
        place %= len(content)
        content = content[:place] + scrap + content[place + length :]
    return content


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=25)
@given(edits=EDITS)
@example(edits=[(CLEAN.read_bytes().index(b"\tnsubj"), 0, b"\x1c")])
def test_damaged_text_is_read_soundly_or_refused_in_one_message(place, name, edits):
    read, text = FORMATS[name]
    read_or_refuse(read, place(name), edited(text.encode(), edits))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("scores.csv", ",", ";", "with commas between"),
        ("scores.csv", "71.5", "inf", "Row 2 needs a number.* mom_uas"),
        ("scores.csv", "71.5", '"71,5"', "Row 2 needs a number.* mom_uas"),
        ("scores.csv", "MFN,100", "1-best,1", "Row 2 repeats"),
        ("scores.csv", "1-best", "best", "no 1-best row"),
        ("settings.json", "sigma_", "", "sigma_sentences is missing"),
        ("vectors", "3 2", "3 -1", "line 1: .*must begin"),
        ("vectors", "3 2", "3 4097", "line 1: .*limit of 4,096"),
        ("vectors", " 6\n", "", "line 4: .*2 numbers"),
        ("vectors", "0.5", "1e99", "line 3: .*2 numbers"),
    ],
)
def test_broken_results_and_vectors_name_the_cause(place, name, old, new, cause):
    read, text = FORMATS[name]
    place(name).write_bytes(text.replace(old, new).encode())
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(place(name))


def test_a_vector_at_the_limit(place):
    place("vectors").write_text("1 4096\nthe" + " 1" * 4_096)
    assert read_vectors(place("vectors"))[0] == [1] * 4_096


def test_hidden_twins_are_left_out_and_a_missing_table_is_named(tmp_path):
    for folder, name in (("light", "scores.csv"), ("UD_A-B", "a-ud-test.conllu")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text(RESULTS["scores.csv"])
        (tmp_path / folder / f"._{name}").write_bytes(b"\0\5\x16\7\xff")
    assert [(corpus.code, len(corpus.files)) for corpus in in_folder(tmp_path)] == [("a", 1)]
    assert len(read_results(tmp_path / "light" / "scores.csv")) == 3
    (tmp_path / "light" / "histogram.csv").unlink()
    with pytest.raises(InputError, match=r"histogram\.csv: .*Run the experiment again"):
        read_report(tmp_path)


@settings(max_examples=40)
@given(edits=EDITS)
def test_a_damaged_gzip_file_is_read_soundly_or_refused(place, edits):
    content = edited(gzip.compress(CLEAN.read_bytes(), mtime=0), edits)
    place("conllu.gz").write_bytes(content)
    try:
        assert read_conllu(place("conllu.gz")) == read_conllu(CLEAN)
    except InputError as error:
        assert error.source == str(place("conllu.gz"))


BINARY = {"scores": lambda path: read_given(path, GivenScores), "tagger": use_tagger}


@pytest.mark.parametrize("kind", BINARY)
@settings(max_examples=40)
@given(edits=EDITS)
def test_a_damaged_npz_is_read_soundly_or_refused(place, kind, edits):
    content = (STORED / f"{kind}-v1.npz").read_bytes()
    read_or_refuse(BINARY[kind], place("file.npz"), edited(content, edits))


@settings(max_examples=60)
@given(
    columns=st.sets(st.sampled_from([*NAMES, "X:Y"])).flatmap(
        lambda names: st.permutations(sorted(names | {"ID", "FORM"}))
    ),
    last=st.sampled_from([".", "1", "_", "#", "#tag", '"#']),
)
@example(columns=["FORM", "ID"], last="#")
def test_any_order_of_columns_gives_the_same_words_or_says_why_not(columns, last):
    lines, forms = ["# global.columns = " + " ".join(columns)], [*SENTENCES[0].forms[:-1], last]
    for number, form in enumerate(forms, 1):
        lines.append("\t".join({"ID": str(number), "FORM": form}.get(c, "_") for c in columns))
    content = "\n".join([*lines, "\n"])
    if columns[0] == "FORM" and "#" in last:
        with pytest.raises(InputError, match=f"line {len(lines)}: .*Make ID the first column"):
            tremula.read(io.BytesIO(content.encode()))
    else:
        [sentence] = tremula.read(io.BytesIO(content.encode()))
        assert list(sentence.forms) == forms and treebank.write(sentence) == content


@settings(max_examples=60)
@given(text=st.text(st.characters(exclude_characters="/"), max_size=30), lines=st.booleans())
@example(text="a \ud800", lines=False)
def test_the_splitter_loses_no_visible_character_of_any_text(text, lines):
    try:
        sentences = raw.read(text, shipped_splitter(), lines=lines)
    except InputError as error:
        assert "not UTF-8" in str(error) and text != text.encode(errors="ignore").decode()
        return
    found = "".join(sentence.text for sentence in sentences)
    assert [*filter(is_visible, found)] == [*filter(is_visible, text)]
    for sentence in sentences:
        assert (
            tremula.read(io.BytesIO(treebank.write(sentence).encode()))[0].forms == sentence.forms
        )


@cache
def shipped_splitter():
    return tremula.load("Spanish").splitter


SOURCES = {"model": "graph-v1.npz", "scores": "scores-v1.npz", "lists": "mixed-v1.jsonl"}
SOUND = {"name": "A", "language": "en", "parser": "graph", "tags": "gold", "method": "kbest"}
SOUND |= {"k": "3", "noise": "gumbel", "sigma": "1", "fit": STORED / "fit-v1.json"}
UNSOUND = ["", "-", "-1", "nan", "1e999", "0,5", "٣", ".", "{corpus}", '"', "a\nb", "~\0", "\udcff"]


@settings(max_examples=100)
@given(
    source=st.sampled_from(sorted(SOURCES)),
    odd=st.dictionaries(
        st.sampled_from([*SOUND, *SOURCES, "conllu", "layout"]),
        st.none() | st.sampled_from(UNSOUND),
        max_size=2,
    ),
)
@example(source="model", odd={"name": "\udcff"})
@example(source="lists", odd={"lists": "~\0"})
def test_any_system_is_ready_or_refused_in_one_message(source, odd):
    values = {source: STORED / SOURCES[source]}
    values |= {key: SOUND.get(key, CLEAN) if value is None else value for key, value in odd.items()}
    try:
        system = System.parse(",".join(f"{key}={value}" for key, value in values.items()))
        assert System.parse(system.spec.encode().decode()) == system
        model, sentences, method = system.ready(system.read(SENTENCES, {}, False), SENTENCES)
    except InputError as error:
        assert "\n" not in error.cause
    else:
        assert is_tree(model.klist(sentences[0], method).mom().tolist())
