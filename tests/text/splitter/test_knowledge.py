import json

import numpy as np
import pytest

import tremula
from tests.conftest import STORED
from tremula.base import archive
from tremula.base.errors import InputError
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter

TEXT = "Vengo del río, qu'il n'aime. I can't go! 学生在图书馆看书。وذهب بالقلم إلى بيته."


def written(splitter, text=TEXT):
    return "".join(map(treebank.write, raw.read(text, splitter)))


def test_a_restored_splitter_splits_alike(splitters):
    for splitter in splitters.values():
        meta, arrays = splitter.stored()
        restored = Splitter.restore(json.loads(json.dumps(meta)), arrays)
        assert written(restored) == written(splitter)
    assert written(splitters["zh"]) != written(splitters["patterns"])


def test_a_model_keeps_its_splitter(demo, tmp_path):
    model = tremula.train(demo, parser="shift-reduce", epochs=1)
    model.save(tmp_path / "model.npz")
    assert written(tremula.load(tmp_path / "model.npz").splitter) == written(model.splitter)


def test_a_splitter_of_version_1_splits_as_it_did():
    with archive.opened(STORED / "splitter-v1.npz", "splitter", 1) as (meta, arrays):
        splitter = Splitter.restore(meta, arrays)
    expected = treebank.read(STORED / "splitter-v1.conllu")
    found = raw.read(" ".join(sentence.text for sentence in expected), splitter)
    assert [sentence.forms for sentence in found] == [sentence.forms for sentence in expected]


@pytest.mark.parametrize(
    "change",
    [
        {"style": "other"},
        {"conventions": {}},
        {"variants": ["a", "\n"]},
        {"variants": ["學", "学生"]},
        {"expansions": [["", "del", [], ["de\tel", "x"], True]]},
        {"expansions": [["", "del", [], ["de"], True]]},
        {"expansions": [["", "", [], ["lo"], False]]},
        {"expansions": [[1, 2, 3, 4, 5]]},
        {"weights": np.zeros(3, np.int8)},
        {"slots": np.full((4, 1), 255, np.uint8), "weights": np.ones(1, np.int8)},
        {"slots": np.zeros(4)},
        {"keys": np.zeros((4, 0), np.uint8), "folds": np.zeros((15, 0), np.uint8)},
        {"keys": np.zeros((4, 2), np.uint8), "folds": np.zeros((15, 2), np.uint8)},
        {"folds": np.zeros((2, 2), np.uint8)},
    ],
)
def test_damage_is_refused(splitters, change):
    parts = [{key: change.get(key, v) for key, v in p.items()} for p in splitters["es"].stored()]
    with pytest.raises(ValueError):
        Splitter.restore(*parts)


def test_a_newer_version_is_named(splitters):
    meta, arrays = splitters["es"].stored()
    with pytest.raises(InputError, match="newer format version 2"):
        Splitter.restore(meta | {"version": 2}, arrays)
