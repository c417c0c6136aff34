"""Laws for every reader: how a file was saved changes nothing, and damage gives one message."""

import gzip
import io
import json
from collections import namedtuple
from functools import cache, reduce
from importlib.util import find_spec
from operator import getitem

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import tremula
from tests.conftest import ROOT, STORED, need
from tests.trees import is_tree
from tremula import InputError, const, tagger
from tremula.experiments.report import read_report
from tremula.models.corpora import in_folder
from tremula.models.given import GivenModel
from tremula.parsers.given.parser import GivenLists, GivenScores
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter

CLEAN = ROOT / "tests" / "cases" / "clean.conllu"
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
        assert tremula.read(io.BytesIO(treebank.write(sentence).encode()))[0].tags == sentence.tags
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


def use_parser(path):
    model = tremula.load(path)
    trees = model.sample(SENTENCES[1], 6)
    assert is_tree(trees.mom().tolist())
    assert np.isfinite(model.confidence(SENTENCES[1], trees)).all()
    assert len(model.label(SENTENCES[1], trees[0])) == 5


def use_tagger(path):
    assert len(tagger.load(path).sample(SENTENCES[1].forms, 3).vote()) == 5


def use_constituency(path):
    tree = const.load(path).sample([("Dogs", "NNS"), ("bark", "VBP")], 2).mom()
    assert str(tree).endswith(")") and tree.words == ("Dogs", "bark")


MODELS = {
    **dict.fromkeys(["shift-reduce", "graph", "mixed"], use_parser),
    "tagger": use_tagger,
    "constituency": use_constituency,
}
BINARY = {"scores": lambda path: read_given(path, GivenScores), "tagger": use_tagger}


@pytest.mark.parametrize("kind", BINARY)
@settings(max_examples=40)
@given(edits=EDITS)
def test_a_damaged_npz_is_read_soundly_or_refused(place, kind, edits):
    content = (STORED / f"{kind}-v1.npz").read_bytes()
    read_or_refuse(BINARY[kind], place("file.npz"), edited(content, edits))


ODD_VALUES = [None, True, -1, 0, 7, 10**30, 10**400, 0.5, np.nan, "", "x", [], [[]], [1], {}]
ODD_ARRAYS = [
    lambda array: array[:0],
    lambda array: array[:-1],
    lambda array: array[None],
    lambda array: array.flat[0],
    lambda array: array[::-1],
    lambda array: array.astype(">i8"),
    lambda array: array.astype("S1"),
    lambda array: np.full(array.shape, np.nan),
    lambda array: np.full_like(array, 127),
    np.zeros_like,
]


@cache
def stored(kind):
    with np.load(STORED / f"{kind}-v1.npz") as file:
        return dict(file)


def keys_in(value, path=()):
    """The way to each part of a JSON value; in a long list or table, to the first parts."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in list(keys)[: 2 if len(keys) > 10 else None]:
        yield (*path, key)
        yield from keys_in(value[key], (*path, key))


def packed(arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def with_value(kind, keys, value):
    header = json.loads(stored(kind)["header"].tobytes())
    reduce(getitem, keys[:-1], header)[keys[-1]] = value
    return packed(stored(kind) | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


@pytest.mark.parametrize("kind", MODELS)
@settings(max_examples=25)
@given(data=st.data())
def test_a_model_with_an_odd_part_works_or_is_refused(place, kind, data):
    arrays = stored(kind)
    if data.draw(st.booleans()):
        keys = data.draw(st.sampled_from([*keys_in(json.loads(arrays["header"].tobytes()))]))
        content = with_value(kind, keys, data.draw(st.sampled_from(ODD_VALUES)))
    else:
        key = data.draw(st.sampled_from(list(arrays)))
        content = packed(arrays | {key: data.draw(st.sampled_from(ODD_ARRAYS))(arrays[key])})
    read_or_refuse(MODELS[kind], place("model.npz"), content)
