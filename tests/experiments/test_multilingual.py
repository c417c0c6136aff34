"""Training and measuring the multilingual model, on the tiny encoder and the demo sentences."""

import shutil
from collections import Counter

import numpy as np
import pytest

from tests.conftest import need_torch
from tremula import InputError, KList
from tremula.experiments.multilingual import protocol, readings, samples, shipping, transfer
from tremula.experiments.multilingual.store import Store
from tremula.experiments.runner import Runner
from tremula.models import corpora, multilingual
from tremula.parsers.encoder import hub

pytestmark = pytest.mark.usefixtures("tiny_encoder")


def test_the_benchmark_has_two_equal_halves_with_no_sentence_twice():
    halves = [readings.examples(half) for half in (readings.TUNE, readings.TEST)]
    for half in halves:
        assert Counter(example.kind for example in half) == {"ambiguous": 30, "plain": 15}
    assert len({example.sentence.forms for half in halves for example in half}) == 90


def test_an_example_is_shown_from_a_tenth_of_the_list_or_from_seven_tenths():
    example = readings.examples(readings.TUNE)[0]
    assert [example.sentence.forms[i - 1] for i in (example.word, *example.heads)] == [
        *("camera", "photographed", "man")
    ]
    high, low = [2, 0, 4, 2, 7, 7, 2, 2], [2, 0, 4, 2, 7, 7, 4, 2]
    assert example.shown(KList([high] * 9 + [low]))
    assert not example.shown(KList([high] * 10 + [low]))
    plain = example._replace(word=0, heads=())
    assert plain.shown(KList([high] * 7 + [low] * 3))
    assert not plain.shown(KList([high] * 6 + [low] * 4))


def test_the_store_keeps_what_the_encoder_gives(demo, tmp_path, monkeypatch):
    need_torch()
    stored = Store(tmp_path).add(demo[:3])
    for sentence, vectors in zip(demo, stored, strict=False):
        exact = hub.encoder().encode(sentence.forms)
        assert abs(vectors - exact).mean() < 0.03 * exact.std()
    monkeypatch.setattr(hub, "encoder", pytest.fail)
    assert (Store(tmp_path).encode(demo[1].forms) == stored[1]).all()


@pytest.mark.slow
def test_no_tree_of_a_target_language_reaches_its_head(tiny_treebanks, tmp_path):
    """With Danish's files made unreadable, its head is the very same. Greek's cannot be made."""
    need_torch()
    spoiled = shutil.copytree(tiny_treebanks, tmp_path / "ud")
    for path in spoiled.glob("UD_Danish-*/*"):
        path.write_text("spoiled")
    whole, found = corpora.in_folder(tiny_treebanks), corpora.in_folder(spoiled)
    assert transfer.folds(whole) == [["Danish"], ["Greek"]]
    one = transfer.head_without(0, whole, tmp_path / "one").weights
    other = transfer.head_without(0, found, tmp_path / "other").weights
    assert all(np.array_equal(one[name], other[name]) for name in one)
    with pytest.raises(InputError, match="UD_Danish"):
        transfer.head_without(1, found, tmp_path / "other")


@pytest.mark.slow
def test_the_experiment_makes_the_model_and_every_table(tiny_treebanks, tmp_path, monkeypatch):
    need_torch()
    shutil.copytree(tiny_treebanks, tmp_path / "ud")
    names = {"Danish-Other": "English-EWT", "Danish-DDT": "Danish-DDT", "Greek-GDT": "Greek-GDT"}
    for old, new in names.items():
        shutil.copytree(tiny_treebanks / f"UD_{old}", tmp_path / "ud-2.16" / f"UD_{new}")
    next(tmp_path.glob("ud-2.16/UD_Greek-GDT/*train*")).unlink()
    monkeypatch.setattr(samples, "FEWEST_SENTENCES", 5)
    few = {half: readings.examples(half)[:2] for half in (readings.TUNE, readings.TEST)}
    monkeypatch.setattr(readings, "examples", few.get)

    tables = protocol.run(tmp_path, Runner(tmp_path / "run", workers=1)).tables
    assert all((tmp_path / "run" / "models" / file).is_file() for file in shipping.FILES)
    trained = multilingual.settings(tmp_path / "run" / "models").training
    assert (trained.languages, trained.sentences) == (("Danish", "English"), 16)
    groups = tables["words"].query("corpus != 'all'").set_index("corpus")["group"]
    assert groups.to_dict() == {"English-EWT": "own", "Danish-DDT": "seen", "Greek-GDT": "unseen"}
    systems = tables["scores"].groupby(["experiment", "corpus"])["system"].agg(list)
    assert systems.tolist() == [["Mixed", "Encoder", "Multilingual"]] * 5
    assert tables["raw-text"]["corpus"].tolist() == ["English-EWT"]
    assert len(tables["readings"]) == 12
