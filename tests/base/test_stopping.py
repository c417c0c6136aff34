from contextlib import contextmanager

import numpy as np
import pytest

from tremula import const
from tremula.base import stopping
from tremula.base.folders import DATA
from tremula.lists.methods import GIBBS, KBEST, PERTURB, Method
from tremula.models import lookup
from tremula.parsers.graph import arc_noise, gibbs, kbest
from tremula.parsers.graph import parser as graph


class Enough(Exception):
    pass


@contextmanager
def stopped_midway():
    passed = []

    def stop_at_the_fourth():
        passed.append(True)
        if len(passed) == 4:
            raise Enough

    with pytest.raises(Enough), stopping.checked_by(stop_at_the_fourth):
        yield


@pytest.mark.parametrize(
    ("parser", "kind", "noise"),
    [
        ("shift-reduce", PERTURB, None),
        ("graph", PERTURB, "multiplicative"),
        ("graph", PERTURB, "gumbel"),
        ("graph", KBEST, None),
        ("graph", GIBBS, None),
    ],
)
def test_a_long_list_can_be_stopped_midway_and_is_the_same_in_slices(
    parser, kind, noise, demo, monkeypatch
):
    model, method = lookup.model("english", parser=parser), Method(kind, 1000, noise)
    whole = model.klist(demo[0], method).heads
    for module in (arc_noise, graph):
        monkeypatch.setattr(module, "_BATCH_ARCS", 999)
    for module in (gibbs, kbest):
        monkeypatch.setattr(module, "_ARCS_AT_ONCE", 999)
    with stopped_midway():
        model.klist(demo[0], method)
    assert np.array_equal(model.klist(demo[0], method).heads, whole)


def test_so_can_a_list_of_tags(demo, monkeypatch):
    tagger = lookup.model("english").tagger
    whole = list(tagger.sample(demo[0], 100, sigma=2))
    monkeypatch.setattr("tremula.tagger.model._SCORES_AT_ONCE", 4000)
    with stopped_midway():
        tagger.sample(demo[0], 100, sigma=2)
    assert list(tagger.sample(demo[0], 100, sigma=2)) == whole and len(set(whole)) > 20


def test_a_list_of_phrase_trees_can_be_stopped():
    sentence, model = const.read(DATA / "demo" / "en.mrg")[0], const.shipped_model()
    with stopped_midway():
        model.sample(sentence, 10)
