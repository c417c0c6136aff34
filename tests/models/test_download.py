import socket

import pytest

from tests.mirror import blob_sha1, mirror
from tests.tls import encrypt
from tremula.base.errors import InputError
from tremula.base.folders import cache_root
from tremula.models import corpora, download

NAME = "Danish-DDT"
TRAIN, TEST = (f"/UD_{NAME}/abc/da-ud-{split}.conllu" for split in ("train", "test"))
SENTENCE = "1\tGå\t_\tVERB\t_\t_\t0\troot\t_\t_\n\n".encode()


@pytest.fixture
def source(monkeypatch, tmp_path):
    with mirror() as server:
        server.files = {TRAIN: SENTENCE * 5000, TEST: SENTENCE * 3}
        files = tuple(
            download.File(path.rpartition("/")[2], "abc", blob_sha1(content))
            for path, content in server.files.items()
        )
        entries = {
            name: entry._replace(licence="CC0", files=files) if entry.treebank == NAME else entry
            for name, entry in download.catalogue().items()
        }
        monkeypatch.setattr(download, "catalogue", lambda: entries)
        monkeypatch.setenv("TREMULA_DOWNLOAD_URL", server.url)
        monkeypatch.setenv("TREMULA_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("TREMULA_TREEBANKS", raising=False)
        yield server


def kept():
    return sorted(path.name for path in cache_root().rglob("*") if path.is_file())


def test_a_download_reports_progress_and_is_cached(source):
    assert not corpora.available()[NAME].present
    assert source.asked == []
    steps = []
    download.fetch(NAME, lambda done, total: steps.append(done / total))
    assert len(steps) > 2 and steps == sorted(steps) and steps[-1] == 1
    download.fetch(NAME)
    assert source.asked == [TRAIN, TEST]
    corpus = corpora.available()[NAME]
    assert (len(corpus.read()), len(corpus.read("train")), corpus.licence) == (3, 5000, "CC0")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda server: server.files.pop(TEST), "HTTP 404"),
        (lambda server: server.cut.add(TEST), "connection was cut"),
        (lambda server: server.files.update({TEST: SENTENCE}), "does not match its hash"),
    ],
)
def test_a_failed_file_is_named_and_not_kept_and_only_it_is_fetched_again(source, spoil, message):
    good = dict(source.files)
    spoil(source)
    with pytest.raises(InputError, match=f"da-ud-test.conllu: .*{message}"):
        download.fetch(NAME)
    assert kept() == ["da-ud-train.conllu"]
    assert not corpora.available()[NAME].present

    source.files, source.cut = good, set()
    download.fetch(NAME)
    assert source.asked == [TRAIN, TEST, TEST]
    assert corpora.available()[NAME].present


def test_with_no_network_the_message_is_plain_and_the_demos_work(source, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TREMULA_DOWNLOAD_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match="cannot be reached"):
            download.fetch(NAME)
    assert corpora.available()["English-demo"].read()


def test_a_certificate_error_is_named_and_its_advice_works(source, monkeypatch, tmp_path):
    monkeypatch.setenv("TREMULA_DOWNLOAD_URL", source.url.replace("http", "https"))
    with pytest.raises(InputError, match="No secure connection"):
        download.fetch(NAME)
    address, certificate = encrypt(source, tmp_path)
    monkeypatch.setenv("TREMULA_DOWNLOAD_URL", address)
    with pytest.raises(InputError, match=r"not trusted \(self.signed.*set REQUESTS_CA_BUNDLE"):
        download.fetch(NAME)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "missing.pem"))
    with pytest.raises(InputError, match="REQUESTS_CA_BUNDLE names no file"):
        download.fetch(NAME)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert len(list(download.fetch(NAME).iterdir())) == 2


def test_a_mirror_that_is_not_an_address_is_named(source, monkeypatch):
    monkeypatch.setenv("TREMULA_DOWNLOAD_URL", source.url.removeprefix("http://").split(":")[0])
    with pytest.raises(InputError, match="TREMULA_DOWNLOAD_URL must be"):
        download.fetch(NAME)


def test_a_proxy_that_is_not_an_address_is_named(source, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("http_proxy", "http://")
    with pytest.raises(InputError, match="The proxy must be"):
        download.fetch(NAME)


def test_whoever_may_read_the_cache_may_read_its_files(source, tmp_path):
    (usual := tmp_path / "usual").touch()
    assert {path.stat().st_mode for path in download.fetch(NAME).iterdir()} == {
        usual.stat().st_mode
    }


def test_each_release_has_its_own_id_and_its_own_folder(source, tmp_path, capfd):
    assert download.fetch(f"{NAME}-2.16") == tmp_path / "treebanks-2.16" / f"UD_{NAME}"
    listed = corpora.available()
    assert listed[f"{NAME}-2.16"].present and not listed[NAME].present
    assert download.fetch(NAME) == tmp_path / "treebanks" / f"UD_{NAME}"
    listed = corpora.available()
    assert [listed[name].release for name in (f"{NAME}-2.16", NAME)] == ["2.16", "2.0"]
    assert listed[NAME].present
    assert capfd.readouterr() == ("", "")


def test_a_file_over_the_limit_is_refused(source, monkeypatch):
    monkeypatch.setattr(download, "_LARGEST", 100_000)
    with pytest.raises(InputError, match=r"train\.conllu: .*over the limit"):
        download.fetch(NAME)
    assert kept() == []


def test_a_silent_server_is_given_up_on(source, monkeypatch):
    monkeypatch.setattr(download, "_TIMEOUT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("TREMULA_DOWNLOAD_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="cannot be reached"):
            download.fetch(NAME)


def test_a_cache_that_cannot_be_written_is_named(source, tmp_path):
    (tmp_path / "treebanks").touch()
    with pytest.raises(InputError, match=r"treebanks.*Cannot save there"):
        download.fetch(NAME)


def test_a_stopped_download_leaves_nothing(source):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download.fetch(NAME, stop)
    assert kept() == []


def test_only_catalogued_treebanks_are_fetched(source):
    with pytest.raises(InputError, match="no treebank called Elvish"):
        download.fetch("Elvish")
    assert source.asked == []


def test_the_catalogue_has_each_official_file_and_a_licence(treebanks):
    rows = [line.split("\t") for line in (treebanks / "ud/sources.tsv").read_text().splitlines()]
    assert {
        (f"UD_{name}", file.commit, file.name, file.git_blob_sha1)
        for name, entry in download.catalogue().items()
        for file in entry.files
        if not entry.current
    } == {(row[0], *row[5:]) for row in rows[1:]}
    assert all(entry.licence for entry in download.catalogue().values())
