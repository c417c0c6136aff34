"""Which treebank gives a language its model, and what is said of that model."""

import shutil
from dataclasses import replace

import pytest

from tremula.base.errors import InputError
from tremula.models import corpora, lookup, trained


@pytest.fixture(autouse=True)
def nothing_on_disk(monkeypatch, tmp_path):
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path))
    monkeypatch.setenv("TREMULA_TREEBANKS", "")


def test_a_download_is_offered_only_where_it_would_give_a_better_model(tiny_treebanks):
    bare = corpora.available()
    here, download = trained.treebanks_for(bare["Danish-DDT"], bare)
    assert (here, download.language) == (None, "Danish")

    listed = corpora.available(tiny_treebanks)
    assert trained.treebanks_for(listed["Greek-GDT"], listed) == (listed["Greek-GDT"], None)

    test_only = replace(listed["Greek-GDT"], files=listed["Greek-GDT"].files[1:2])
    here, download = trained.treebanks_for(test_only, listed | {"Greek-GDT": test_only})
    assert (here, download.release) == (test_only, "2.16")


def test_training_stops_at_the_word_limit_and_knows_what_it_saw(tiny_treebanks, monkeypatch):
    listed = corpora.available(tiny_treebanks)
    first = listed["Danish-DDT"].read("train")[:3]
    monkeypatch.setattr(trained, "MOST_WORDS", sum(map(len, first)))
    model = trained.train_and_keep(listed["Danish-DDT"])
    assert model is lookup.model("da") and model.training.sentences == 3
    assert not trained.may_have_seen(model, listed["Danish-DDT"])
    assert trained.may_have_seen(model, listed["Danish-Other"])


def test_a_shipped_model_is_only_sure_not_to_have_seen_its_main_test_set(treebanks):
    model, listed = lookup.model("de"), corpora.available(treebanks / "ud-2.16")
    assert trained.main_treebank(model) == "German · GSD 2.16"
    assert not trained.may_have_seen(model, listed["German-GSD"])
    assert trained.may_have_seen(model, listed["German-PUD"])
    assert trained.fingerprint(model) == ""


@pytest.mark.parametrize("language", ["Danish", "Walser"])
def test_files_named_with_another_languages_code_do_not_get_its_model(
    language, tmp_path, monkeypatch, cases
):
    (folder := tmp_path / f"UD_{language}-Mine").mkdir()
    shutil.copy(cases / "clean.conllu", folder / "de-ud-train.conllu")
    monkeypatch.setenv("TREMULA_TREEBANKS", str(tmp_path))
    assert not lookup.has_model(language)
    model = trained.train_and_keep(corpora.available()[f"{language}-Mine"])
    assert model.training.languages == (language,)
    assert lookup.model("de").training.languages == ("German",)


def test_a_treebank_without_trees_leaves_no_model(cases):
    bare = corpora.Corpus("x", "x", "Danish", "da", (("train", cases / "no-heads.conllu"),))
    with pytest.warns(match="left out"), pytest.raises(InputError, match="No sentence has both"):
        trained.train_and_keep(bare)
    assert not lookup.has_model("Danish")
