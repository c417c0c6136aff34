import shutil
from dataclasses import replace

import pytest

import tremula
from tests.conftest import STORED
from tremula import InputError
from tremula.models import lookup, shipped


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def test_a_language_has_one_model_under_all_its_names(tmp_path):
    (tmp_path / "english").mkdir()
    model = tremula.load("english")
    assert model.training.languages == ("English",)
    assert all(tremula.load(name) is model for name in ("en", "EN", "English"))
    assert lookup.model(language="en") is model
    assert lookup.tagger("english") is lookup.tagger(language="English") is model.tagger


def test_a_file_comes_before_a_name():
    shutil.copy(STORED / "graph-v1.npz", "en")
    assert tremula.load("en").training.parser == "graph"
    assert lookup.model(language="en").training.parser == "mixed"


def test_the_cross_lingual_models_have_names():
    assert lookup.model() is lookup.model("all") is shipped.all_languages()
    assert "Danish" not in lookup.model("cross", "da").training.languages
    with pytest.raises(InputError, match="depends on the language"):
        lookup.model("cross")


def test_load_takes_a_language_as_the_commands_do():
    [sentence] = tremula.load("all", "de").read_text("Er geht zum Markt.")
    assert sentence.forms[2:4] == ("zu", "dem") and sentence.tags[:2] == ("PRON", "VERB")
    with pytest.warns(match="trained on English, not on German"):
        tremula.load("english", "de")


def test_each_member_of_a_languages_model_is_a_parser(demo):
    whole = tremula.load("en")
    for parser, member in (("graph", "graph"), ("shift-reduce", "forward")):
        alone = lookup.model("en", parser=parser)
        assert (alone.parse(demo[0]) == whole.parser.members[member].parse(demo[0])).all()
        assert alone.confidence(demo[0], alone.sample(demo[0]))[:, 1].sum() == pytest.approx(1)


def test_a_language_without_a_model_never_gets_anothers():
    assert not lookup.has_model("Danish")
    for ask in (tremula.load, lookup.tagger, lambda name: lookup.model(language=name)):
        with pytest.raises(InputError, match="no model for Danish yet"):
            ask("danish")
    with pytest.raises(InputError, match=r"No such file.*Did you mean English"):
        tremula.load("englsh")
    with pytest.raises(InputError, match="No such file or directory"):
        tremula.load("english.npz")


def test_a_model_trained_here_is_found_with_its_tagger():
    tagger = lookup.tagger(STORED / "tagger-v1.npz")
    path = lookup.trained_file("Danish")
    replace(tremula.load(STORED / "graph-v1.npz"), tagger=tagger).save(path)
    assert lookup.has_model("da") and tremula.load("da").training.parser == "graph"
    words = ["Dogs", "chase", "cats"]
    assert lookup.tagger("da").tag(words) == lookup.tagger(path).tag(words) == tagger.tag(words)
    with pytest.raises(InputError, match="has no tagger"):
        lookup.tagger(STORED / "graph-v1.npz")
