import gzip

import pytest

from tremula.base.errors import InputError
from tremula.models import corpora

SENTENCE = b"1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n"


@pytest.fixture(autouse=True)
def nothing_on_disk(monkeypatch, tmp_path):
    monkeypatch.setenv("TREMULA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("TREMULA_TREEBANKS", raising=False)


def test_with_no_treebanks_the_demos_are_there_and_the_catalogue_is_listed():
    listed = list(corpora.available().values())
    present = [corpus for corpus in listed if corpus.present]
    assert [corpus.code for corpus in present] == [
        "en",
        "ar",
        "zh",
        "fi",
        "fr",
        "de",
        "ru",
        "es",
        "tr",
    ]
    assert all(corpus.model_labelled and not corpus.has("train") for corpus in present)
    assert len(listed) == 9 + 78


def test_a_release_folder_is_found_through_the_environment(tmp_path, monkeypatch):
    folder = tmp_path / "UD_Old_Norse-Saga"
    folder.mkdir()
    (folder / "non_saga-ud-train-a.conllu").write_bytes(SENTENCE)
    (folder / "non_saga-ud-train-b.conllu").write_bytes(SENTENCE * 2)
    (folder / "non_saga-ud-train-b.conllu.gz").write_bytes(gzip.compress(SENTENCE * 2))
    (folder / "non_saga-ud-test.txt").write_text("Go")
    monkeypatch.setenv("TREMULA_TREEBANKS", str(tmp_path))
    corpus = corpora.available()["Old_Norse-Saga"]
    assert (corpus.label, corpus.language, corpus.code) == ("Old Norse · Saga", "Old Norse", "non")
    assert (corpus.shown_split, len(corpus.read())) == ("train", 3)
    with pytest.raises(InputError, match="has no test file"):
        corpus.read("test")


def test_real_treebanks_replace_their_catalogue_entries(treebanks):
    listed = corpora.available(treebanks / "ud")
    assert sum(not corpus.present for corpus in listed.values()) == 4
    assert len(listed["Danish-DDT"].read()) == 565
    assert not listed["Turkish-PUD"].has("train")


def test_uploads_are_told_apart_by_content_and_can_be_read_twice():
    upload = corpora.uploaded("a.conllu.gz", gzip.compress(SENTENCE * 2))
    assert len(upload.read()) == len(upload.read()) == 2
    assert corpora.uploaded("a", SENTENCE) != corpora.uploaded("a", SENTENCE * 2)


def test_a_broken_upload_names_its_file_and_line():
    with pytest.raises(InputError, match=r"mine\.conllu, line 3: .*2 columns"):
        corpora.uploaded("mine.conllu", SENTENCE + b"1\tGo\n").read()


def test_the_upload_limit_counts_unpacked_bytes(monkeypatch):
    monkeypatch.setattr(corpora, "MAX_UPLOAD_BYTES", 100 * len(SENTENCE))
    assert len(corpora.uploaded("a.gz", gzip.compress(SENTENCE * 100)).read()) == 100
    with pytest.raises(InputError, match="over the limit"):
        corpora.uploaded("a.gz", gzip.compress(SENTENCE * 101)).read()
