"""The manual's reverse proxy, run by nginx on loopback."""

import base64
import http.client
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.driver import COMPILING_MS, press, save, serve, settle, upload
from tests.conftest import ROOT, need
from tests.tls import self_signed

MANUAL = (ROOT / "docs" / "serving.md").read_text("utf-8")
NAME, USER, PASSWORD = "tremula.example.org", "class", "aspen"
ACCEPTED, REFUSED = 101, 403

# What Debian's nginx.conf would put around the manual's part. To nginx, visitors come from afar.
AROUND = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
    scgi_temp_path t;
    set_real_ip_from 127.0.0.1; real_ip_header X-Pretended;
    include site.conf;
}
"""
# Run as each Python starts. It takes the place of both look-ups, so that nothing is ever sent.
RECORDER = """
import os
try:
    from streamlit import net_util
    for name in ("_make_blocking_http_get", "get_internal_ip"):
        getattr(net_util, name)
        setattr(net_util, name, lambda *_, name=name, **__: open(name, "w").close())
except Exception:
    os._exit(1)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            deadline = time.monotonic() + 60
            while True:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            yield
        finally:
            process.kill()


def recording(folder):
    """Variables for a server that leaves a file in its working folder for each look-up."""
    (folder / "sitecustomize.py").write_text(RECORDER)
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "engine")])}


def looked_up(folder):
    return [path.name for path in folder.glob("*get*")]


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    need(nginx, "needs nginx")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    [(variable, base)] = re.findall(r"^(\w+)=(\S+) tremula app --port 8501$", MANUAL, re.MULTILINE)
    [site] = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
    variables = recording(folder) | {variable: base, "HF_HUB_CACHE": str(folder)}
    with serve(folder, **variables) as app:
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}")
        (folder / "site.conf").write_text(site.replace("http://127.0.0.1:8501", app.url))
        (folder / "nginx.conf").write_text(AROUND)
        (folder / "tremula.passwords").write_text(f"{USER}:{{PLAIN}}{PASSWORD}\n")
        certificate, _ = self_signed(folder)
        with listening([nginx, "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"], port):
            yield SimpleNamespace(
                folder=folder, port=port, base=base, certificate=certificate, app=app
            )


def handshake(connection, path, **headers):
    """The status with which a request for Streamlit's WebSocket is answered."""
    key = base64.b64encode(bytes(16)).decode()
    headers |= {"Connection": "Upgrade", "Upgrade": "websocket"}
    headers |= {"Sec-WebSocket-Key": key, "Sec-WebSocket-Version": "13"}
    with closing(connection):
        connection.request("GET", f"{path}/_stcore/stream", headers=headers)
        return connection.getresponse().status


def test_only_the_apps_own_origin_is_let_in_and_nothing_is_looked_up(proxy):
    host, trust = f"{NAME}:{proxy.port}", ssl.create_default_context(cafile=proxy.certificate)

    def status(origin, password=PASSWORD):
        connection = http.client.HTTPSConnection("127.0.0.1", proxy.port, context=trust)
        login = "Basic " + base64.b64encode(f"{USER}:{password}".encode()).decode()
        return handshake(connection, proxy.base, Host=host, Origin=origin, Authorization=login)

    assert status("https://other.example.org") == REFUSED
    assert status(f"https://{host}") == ACCEPTED
    assert status(f"https://{host}", "wrong") == 401
    assert looked_up(proxy.folder) == []


def test_streamlit_alone_would_look_the_address_up(tmp_path):
    """So the test above can fail."""
    (tmp_path / "empty.py").touch()
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", "empty.py", f"--server.port={port}"]
    command += ["--server.address=127.0.0.1", "--server.headless=true"]
    with listening(command, port, cwd=tmp_path, env=os.environ | recording(tmp_path)):
        connection = http.client.HTTPConnection("127.0.0.1", port)
        assert handshake(connection, "", Origin="https://other.example.org") == REFUSED
    assert len(looked_up(tmp_path)) == 2


def test_pages_links_uploads_and_downloads_work_under_the_base_path(proxy, browser):
    address, faults = f"https://{NAME}:{proxy.port}{proxy.base}", []
    rules = f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with browser.browser_type.launch(
        executable_path=shutil.which("chromium"), args=[rules, "--disable-gpu"]
    ) as chromium:
        page = chromium.new_page(
            viewport={"width": 1440, "height": 900},
            ignore_https_errors=True,
            http_credentials={"username": USER, "password": PASSWORD},
            extra_http_headers={"X-Pretended": "192.0.2.1"},
        )
        page.set_default_timeout(COMPILING_MS)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: faults.extend(astray(sent.url, address)))
        page.goto(f"{address}?k=2")
        expect(page.locator(".picture .word").first).to_be_visible()
        settle(page)
        press(page, "link", "Review")
        expect(page).to_have_url(re.compile(f"^{address}/review"))

        page.goto(f"{address}/review?corpus=upload&k=2")
        padding = b"# " + b"over nginx's default limit of a megabyte " * 30_000 + b"\n"
        content = padding + (ROOT / "tests" / "cases" / "clean.conllu").read_bytes()
        upload(page, "", "large.conllu", content)
        expect(page.get_by_role("heading", name="arcs to check")).to_be_visible()
        assert "heron" in save(page, "CSV").read_text("utf-8-sig")

        # Only a visitor at the server itself may name a folder on its disk.
        assert not faults
        for site, offers in ((address, 0), (proxy.app.url + proxy.base, 1)):
            page.goto(f"{site}/?model=multilingual")
            expect(page.get_by_role("button", name="Download the encoder")).to_be_visible()
            settle(page)
            assert page.get_by_text("I have its files already").count() == offers
    assert looked_up(proxy.folder) == []


def astray(url, address):
    return [url] if url.startswith("http") and not url.startswith(address) else []
