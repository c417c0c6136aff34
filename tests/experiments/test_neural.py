"""Both networks are trained on tiny data, and must do well on sentences that they have not seen."""

import gzip
from importlib.util import find_spec

import numpy as np
import pytest
from typer.testing import CliRunner

from tests.conftest import need
from tremula.base.errors import InputError
from tremula.cli import cli
from tremula.experiments.kg import RECIPES
from tremula.experiments.runner import read_results
from tremula.text import treebank
from tremula.text.treebank import UNIVERSAL_TAGS


@pytest.fixture(scope="module", autouse=True)
def extra():
    need(find_spec("torch") and find_spec("transformers"), "needs the neural extra")


def experiment(*words):
    result = CliRunner().invoke(cli, ["experiment", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def tiny(treebanks, tmp_path_factory):
    """Three treebanks, cut down to a few short sentences."""
    folder = tmp_path_factory.mktemp("tiny")
    for name in ("UD_Danish-DDT", "UD_English-EWT", "UD_Italian-ISDT"):
        (folder / name).mkdir()
        for file in (treebanks / "ud" / name).glob("*.conllu.gz"):
            short = [s for s in treebank.read(file) if 6 <= len(s) <= 12]
            kept = short[: 150 if "train" in file.name else 30]
            (folder / name / file.stem).write_text("".join(map(treebank.write, kept)))
    return folder


def test_kg_learns_and_never_trains_on_its_target(tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(RECIPES["light"], "epochs", 6)
    monkeypatch.setitem(RECIPES["cross"], "batch_words", 50)  # Or it would take a dozen steps.
    experiment("kg", "--treebanks", tiny, "-o", tmp_path, "--workers", 1)
    results = read_results(tmp_path)
    scores, runs = results.tables["scores"], results.tables["runs"]
    languages = ["Danish", "English", "Italian"]
    assert scores["experiment"].tolist() == ["light", "cross", "cross", "cross"]
    assert scores["language"].tolist() == ["Danish", *languages]
    # Attaching each word to the next gets about 30.
    assert scores["mom_uas"][0] > 65
    assert scores["mom_uas"][1:].min() > 45
    for held_out, count in zip(languages, runs["sentences"][1:], strict=True):
        others = [file for file in tiny.glob("*/*train*") if held_out not in file.parent.name]
        assert count == sum(len(treebank.read(file)) for file in others)


def test_the_tagger_learns_and_carries_over_through_aligned_vectors(tiny, tmp_path):
    rng = np.random.default_rng(0)
    centres = dict(zip(UNIVERSAL_TAGS, rng.normal(size=(17, 50)), strict=True))
    for code in ("en", "it"):
        sentences = [s for file in tiny.glob(f"*/{code}_*") for s in treebank.read(file)]
        tags = {form: tag for s in sentences for form, tag in zip(s.forms, s.tags, strict=True)}
        lines = [
            " ".join([form, *map(str, (centres[tag] + rng.normal(size=50) / 2).round(2))])
            for form, tag in tags.items()
        ]
        (tmp_path / f"wiki.{code}.align.vec").write_text("\n".join([f"{len(lines)} 50", *lines]))
    out = tmp_path / "results"
    experiment("tagging", "--treebanks", tiny, "--vectors", tmp_path, "-o", out, "--workers", 1)
    tables = read_results(out).tables
    tagging = tables["tagging"].set_index("system")
    assert tagging["vote_accuracy"].min() > 80  # The commonest tag gets about 20.
    assert tagging["oracle_accuracy"]["K-best"] > tagging["vote_accuracy"]["1-best"]
    sweep = tables["sweep"]["distinct_sequences"]
    assert sweep.iloc[-1] > sweep.iloc[0]
    parsing = tables["parsing"].set_index(["tags", "system"])["mom_uas"]
    assert 40 < parsing["predicted", "1-best"] < parsing["gold", "1-best"]


def test_noise_on_the_last_layer_agrees_with_a_naive_twin():
    from tremula.experiments.neural.tagger import Output
    from tremula.lists.noise import Noise, perturb

    rng = np.random.default_rng(0)
    output = Output(rng.normal(size=(7, 4)).astype(np.float32), tuple("ABCD"))
    sentences = [rng.normal(size=(1 + i % 5, 6)).astype(np.float32) for i in range(40)]
    for hidden, sequences in zip(sentences, output.samples(sentences, 5, 0.8, 3), strict=True):
        for k in range(5):
            noisy = Output(perturb(output.weights, Noise("multiplicative", 0.8, 3), k), output.tags)
            assert sequences[k] == noisy.best(hidden)[0]
        assert output.kbest(hidden, 3)[0] == output.best(hidden)[0]


def test_vec_files(tmp_path):
    from tremula.experiments.neural.vectors import fasttext_file, from_fasttext

    text = "\ufeff3 2\r\nthe 1 2 \r\na\u00a0b 3 4 \r\nDog 5 6e-1\r\n\r\n"
    (tmp_path / "en.vec.gz").write_bytes(gzip.compress(text.encode()))
    found = from_fasttext(fasttext_file(tmp_path, "en"), [["The", "Dog"], ["a\u00a0b", "cat"]])
    assert found == pytest.approx(np.array([[1, 2], [5, 0.6], [3, 4], [0, 0]]))
    with pytest.raises(InputError, match=r"wiki\.it\.align\.vec"):
        fasttext_file(tmp_path, "it")
    for text, message in [
        ("the 1 2\n", "line 1: .* must begin"),
        ("2 2\nthe 1 2\n", "promises 2 words"),
        ("1 2\nthe 1\n", "line 2: .* 2 numbers"),
        ("1 2\nthe 1,5 2\n", "line 2"),
        ("1 2\nthe nan 2\n", "line 2"),
        ("1 2\nder 1 2\n", "none of the corpus's words"),
    ]:
        (tmp_path / "bad.vec").write_text(text)
        with pytest.raises(InputError, match=message):
            from_fasttext(tmp_path / "bad.vec", [["the"]])


def test_the_encoder_gives_each_word_the_mean_of_its_pieces(tmp_path):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    from tremula.experiments.neural.vectors import from_encoder

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "dog", "##s", "bark"]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(tmp_path)
    sizes = {"hidden_size": 12, "intermediate_size": 8, "max_position_embeddings": 8}
    torch.manual_seed(0)
    bert = BertModel(BertConfig(vocab_size=8, num_hidden_layers=3, **sizes)).eval()
    bert.save_pretrained(tmp_path)
    found = from_encoder(str(tmp_path), [["dogs"] * 7, ["\u200b"], ["dogs", "bark"]])
    assert found.shape == (10, 12)
    states = bert(torch.tensor([[2, 5, 6, 7, 3]]), output_hidden_states=True).hidden_states[2][0]
    expected = torch.stack([states[1:3].mean(0), states[3]]).detach().numpy()
    assert found[-2:] == pytest.approx(expected, abs=0.05)
