"""Getting the encoder, from a stand-in for the hub on the loopback interface."""

import errno
import hashlib
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import close_session, constants, file_download

from tests.conftest import ROOT
from tests.tiny_encoder import write_encoder
from tests.tls import encrypt
from tremula import InputError
from tremula.parsers.encoder import hub

DEMO = ROOT / "data" / "demo" / "en.conllu"
PARSE = ("parse", DEMO, "-m", "multilingual", "-k", 2)


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests += 1
        content = self.server.files.get(self.path.rpartition("/")[2], b"")
        self.send_response(self.server.status)
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("X-Repo-Commit", hub.PINNED.revision)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        return content

    def do_GET(self):
        content = self.do_HEAD()
        self.wfile.write(content[:100] if self.server.cut and len(content) > 9999 else content)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tiny_encoder, tmp_path, monkeypatch):
    """A hub that has the tiny encoder, and a user who has not."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files = {path.name: path.read_bytes() for path in tiny_encoder.iterdir()}
    server.status, server.cut, server.requests = 200, False, 0

    def point_at(address):
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    server.point_at = point_at
    point_at(f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(
        file_download, "time", SimpleNamespace(sleep=lambda _: None, time=time.time)
    )
    monkeypatch.delenv(hub.FOLDER_VARIABLE)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_nothing_is_downloaded_without_the_flag(server, run):
    ran = run(*PARSE)
    assert ran.status == 1 and not ran.out and not server.requests
    assert all(words in ran.err for words in ("GB", "MIT licence", "--download", "--encoder"))
    assert run("parse", DEMO, "-k", 2, "--download").status == 0  # This model needs no encoder.
    assert not server.requests


def test_the_flag_downloads_once_with_size_licence_and_progress(server, run):
    first = run(*PARSE, "--download")
    assert first.status == 0 and "HeadProb" in first.out
    assert first.err.index("MIT licence") < first.err.index("Megabytes: ")
    server.requests = 0
    assert run(*PARSE).out == run(*PARSE, "--download").out == first.out
    assert not server.requests


def test_progress_rises_to_the_size(server):
    steps = []
    assert hub.download(lambda done, total: steps.append((done, total))) == hub.folder()
    assert steps == sorted(steps) and steps[-1] == (hub.PINNED.size,) * 2


def test_a_damaged_download_is_found_and_mended(server, run):
    weights = hub.download() / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    assert "is damaged" in run(*PARSE).err
    assert run(*PARSE, "--download").status == 0


def refused(message):
    with pytest.raises(InputError, match=message):
        hub.download()
    assert hub.folder() is None


def test_no_network(server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        server.point_at(f"http://127.0.0.1:{closed.getsockname()[1]}")
        refused("cannot be reached")


def test_a_cut_download_can_be_tried_again(server):
    server.cut = True
    refused("cut before the end")
    server.cut = False
    assert hub.download() == hub.folder()


def test_a_certificate_that_is_not_trusted(server, tmp_path):
    server.point_at(encrypt(server, tmp_path)[0])
    refused("certificate is not trusted")


def test_a_file_of_certificates_that_is_missing(server, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    close_session()  # The client reads the variable as it is made.
    refused("SSL_CERT_FILE names no file")


def test_a_disk_that_is_too_full_to_start(server, monkeypatch):
    monkeypatch.setattr(hub, "PINNED", hub.PINNED._replace(size=10**18))
    refused("disk is too full")
    assert not server.requests


def test_a_disk_that_fills_on_the_way(server, monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(file_download, "http_get", full)
    refused("disk is too full")


def test_a_cache_that_cannot_be_written(server, tmp_path):
    (tmp_path / "cache").touch()
    refused("Cannot save in")


def test_a_server_that_refuses_or_has_other_weights(server):
    server.status = 403
    refused("HTTP 403")
    server.status, server.files["model.safetensors"] = 200, b"something else"
    refused("not the one that the head was trained on")


def test_a_named_folder_is_used_and_checked(server, tiny_encoder, tmp_path, run):
    assert run(*PARSE, "--encoder", tiny_encoder).status == 0
    assert hub.folder() is None  # The name holds only for that command.
    write_encoder(tmp_path / "other", seed=1)
    for folder, message in (
        (tmp_path / "none", "no such folder"),
        (tmp_path, "lacks config.json"),
        (tmp_path / "other", "model.safetensors is not that of tests/tiny"),
    ):
        ran = run(*PARSE, "--encoder", folder, "--download")
        assert ran.status == 1 and f"{folder}: " in ran.err and message in ran.err
    assert not server.requests


def test_an_encoder_of_another_kind_is_refused_before_its_weights_are_fetched(server, tmp_path):
    assert len(hub.any_encoder("tests/tiny").layers) == 2
    server.files["config.json"] = b'{"model_type": "t5"}'
    with pytest.raises(InputError, match=r"tests/other: .* not 't5'"):
        hub.any_encoder("tests/other")
    assert not list(tmp_path.glob("cache/*other/**/model.safetensors"))
