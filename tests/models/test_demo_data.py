"""The demo sentences are valid UD, and of the number and lengths that the pages rely on."""

import subprocess
import sys
from pathlib import Path

import conllu
import pytest

from tremula.text.treebank import read

DEMO = Path(__file__).parents[2] / "data" / "demo"
LANGUAGES = ["ar", "de", "en", "es", "fi", "fr", "ru", "tr", "zh"]

each_language = pytest.mark.parametrize("language", LANGUAGES)


def validate(path, language):
    validator = Path(sys.executable).with_name("udvalidate")
    command = [validator, "--lang", language, "--level", "2", path]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_every_demo_file_is_checked():
    assert sorted(path.stem for path in DEMO.glob("*.conllu")) == LANGUAGES


@each_language
def test_passes_the_ud_validator(language):
    result = validate(DEMO / f"{language}.conllu", language)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_validator_rejects_a_level_2_fault(tmp_path):
    text = (DEMO / "en.conllu").read_text(encoding="utf-8")
    broken = tmp_path / "en.conllu"
    broken.write_text(text.replace("\tNOUN\t", "\tTHING\t", 1), encoding="utf-8")
    result = validate(broken, "en")
    assert result.returncode != 0
    assert "THING" in result.stdout + result.stderr


@each_language
def test_counts_and_lengths(language):
    sentences = read(DEMO / f"{language}.conllu")
    assert [s.id for s in sentences] == [f"{language}-{i:02}" for i in range(1, 21)]
    assert len({s.text for s in sentences}) == 20
    assert all(s.heads is not None for s in sentences)

    lengths = [len(s) for s in sentences]
    assert all(6 <= n <= 25 for n in lengths)
    assert sum(n >= 20 for n in lengths) >= 3
    # The opening sentence has to fit the first screen.
    assert 9 <= lengths[0] <= 13


@each_language
def test_comments_give_provenance_and_translations(language):
    sentences = conllu.parse((DEMO / f"{language}.conllu").read_text(encoding="utf-8"))
    assert "model-labelled" in sentences[0].metadata["note"]
    if language != "en":
        assert all(s.metadata.get("text_en") for s in sentences)
