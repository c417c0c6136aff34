"""A real server, and visitors without browsers. `benchmarks/hall.py` has a hundred of them."""

import time

import psutil
import pytest
import requests

import tremula
from tests.browser import classroom
from tests.browser.client import Client
from tests.browser.driver import serve
from tests.conftest import ROOT
from tremula.text import treebank

pytestmark = pytest.mark.slow
LARGE = (ROOT / "data" / "demo" / "en.conllu").read_bytes() * 4  # Two are over a megabyte.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def small_server(tmp_path):
    limits = {"TREMULA_UPLOAD_MEMORY": "1", "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "4"}
    with serve(tmp_path, **limits) as running:
        yield running


def alerts(client):
    return " ".join(alert.body for alert in client.elements("alert"))


def files_held(server):
    """The bytes of uploads in Streamlit's own store."""
    with requests.Session() as http:
        http.trust_env = False
        lines = http.get(f"{server.url}/_stcore/metrics?families=cache_memory_bytes").text
    return sum(int(line.split()[-1]) for line in lines.split("\n") if "UploadedFile" in line)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_an_upload_is_dropped_after_its_tab_closes_though_nothing_else_happens(small_server):
    server = small_server
    with Client(server.url, corpus="upload", k=2).arrive() as staying:
        with Client(server.url, corpus="upload", k=2).arrive() as leaving:
            leaving.upload("mine.conllu", LARGE)
            staying.upload("mine.conllu", LARGE)
            assert "other uploads have left" in alerts(staying) and not staying.widget("arcs")
            assert files_held(server) == len(LARGE)
        time.sleep(8)  # Twice as long as a session is kept. No request may set the dropping off.
        assert files_held(server) == 0
        staying.upload("mine.conllu", LARGE)  # There is room only if nothing holds the other.
        assert not alerts(staying) and staying.widget("arcs")
    time.sleep(8)  # The last visitor of all is the one that Streamlit holds on to.
    with Client(server.url, corpus="upload", k=2).arrive() as late:
        late.upload("mine.conllu", LARGE)
        assert not alerts(late)


def test_a_replaced_upload_leaves_room_for_others_at_once(small_server):
    with (
        Client(small_server.url, corpus="upload", k=2).arrive() as first,
        Client(small_server.url, corpus="upload", k=2).arrive() as second,
    ):
        first.upload("large.conllu", LARGE)
        first.upload("small.conllu", LARGE.partition(b"\n\n")[0] + b"\n\n")
        second.upload("large.conllu", LARGE)
        assert not alerts(second) and second.widget("arcs")


@pytest.mark.parametrize("link", [{"sentence": 3}, {"text": "I saw her duck.", "doubt": "off"}])
def test_a_move_of_sigma_sends_only_what_follows_it(server, link):
    model = tremula.load("english")
    [sentence] = (
        model.read_text(link["text"])
        if "text" in link
        else tremula.read(ROOT / "data" / "demo" / "en.conllu")[2:3]
    )
    with Client(server.url, **link).arrive() as client:
        client.run()
        client.received.clear()
        client.slide("sigma", 1.5)
        assert not any(b"Language" in message for message in client.received)
        assert classroom.is_of(client.picture(), model.sample(sentence, sigma=1.5))
        assert client.link["sigma"] == "1.5"
        shown = client.picture(), [part.body for part in client.elements("html")]
        client.run()
        assert (client.picture(), [part.body for part in client.elements("html")]) == shown


def test_slow_work_on_one_sentence_can_be_stopped_and_started_again(server, demo):
    words = [pair for one in demo * 5 for pair in zip(one.forms, one.tags, strict=True)][:800]
    content = treebank.write(tremula.Sentence.from_words(*zip(*words, strict=True))).encode()
    process = psutil.Process(server.pid)

    def is_idle():
        before = sum(process.cpu_times()[:2])
        time.sleep(1)
        return sum(process.cpu_times()[:2]) - before < 0.03

    with Client(server.url, corpus="upload", parser="graph", k=1000).arrive() as client:
        client.send("long.conllu", content)
        client.ask()
        for _ in range(2):
            client.press(client.await_button("Stop"))
            assert "was stopped" in alerts(client)
            used = sum(process.cpu_times()[:2])
            eventually(is_idle)
            assert sum(process.cpu_times()[:2]) - used < 3  # The whole list would take a minute.
            client.ask(client.trigger("start again"))
