"""Arc scores in other parsers' layouts: read rightly, or refused, and never misread in silence."""

import json

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

import tremula
from tests.conftest import ROOT
from tremula import InputError, Sentence
from tremula.base import notes

GOLD = ROOT / "data" / "demo" / "en.conllu"

# From logits, [dependent, head], to what each parser's source hands out.
OUTPUTS = {
    "stanza": lambda s: log_softmax(np.where(np.eye(len(s)), -np.inf, s), axis=1),
    "hopsparser": lambda s: s,
    "udpipe2": lambda s: log_softmax(s[1:], axis=1),
    "supar": lambda s: softmax(s[1:], axis=1).astype(np.float32),
    "dependent-head-probabilities": lambda s: softmax(s, axis=1),
    "head-dependent-probabilities": lambda s: softmax(s, axis=1).T,
    "head-dependent": lambda s: s[1:].T,
}
SETTLED = [name for name in OUTPUTS if name not in ("hopsparser", "head-dependent")]


@pytest.fixture
def logits(demo):
    """[dependent, head], of a parser that gets about nine heads in ten right."""
    random = np.random.default_rng(0)
    matrices = [random.normal(size=(len(s) + 1,) * 2) for s in demo]
    for matrix, sentence in zip(matrices, demo, strict=True):
        matrix[np.arange(1, len(matrix)), sentence.heads] += 3.5
    return matrices


def bare(sentences):
    return [Sentence.from_words(s.forms, id=s.id) for s in sentences]


def read(sentences, matrices, layout=None):
    with notes.collected() as said:
        return tremula.from_scores(sentences, matrices, layout), " ".join(said)


@pytest.mark.parametrize(
    ("output", "layout"),
    [*((name, name) for name in OUTPUTS), *((name, None) for name in SETTLED)],
)
def test_every_layout_gives_the_same_distribution(demo, logits, output, layout):
    sentences = bare(demo)
    ours, silence = read(sentences, [matrix.T for matrix in logits])
    theirs, said = read(sentences, map(OUTPUTS[output], logits), layout)
    for sentence in sentences:
        assert theirs.marginals(sentence) == pytest.approx(ours.marginals(sentence), abs=1e-5)
    assert not silence
    assert (said == "") if layout else ("were read as" in said and "because" in said)


@pytest.mark.parametrize(
    ("output", "layout", "cause"),
    [
        ("stanza", "head-dependent", "each word's row has exponentials that sum to 1"),
        ("supar", "head-dependent", "n rows of n . 1. Name the layout dependent-head-prob"),
        ("head-dependent-probabilities", "stanza", "each word's column sums to 1"),
        ("head-dependent", "udpipe2", "n . 1 rows of n"),
        ("udpipe2", "supar", "not probabilities"),
        ("hopsparser", "head-dependent", "the best head is the file's own"),
        ("hopsparser", None, r"look like \[dependent, head\]"),
        ("hopsparser", "spacy", "must be one of"),
    ],
)
def test_scores_that_point_against_the_layout_are_refused(demo, logits, output, layout, cause):
    with pytest.raises(InputError, match=cause):
        read(demo, map(OUTPUTS[output], logits), layout)


def test_transposed_logits_are_caught_with_no_gold_trees(demo, logits):
    with pytest.raises(InputError, match="form a tree in"):
        read(bare(demo), logits)
    assert "better trees" in read(bare(demo), logits, "head-dependent")[1]


def test_one_short_transposed_matrix_is_doubted():
    sentence = Sentence.from_words([*"abcd"], heads=[2, 0, 4, 2])
    scores = np.full((5, 5), -3.0)
    scores[[1, 2, 3, 4], sentence.heads] = 2
    assert "better trees as [dependent, head]" in read(sentence, scores)[1]


def test_scores_that_show_nothing_say_so_until_a_layout_is_named():
    sentence, scores = Sentence.from_words([*"abc"]), np.arange(16).reshape(4, 4)
    assert "Nothing in the scores shows" in read(sentence, scores)[1]
    assert not read(sentence, scores, "head-dependent")[1]


def test_probabilities_that_do_not_sum_to_one_are_doubted(demo, logits):
    sigmoids = [1 / (1 + np.exp(-matrix.T)) for matrix in logits]
    assert "If they are probabilities" in read(demo, sigmoids)[1]
    model, said = read(demo, sigmoids, "head-dependent-probabilities")
    assert not said and model.parser.array(demo[0])[0, 1] == np.log(sigmoids[0][0, 1])


def test_a_bad_cell_is_named_as_the_file_has_it(demo, logits):
    matrices = list(map(OUTPUTS["udpipe2"], logits))
    matrices[0][1, 3] = np.nan
    with pytest.raises(InputError, match=r"nan at \[1, 3\]"):
        read(demo, matrices)


@pytest.mark.parametrize("count", [1, 5, 25])
def test_scores_with_no_sense_in_them_are_read_as_they_are(demo, count):
    for seed in range(30):
        random = np.random.default_rng(seed)
        matrices = [random.normal(size=(len(s) + 1,) * 2) for s in demo[:count]]
        model, _ = read(demo[:count], matrices)
        assert (model.parser.array(demo[0])[0, 1:] == matrices[0][0, 1:]).all()


def test_the_command_shows_a_tree_or_stops(run, demo, logits, tmp_path):
    np.savez(ours := tmp_path / "ours.npz", *(matrix.T for matrix in logits))
    np.savez(theirs := tmp_path / "theirs.npz", *logits)
    expected = run("evaluate", GOLD, "--scores", ours, "--json")
    heads = tremula.from_scores(demo[0], logits[0].T).parse(demo[0])
    assert f"{demo[0].forms[0]} ← {demo[0].forms[heads[0] - 1]} · " in expected.err
    stopped = run("evaluate", GOLD, "--scores", theirs, "--skip-invalid")
    assert (stopped.status, stopped.out) == (1, "") and "--scores-layout" in stopped.err
    named = run("evaluate", GOLD, "--scores", theirs, "--scores-layout", "hopsparser", "--json")
    assert json.loads(named.out) == json.loads(expected.out)
    assert "give --scores too" in run("parse", GOLD, "--scores-layout", "stanza").err
