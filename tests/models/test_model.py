import json
from dataclasses import replace

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, need_torch
from tremula import InputError
from tremula.models.model import PARSERS
from tremula.text import treebank


@pytest.fixture(scope="module", params=PARSERS)
def saved(request, demo, tiny_encoder, tmp_path_factory):
    if PARSERS[request.param].needs_encoder:
        need_torch()
    model = tremula.train(demo[:8], parser=request.param, dev=demo[8:10], epochs=2)
    path = tmp_path_factory.mktemp("model") / "model.npz"
    model.save(path)
    return model, path


def rewritten(path, target, header=lambda header: None, arrays=lambda array: array):
    with np.load(path) as file:
        content = {name: arrays(file[name]) for name in file.files if name != "header"}
        meta = json.loads(file["header"].tobytes())
    header(meta)
    np.savez(target, header=np.frombuffer(json.dumps(meta).encode(), np.uint8), **content)
    return target


def test_a_saved_model_is_the_same_model(saved, demo):
    model, path = saved
    loaded, sentence = tremula.load(path), demo[12]
    assert (loaded.training, loaded.calibration) == (model.training, model.calibration)
    assert (loaded.sample(sentence).heads == model.sample(sentence).heads).all()
    assert (loaded.kbest(sentence).heads == model.kbest(sentence).heads).all()
    assert loaded.label(sentence, sentence.heads) == model.label(sentence, sentence.heads)


def test_a_saved_model_keeps_its_noise_and_k(saved, demo, tmp_path):
    model, noise, path = saved[0], saved[0].parser.noises[-1], tmp_path / "own.npz"
    replace(model, noise=noise, sigmas={noise: 0.3}, k=7).save(path)
    loaded, sentence = tremula.load(path), demo[12]
    ours, theirs = (
        loaded.sample(sentence, loaded.k),
        model.sample(sentence, 7, noise=noise, sigma=0.3),
    )
    assert ours.method == theirs.method and (ours.heads == theirs.heads).all()
    assert (loaded.confidence(sentence, ours) == model.confidence(sentence, theirs)).all()
    with pytest.raises(InputError, match="damaged"):
        tremula.load(rewritten(path, path, header=lambda header: header["meta"].update(noise="x")))


def test_bad_model_files_are_named_as_such(saved, tmp_path):
    path, bad = saved[1], tmp_path / "bad.npz"
    with pytest.raises(InputError, match="newer format version 4"):
        tremula.load(rewritten(path, bad, header=lambda header: header.update(version=4)))
    with pytest.raises(InputError, match="This is a tagger"):
        tremula.load(rewritten(path, bad, header=lambda header: header.update(kind="tagger")))
    with pytest.raises(InputError, match="damaged"):
        tremula.load(rewritten(path, bad, arrays=lambda array: array[:-1]))
    with pytest.raises(InputError, match="damaged"):
        tremula.load(rewritten(path, bad, arrays=lambda array: np.array([{}])))
    bad.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        tremula.load(bad)
    with pytest.raises(InputError, match="not a Tremula dependency model"):
        tremula.load(ROOT / "README.md")
    with pytest.raises(InputError, match="No such file"):
        tremula.load(tmp_path / "none")


def test_tiny_sentences_have_one_and_two_trees(saved, cases):
    model, sentences = saved[0], tremula.read(cases / "tiny.conllu")
    assert [len(model.kbest(sentence, 100)) for sentence in sentences] == [1, 2]
    assert model.sample(sentences[0]).mom().tolist() == [0]


def test_bad_arguments_and_tags(saved, demo):
    model = saved[0]
    for arguments, cause in (
        ({"k": 0}, "K must"),
        ({"k": 10_001}, "10,000"),
        ({"sigma": np.nan}, "Sigma must"),
        ({"seed": -1}, "seed must"),
        ({"noise": "loud"}, "noise must"),
    ):
        with pytest.raises(InputError, match=cause):
            model.sample(demo[0], **arguments)
    with pytest.raises(InputError, match="'NNS' is not a UPOS tag"):
        model.parse(treebank.from_words(["Birds"], ["NNS"]))


def test_a_delexicalised_model_sees_no_words(demo):
    for parser in [name for name, kind in PARSERS.items() if not kind.needs_encoder]:
        model = tremula.train(demo[:8], parser=parser, delex=True, epochs=1)
        renamed = replace(demo[0], forms=("x",) * len(demo[0]))
        if parser == "shift-reduce":  # As in the paper, it sees no morphology either.
            renamed = replace(renamed, feats=("Case=Nom",) * len(renamed))
        assert (model.sample(renamed).heads == model.sample(demo[0]).heads).all()
