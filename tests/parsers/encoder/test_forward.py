"""The NumPy encoder and head, against `transformers` and PyTorch."""

import json
import math
import mmap
import shutil

import numpy as np
import pytest

from tests.conftest import need_torch
from tests.tiny_encoder import PIECES, WINDOW, random_head
from tremula import InputError
from tremula.parsers.encoder import checkpoint, hub
from tremula.parsers.encoder.encoder import MAX_PIECES, Encoder, windows
from tremula.parsers.encoder.head import Head
from tremula.parsers.encoder.transformer import gelu, softmax

SEQUENCES = [[0, 5, 6, 9, 30, 2], [0, 7, 2], [0, *range(8, 8 + WINDOW - 2), 2]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "precision"),
    [
        ("xlm-roberta", "float32"),
        ("roberta", "bfloat16"),
        ("bert", "float16"),
        ("distilbert", "float32"),
    ],
)
def test_the_states_are_those_of_transformers(tiny_encoder, tmp_path, kind, precision):
    need_torch()
    import torch
    from transformers import AutoConfig, AutoModelForMaskedLM

    sizes = {"hidden_size": 12, "num_attention_heads": 3, "num_hidden_layers": 6}
    sizes |= {"intermediate_size": 20, "hidden_dim": 20, "max_position_embeddings": WINDOW + 2}
    torch.manual_seed(0)
    model = AutoModelForMaskedLM.from_config(AutoConfig.for_model(kind, vocab_size=99, **sizes))
    for weights in model.eval().parameters():
        weights.data += 0.3 * torch.randn_like(weights)
    model.to(getattr(torch, precision)).save_pretrained(tmp_path)
    shutil.copy(tiny_encoder / checkpoint.TOKENIZER, tmp_path)
    expected = []
    for ids in SEQUENCES:
        states = model.float()(torch.tensor([ids]), output_hidden_states=True).hidden_states
        expected.append(torch.cat([states[2][0], states[4][0]], 1).detach().numpy())
    found = Encoder(checkpoint.read(tmp_path)).states(SEQUENCES)
    assert found == pytest.approx(np.concatenate(expected), abs=1e-4)


def test_the_weights_are_mapped_and_not_copied(tiny_encoder):
    array = hub.encoder().checkpoint.layers[1].widen.weight
    while isinstance(array, np.ndarray):
        array = array.base
    assert isinstance(array.obj, mmap.mmap)


def test_gelu_is_exact():
    x = np.float32([*np.linspace(-9, 9, 999), -1e4, 1e4])
    exact = [value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in x.tolist()]
    assert gelu(x) == pytest.approx(exact, abs=5e-6)


def test_windows_keep_each_piece_once_and_away_from_a_cut():
    for width in (6, 16, 510):
        for count in (*range(1, 60), 510, 511, 5000):
            kept = []
            for window in windows(count, width):
                read = range(count)[window.read]
                assert len(read) == min(count, width)
                for piece in read[window.kept]:
                    assert piece - read[0] >= min(piece, width // 8)
                    assert read[-1] - piece >= min(count - 1 - piece, width // 8)
                    kept.append(piece)
            assert kept == list(range(count))


def test_a_word_is_the_mean_of_its_pieces(tiny_encoder):
    encoder = hub.encoder()
    ids = [PIECES.index(piece) for piece in ("<s>", "▁the", "▁dog", "s", ".", "</s>")]
    states = encoder.states([ids])
    expected = [states[1], states[2:4].mean(axis=0), states[4]]
    assert encoder.encode(["the", "dogs", "."]) == pytest.approx(np.array(expected), abs=1e-5)


def test_a_long_sentence_ends_as_its_last_window_does(tiny_encoder):
    encoder, forms = hub.encoder(), ["the", "dog", "dog", "."] * 250
    vectors = encoder.encode(forms)
    assert len(vectors) == 1000
    assert vectors[-1] == pytest.approx(encoder.encode(forms[-(WINDOW - 2) :])[-1], abs=1e-5)
    batched = encoder.encode_all([forms[:3], forms, forms[:40], forms])
    assert batched[1] == pytest.approx(vectors, abs=0.01)
    assert batched[2] == pytest.approx(encoder.encode(forms[:40]), abs=0.01)


def test_every_word_has_pieces_and_none_has_too_many(tiny_encoder):
    def pieces(form):
        return [PIECES[i] for i in hub.encoder().pieces(form)]

    assert pieces("\u200b") == pieces(" ") == ["<unk>"]
    assert pieces("我") == ["我"] and pieces("a") == ["▁", "a"]
    assert "</s>" not in pieces("</s>")
    assert pieces("a" * 50_000 + "z")[MAX_PIECES - 2 :] == ["a", "z"]


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        ("config.json", {"model_type": "gpt2"}, "must be of the kind bert, .* not 'gpt2'"),
        ("config.json", {"hidden_act": "relu"}, "with GELU"),
        ("config.json", {"num_hidden_layers": 30}, "do not belong together"),
        ("config.json", {"num_attention_heads": 5}, "do not belong together"),
        ("config.json", None, "cut short"),
        ("tokenizer.json", None, "cut short"),
        ("model.safetensors", None, "cut short"),
    ],
)
def test_other_and_damaged_encoders_are_named(tiny_encoder, tmp_path, file, change, message):
    path = shutil.copytree(tiny_encoder, tmp_path / "other") / file
    content = path.read_bytes()
    path.write_bytes(json.dumps(json.loads(content) | change).encode() if change else content[:-9])
    with pytest.raises(InputError, match=f"other: .*{message}"):
        hub.any_encoder(str(path.parent))


@pytest.mark.slow
def test_the_head_is_the_network_that_was_trained():
    need_torch()
    import torch

    from tremula.parsers.encoder.network import network_of

    head, random = random_head(), np.random.default_rng(0)
    vectors = random.normal(size=(25, head.sizes.inputs)).astype(np.float32)
    given, heads = random.integers(0, 18, 25), random.integers(0, 26, 25)
    inputs = (torch.tensor(array[None]) for array in (vectors, given, heads))
    tags, arcs, relations = (s[0].detach().numpy() for s in network_of(head).eval()(*inputs))
    tagged = head.tag(vectors)
    analysis = head.analyse(tagged, given)
    assert tagged.scores == pytest.approx(tags, abs=1e-4)
    assert head.arc_scores(analysis)[:, 1:] == pytest.approx(arcs.T, abs=1e-4)
    found = head.relation_probabilities(analysis, heads)
    assert found == pytest.approx(softmax(relations), abs=1e-5)


def test_a_head_that_was_read_is_stored_exactly_and_a_wrong_one_is_refused():
    head = random_head()
    again = Head.restore(head.stored())
    assert all((again.weights[name] == array).all() for name, array in head.weights.items())
    for wrong in ({"root": np.zeros(10)}, {"lengths": head.weights["lengths"] * np.nan}):
        with pytest.raises(ValueError, match="head's"):
            Head(head.weights | wrong)
