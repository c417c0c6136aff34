"""Scores and lists from other parsers, through the commands and the readers."""

import gc
import gzip
import io
import json
import zipfile

import numpy as np
import pytest
from typer.testing import CliRunner

import tremula
from tremula import InputError
from tremula.base import notes
from tremula.cli import cli
from tremula.models.given import GivenModel
from tremula.parsers.given.parser import GivenLists, GivenScores
from tremula.parsers.graph.enumeration import all_trees, tree_scores
from tremula.text import treebank

pytestmark = pytest.mark.filterwarnings("ignore::tremula.base.notes.Note")

GOLD = {"a": [2, 0, 2], "b": [0], "c": [2, 0, 2]}
LISTS = {"a": [[0, 1, 2], [2, 0, 2], [2, 0, 2]], "b": [[0]], "c": [[2, 0, 1]]}


@pytest.fixture
def gold(tmp_path):
    """Sentences a and c have the same words, and none has tags."""
    path = tmp_path / "gold.conllu"
    texts = (
        treebank.write(treebank.from_words("xyz"[: len(heads)], "_" * len(heads), name), heads)
        for name, heads in GOLD.items()
    )
    path.write_text("".join(texts))
    return path


def matrices():
    random = np.random.default_rng(0)
    return [random.normal(size=(len(heads) + 1,) * 2) for heads in GOLD.values()]


def npz(*arrays, save=np.savez, **named):
    file = io.BytesIO()
    save(file, *arrays, **named)
    return file


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def records(**changed):
    return [{"sent_id": name, "heads": heads} for name, heads in (LISTS | changed).items()]


def arrays(kind, source, gold, max_bytes=None):
    sentences = tremula.read(gold)
    source = io.BytesIO(source) if isinstance(source, bytes) else source
    model = GivenModel.read(kind, source, sentences, max_bytes)
    return [model.parser.array(sentence).tolist() for sentence in sentences]


def run(*words):
    return CliRunner().invoke(cli, list(map(str, words)), catch_exceptions=False).stdout


def saved(path):
    return [json.loads(line)["heads"] for line in path.read_text().splitlines()]


def test_kbest_on_scores_is_every_tree_in_order(gold, tmp_path):
    np.savez(tmp_path / "s.npz", *matrices())
    out = tmp_path / "out.jsonl"
    run("parse", gold, "--scores", tmp_path / "s.npz", "--method", "kbest", "--save-lists", out)
    for scores, found in zip(matrices(), saved(out), strict=True):
        trees = all_trees(len(scores) - 1)
        assert found == trees[np.argsort(-tree_scores(scores, trees))].tolist()


@pytest.mark.parametrize(
    "options",
    [
        [],
        *(["--method", method] for method in ("1best", "kbest", "gibbs")),
        *(["--noise", noise, "--sigma", "0.1"] for noise in GivenScores.noises),
    ],
)
def test_every_method_finds_the_tree_that_the_scores_favour(gold, tmp_path, options):
    scores = [np.full((len(heads) + 1,) * 2, -np.inf) for heads in GOLD.values()]
    for matrix, heads in zip(scores, GOLD.values(), strict=True):
        matrix[1:] = -50  # Leaves one root.
        matrix[heads, np.arange(1, len(matrix))] = 0
    np.savez(tmp_path / "s.npz", *scores)
    report = json.loads(run("evaluate", gold, "--scores", tmp_path / "s.npz", "--json", *options))
    assert report["best_uas"] == report["mom_uas"] == report["oracle_uas"] == 100


def test_saved_lists_give_the_same_output_when_read_back_whole(gold, tmp_path):
    np.savez(tmp_path / "s.npz", *matrices())
    first, second = tmp_path / "1.jsonl", tmp_path / "2.jsonl"
    parsed = run("parse", gold, "--scores", tmp_path / "s.npz", "-k", 150, "--save-lists", first)
    assert run("parse", gold, "--lists", first, "--save-lists", second) == parsed
    assert first.read_text() == second.read_text()


def test_evaluate_on_lists(gold, tmp_path):
    (tmp_path / "l.jsonl.gz").write_bytes(gzip.compress(jsonl(records())))
    report = json.loads(run("evaluate", gold, "--lists", tmp_path / "l.jsonl.gz", "--json"))
    assert report["best_uas"] == pytest.approx(100 * 4 / 7)
    assert report["mom_uas"] == report["oracle_uas"] == pytest.approx(100 * 6 / 7)
    assert (report["method"], report["k"], report["sigma"]) == ("given", 3, None)


def test_the_kbest_of_a_list_is_its_distinct_trees_in_order(gold):
    sentences = tremula.read(gold)
    model = GivenModel.read(GivenLists, io.BytesIO(jsonl(records())), sentences)
    assert model.kbest(sentences[0]).heads.tolist() == [[0, 1, 2], [2, 0, 2]]
    assert model.parse(tremula.read(gold)[2]).tolist() == [2, 0, 1]
    with pytest.raises(InputError, match="do not cover sentence a"):
        model.parse(treebank.from_words("abc", "___", "a"))


@pytest.mark.parametrize("option", ["--scores", "--lists"])
def test_a_skipped_sentence_leaves_the_others_their_own_arrays(gold, tmp_path, option):
    source = tmp_path / "given"
    source.write_bytes(npz(*matrices()).getvalue() if option == "--scores" else jsonl(records()))
    whole, rest = tmp_path / "whole.jsonl", tmp_path / "rest.jsonl"
    run("parse", gold, option, source, "--save-lists", whole)
    gold.write_text(gold.read_text().replace("\tx\t", " x ", 1))
    run("parse", gold, option, source, "--save-lists", rest, "--skip-invalid")
    assert saved(rest) == saved(whole)[1:]
    assert run("parse", gold, "--lists", rest, "--skip-invalid").count("HeadProb") >= 1


def test_arrays_are_dropped_with_their_sentences(gold):
    model = GivenModel.empty(GivenScores)
    kept, *others = model.paired(npz(*matrices()), treebank.stream(gold))
    del others
    gc.collect()
    assert len(model.parser.held) == 1 and len(model.parse(kept)) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-m", "model.npz"], "only one of"),
        (["--sigma", "1"], "take no noise"),
        (["--method", "gibbs"], "Gibbs sampling needs"),
        (["-o", "l.jsonl"], "would replace the input"),
    ],
)
def test_options_that_do_not_go_with_lists(gold, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "l.jsonl").write_bytes(jsonl(records()))
    with pytest.raises(InputError, match=cause):
        run("parse", gold, "--lists", "l.jsonl", *options)


def test_scores_as_people_save_them(gold):
    clean = [np.round(9 * matrix) for matrix in matrices()]
    expected = arrays(GivenScores, npz(*clean), gold)
    unused = [matrix.copy() for matrix in clean]
    for matrix in unused:
        matrix[:, 0] = np.nan
        np.fill_diagonal(matrix, np.inf)
    for file in [
        npz(*clean, save=np.savez_compressed),
        npz(*unused),
        npz(*map(np.asfortranarray, clean)),
        npz(c=clean[2], b=clean[1], a=clean[0]),
        *(npz(*(matrix.astype(kind) for matrix in clean)) for kind in ("f2", "f4", ">f8", "i8")),
    ]:
        assert arrays(GivenScores, file, gold) == expected


def changed(index, value):
    first, *others = matrices()
    first[index] = value
    return npz(first, *others)


def zipped(name, content, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr(name, content)
    return file


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: npz(*matrices()[:1]), "matrices is 1, but of sentences 3"),
        (lambda: npz(*matrices(), np.eye(2)), "matrices is 4, but of sentences 3"),
        (lambda: npz(np.eye(3)), r"sentence a has the shape \(3, 3\).* need \(4, 4\)"),
        (lambda: npz([np.eye(4)] * 3), "with the star"),
        (lambda: npz(scores=np.eye(4)), "sentence a is missing"),
        (lambda: changed((1, 2), np.nan), r"has nan at \[1, 2\]"),
        (lambda: changed((0, 3), np.inf), r"has inf at \[0, 3\]"),
        (lambda: changed(0, -np.inf), "transposed"),
        (lambda: changed(0, np.finfo(float).min), "transposed"),
        (lambda: changed(slice(1, None), -np.inf), "no tree has a single root$"),
        (lambda: npz(np.eye(4, dtype=complex)), "not real numbers"),
        (lambda: npz(np.array(matrices(), object)), "pickled"),
        (lambda: npz(), "does not hold NumPy arrays"),
        (lambda: zipped("data.pkl", b"."), "does not hold NumPy arrays"),
        (lambda: zipped("arr_0.npy", b"", zipfile.ZIP_BZIP2), "does not hold NumPy arrays"),
        (lambda: zipped("arr_0.npy", b"text"), "damaged"),
        (lambda: zipped("arr_0.npy", bytes(9_000_000)), "limit of 1,000 words"),
        (lambda: npz(np.eye(4), save=np.save), "not an .npz"),
        (lambda: npz(*matrices()).getvalue()[:-30], "cut short"),
    ],
)
def test_bad_scores_are_named(gold, make, cause):
    with pytest.raises(InputError, match=cause):
        arrays(GivenScores, make(), gold)


def test_a_named_matrix_never_serves_two_different_sentences():
    first, again, other = (tremula.Sentence.from_words(list(w), id="a") for w in ("xy", "xy", "yz"))
    file = npz(a=np.arange(9.0).reshape(3, 3))
    assert len(GivenModel.read(GivenScores, file, [first, again]).parse(again)) == 2
    with pytest.raises(InputError, match="went to another sentence with that sent_id"):
        GivenModel.read(GivenScores, file, [first, other])


def test_uploads_are_capped_when_unpacked(gold):
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        arrays(GivenScores, npz(np.eye(400), save=np.savez_compressed), gold, 1_000_000)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        arrays(GivenLists, b" " * 1_000_001, gold, 1_000_000)


@pytest.mark.parametrize(
    "content",
    [
        jsonl(records()[::-1]),
        jsonl({"heads": heads} for heads in LISTS.values()),
        jsonl(record | {"version": 1, "scores": [0.5]} for record in records()),
        jsonl(records(c=[[2.0, 0.0, 1.0]])),
        jsonl(records(c=[["2", "0", 1]])),
        b"\xef\xbb\xbf" + jsonl(records()).replace(b"\n", b"\r\n\r\n"),
        jsonl(records()).strip(),
    ],
)
def test_lists_as_people_save_them(gold, content):
    assert arrays(GivenLists, content, gold) == list(LISTS.values())


def test_an_id_matches_however_its_accents_are_encoded():
    sentence = treebank.from_words("x", "_", "caf\u00e9")
    file = io.BytesIO(jsonl([{"sent_id": "cafe\u0301", "heads": [[0]]}]))
    assert GivenModel.read(GivenLists, file, [sentence]).parse(sentence).tolist() == [0]
    file = npz(**{"cafe\u0301": np.zeros((2, 2))})
    assert GivenModel.read(GivenScores, file, [sentence]).parse(sentence).tolist() == [0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (jsonl(records()[:2]), "no list for sentence c"),
        (jsonl(records(d=[[0]])), "line 4: No sentence is left for the list for 'd'"),
        (jsonl(records(c=[])), "line 3: .*from 1 to 10,000 trees, not 0"),
        (jsonl(records(b=[[0]] * 10_001)), "not 10,001"),
        (jsonl(records(c=[2, 0, 2])), "tree 1 is not a list"),
        (jsonl(records(c=[[-1, 2, 0, 2]])), "4 heads for 3 words"),
        (jsonl(records(c=[[2, 0, 2], [0, 3, 2]])), "tree 2 .* words 2 and 3 head each other"),
        (jsonl(records(c=[["02", 0, 2]])), "plain whole numbers"),
        (jsonl(records(c=[[0, 0, 2]])), "one root"),
        (jsonl(records(c=[[2, 0, 4]])), "only 3 words"),
        *(
            (jsonl(records(c=[[2, 0, head]])), "word 3 is .* not a word's number")
            for head in (-1, 1.5, True, None, "one", [1], 10**30, float("nan"))
        ),
        (jsonl([{"heads": [[2, 0, 2]], "version": 2}]), "version 2"),
        (jsonl([records()]), "no list of heads"),
        (jsonl(records())[:-5], "line 3: The line is not JSON"),
        (b"[" * 100_000, "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_lists_are_named(gold, content, cause):
    with pytest.raises(InputError, match=cause):
        arrays(GivenLists, content, gold)


@pytest.mark.parametrize("mask", [-1e9, -1e18, float(np.finfo(np.float32).min)])
def test_a_finite_mask_hides_no_tree_from_kbest(mask):
    sentence, trees = treebank.from_words("abcde", "_" * 5, "a"), all_trees(5)
    for seed in range(40):
        random = np.random.default_rng(seed)
        scores = np.where(random.random((6, 6)) < 0.2, mask, random.normal(size=(6, 6)))
        expected = np.sort(tree_scores(scores, trees))[::-1][:20]
        expected = expected[expected > mask / 2]
        with notes.collected() as heard:
            model = tremula.from_scores(sentence, scores, "head-dependent")
        found = tree_scores(scores, model.kbest(sentence, 20).heads)
        np.testing.assert_allclose(found[: len(expected)], expected)
        assert not any("precision" in text for text in heard)


@pytest.mark.parametrize(("cells", "value"), [((1, 2), 1e30), (0, -1e30)])
def test_scores_too_large_to_sum_get_a_note(cells, value):
    """A mask that the best tree cannot avoid is such a score too."""
    sentence, scores = treebank.from_words("abc", "___", "a"), np.zeros((4, 4))
    scores[cells] = value
    with notes.collected() as heard:
        tremula.from_scores(sentence, scores, "head-dependent")
    assert sum("precision" in text for text in heard) == 1
