import gzip

import pytest

from tests.mirror import blob_sha1
from tremula.base.errors import InputError
from tremula.models import corpora, download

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
    assert len(listed) == 9 + 78 + 107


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
    assert sum(not corpus.present for corpus in listed.values()) == 4 + 107
    assert len(listed["Danish-DDT"].read()) == 565
    assert not listed["Turkish-PUD"].has("train")


def danish(folder, splits=("train", "test")):
    (folder / "UD_Danish-DDT").mkdir(parents=True)
    for split in splits:
        (folder / "UD_Danish-DDT" / f"da_ddt-ud-{split}.conllu").write_bytes(SENTENCE)
    return folder


def danish_on_offer(folder=None, wanted=None):
    offered = corpora.offered(corpora.available(folder), wanted).values()
    return [(c.id, c.label, c.present) for c in offered if c.language == "Danish"]


def test_the_papers_release_is_offered_only_when_a_link_names_it_or_nothing_replaces_it():
    new = ("Danish-DDT-2.16", "Danish · DDT 2.16", False)
    old = ("Danish-DDT", "Danish · DDT 2.0", False)
    assert danish_on_offer() == [new]
    assert danish_on_offer(wanted="Danish-DDT") == [old, new]
    offered = corpora.offered(corpora.available()).values()
    assert {c.language for c in offered} == {e.language for e in download.catalogue().values()}


def test_a_folder_named_for_a_release_stands_in_for_that_releases_download(tmp_path):
    folder = danish(tmp_path / "ud-treebanks-v2.16")
    assert danish_on_offer(folder) == [("Danish-DDT", "Danish · DDT 2.16", True)]
    assert danish_on_offer(folder, "Danish-DDT-2.16") == [
        ("Danish-DDT-2.16", "Danish · DDT 2.16", True)
    ]
    assert corpora.in_folder(danish(tmp_path / "ud-treebanks-v2.7"))[0].release == "2.7"


def test_otherwise_only_the_hashes_of_all_its_files_tell_a_release(tmp_path, monkeypatch):
    folder = danish(tmp_path / "thesis-2.16", ["dev", "test", "train"])
    assert danish_on_offer(folder)[0] == ("Danish-DDT", "Danish · DDT", True)

    entry = download.catalogue()["Danish-DDT-2.16"]
    files = tuple(file._replace(git_blob_sha1=blob_sha1(SENTENCE)) for file in entry.files)
    monkeypatch.setitem(download.catalogue(), entry.id, entry._replace(files=files))
    assert corpora.in_folder(folder)[0].release == "2.16"
    (folder / "UD_Danish-DDT" / "da_ddt-ud-train.conllu").write_bytes(SENTENCE * 2)
    assert corpora.in_folder(folder)[0].release == ""


def test_every_language_is_found_by_its_name_or_its_code_in_any_case():
    for entry in download.catalogue().values():
        in_folder_name = entry.treebank.partition("-")[0]
        for name in {entry.language.upper(), f" {entry.code.title()}", in_folder_name.lower()}:
            assert corpora.find_language(name) == (entry.language, entry.code)


def test_other_forms_of_a_code_are_understood():
    forms = {"deu": "de", "GER": "de", "pt-BR": "pt", "zh_CN": "zh", "tgl": "tl", "grc": "grc"}
    assert {form: corpora.find_language(form).code for form in forms} == forms
    for near in ("yue", "gsw", "und", "Swiss German", "Old-Norse", "é\0"):
        with pytest.raises(InputError, match="no language"):
            corpora.find_language(near)


@pytest.mark.parametrize(
    ("name", "advice"), [("germn", "Did you mean German"), ("Elvish", "ISO code"), ("", "ISO code")]
)
def test_an_unknown_language_is_refused_with_advice(name, advice):
    with pytest.raises(InputError, match=advice):
        corpora.find_language(name)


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
