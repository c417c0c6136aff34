"""The recipe of the demo languages' models, on demo sentences."""

import pytest

import tremula
from tremula.experiments import languages
from tremula.text import treebank
from tremula.text.sentence import Sentence


@pytest.fixture
def command(tmp_path, demo, monkeypatch):
    files = {
        "ud-2.16/UD_English-EWT/en-ud-train": demo[:3],
        "ud-2.16/UD_English-EWT/en-ud-dev": demo[3:4],
        "ud-2.16/UD_English-EWT/en-ud-test": demo[4:5],
        "ud-2.16/UD_English-GUM/en-ud-train": demo[5:7],
        "ud-full/UD_English-EWT/en-ud-train": [*demo[2:6], demo[7]],  # Only the last is new.
    }
    for name, sentences in files.items():
        path = tmp_path / f"{name}.conllu"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(map(treebank.write, sentences)), encoding="utf-8")
    monkeypatch.setattr(languages, "MAIN", {"en": "English-EWT"})
    folders = "--treebanks", tmp_path, "--work", tmp_path / "work", "-o", tmp_path / "out"
    return "rebuild", *folders, "--workers", 1, "--only"


@pytest.mark.slow
def test_rebuild_makes_a_model_that_fits_and_resumes(run, command, demo, tmp_path, monkeypatch):
    path = tmp_path / "out" / "languages" / "en.npz"
    assert run(*command, "languages").status == 0
    model, size = tremula.load(path), path.stat().st_size
    assert model.training.treebanks == ("English-EWT", "English-GUM", "English-EWT-2.1")
    assert model.training.sentences == 6
    assert model.read_text(demo[0].text)[0].tags == demo[0].tags

    (tmp_path / "work" / "languages" / "models" / "jobs" / "en.json").unlink()
    monkeypatch.setattr(languages.training, "train_language", pytest.fail)
    monkeypatch.setattr(languages, "MAX_BYTES", size - 1)
    assert run(*command, "languages").status == 0
    assert path.stat().st_size < size


def test_rebuild_names_what_it_lacks(run, command, tmp_path):
    assert "must be cross or" in run(*command, "german").err
    (tmp_path / "ud-2.16" / "UD_English-EWT" / "en-ud-dev.conllu").unlink()
    assert "no UD_English-EWT with a train and a dev file" in run(*command, "languages").err


def test_traditional_chinese_is_copied_in_the_characters_that_twins_teach():
    def sentences(text, name):
        return [Sentence.from_words(list(text), id=name)]

    main, twin = sentences("我在家里看了一本书", "1"), sentences("我在家裡看了一本書", "1")
    related = [twin, sentences("好書", "2"), sentences("好人", "3")]
    [[copy]] = languages._respelled(main, related)
    assert copy.forms == ("好", "书")
