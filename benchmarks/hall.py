"""A hundred visitors on one server, and a few real tabs among them. Every picture is checked."""

import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from benchmarks import stopwatch
from benchmarks.app import cpu, long_link
from benchmarks.timing import Figure
from tests.browser import classroom
from tests.browser.client import Client
from tests.browser.driver import Server, launch, serve
from tremula import Sentence
from tremula.base import notes
from tremula.models import corpora, lookup
from tremula.text import treebank

ON_THE_LINK, MULTILINGUAL, UPLOADS, OTHERS, LONG_JOBS = 50, 5, 10, 32, 3
TABS = 3
PACE, ROUNDS = 15, 5  # Each visitor moves once in every PACE seconds, at a random moment.
_CONTROLS = {"sigma": 6, "sentence": 2, "k": 1, "seed": 1}  # How often each is the one moved.
_MARK = re.compile(rb"ofvisitor(\d+)")


@dataclass
class Visitor:
    number: int
    link: dict[str, object]
    upload: bytes = b""
    times: list[float] = field(default_factory=list)
    seen: list[tuple[dict[str, str], dict[str, Any]]] = field(default_factory=list)

    def arrive(self, server: Server) -> None:
        self.client = Client(server.url, **self.link).arrive()
        self.random = random.Random(f"{self.number} {self.link}")
        if self.upload:
            self.client.upload("mine.conllu", self.upload)

    def move(self) -> None:
        client, before = self.client, self.client.link
        match self.random.choices(list(_CONTROLS), list(_CONTROLS.values()))[0]:
            case "sigma":
                sigmas = [n / 100 for n in range(30, 121) if n / 100 != float(before["sigma"])]
                seconds = client.slide("sigma", self.random.choice(sigmas))
            case "sentence":
                seconds = client.press("chevron_right")
            case "k":
                ks = [k for k in ("50", "100", "200") if k != before["k"]]
                seconds = client.choose("k", self.random.choice(ks))
            case _:
                seconds = client.enter("seed", int(before["seed"]) + 1)
        assert client.link != before
        self.times.append(1000 * seconds)
        self.seen.append((client.link, client.picture()))

    def attend(self, start: float) -> None:
        for turn in range(ROUNDS):
            self.client.rest(start + PACE * (turn + self.random.random()) - time.monotonic())
            self.move()


def measure(treebanks: Path) -> Iterator[Figure]:
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as scratch,
        serve(Path(scratch), "--treebanks", treebanks) as server,
        ThreadPoolExecutor(128) as threads,
    ):
        lone = _alone(server, treebanks)
        yield "A lone visitor's move", statistics.median(lone), "ms at the median"
        yield "A lone visitor's move", _slow(lone), "ms at the 95th percentile"

        visitors, began = _visitors(treebanks), time.perf_counter()
        list(threads.map(lambda visitor: visitor.arrive(server), visitors))
        yield "All arrive at once: the last page is sent after", time.perf_counter() - began, "s"
        browser = launch(playwright).new_context(reduced_motion="reduce")
        tabs = classroom.gather(browser, server, TABS)
        busy = [
            Client(server.url, **classroom.LONG_JOB, seed=seed).arrive()
            for seed in range(LONG_JOBS)
        ]

        start, used = time.monotonic(), cpu(server)
        going = [threads.submit(visitor.attend, start) for visitor in visitors]
        going += [threads.submit(client.rest, PACE * ROUNDS) for client in busy]
        drawn, memory = _watch(tabs, server, start)
        for future in going:
            future.result()
        load = (cpu(server) - used) / (time.monotonic() - start)
        done = [[bar.value for bar in client.elements("progress")] for client in busy]
        assert all(done), "The long jobs must outlast the lecture"
        for client in [*busy, *(visitor.client for visitor in visitors)]:
            client.close()

    times = [each for visitor in visitors for each in visitor.times]
    yield f"A move in the hall, of {len(times)}", statistics.median(times), "ms at the median"
    yield f"A move in the hall, of {len(times)}", _slow(times), "ms at the 95th percentile"
    yield "That, in a lone visitor's median", _slow(times) / statistics.median(lone), "×"
    yield "That, in a lone visitor's 95th percentile", _slow(times) / _slow(lone), "×"
    yield "From a key press in a real tab to its redrawn page", statistics.median(drawn), "ms"
    yield "The server's load", load, "cores"
    yield "The long jobs' perturbed lists, done", statistics.mean(bars[0] for bars in done), "%"
    yield "The server's memory at most", memory, "MB"
    yield "Pictures that are the engine's", _checked(visitors, treebanks), f"of {len(times)}"
    yield "Visitors who were sent a word of another's upload", _leaks(visitors, busy), ""


def _visitors(treebanks: Path, seed: int = 0) -> list[Visitor]:
    """All but those with the long jobs."""
    demos = corpora.demos()
    visitors = [Visitor(n, long_link(treebanks) | {"seed": seed}) for n in range(ON_THE_LINK)]
    for place in range(MULTILINGUAL + UPLOADS + OTHERS):
        number, demo = len(visitors), demos[place % len(demos)]
        link = {"corpus": demo.id, "sentence": place % 10 + 1, "seed": seed + 10 * number}
        visitors.append(visitor := Visitor(number, link))
        if place < MULTILINGUAL:
            link["model"] = lookup.MULTILINGUAL
        elif place < MULTILINGUAL + UPLOADS:
            link |= {"corpus": "upload", "language": demo.language}
            visitor.upload = "".join(_marked(each, number) for each in demo.read()).encode()
    return visitors


def _marked(sentence: Sentence, number: int) -> str:
    forms = [*sentence.forms[:-1], f"ofvisitor{number}"]
    return treebank.write(Sentence.from_words(forms, sentence.tags, id=sentence.id))


def _alone(server: Server, treebanks: Path) -> list[float]:
    """Every other visitor in turn has the server to themselves, and a seed that shares no list."""
    visitors = _visitors(treebanks)[::2]
    for visitor in visitors:
        visitor.link = visitor.link | {"seed": 10_000 + 10 * visitor.number}
        visitor.arrive(server)
        with visitor.client:
            for _ in range(2):
                time.sleep(0.05)
                visitor.move()
    return [each for visitor in visitors for each in visitor.times]


def _watch(
    tabs: Sequence[classroom.Visitor], server: Server, start: float
) -> tuple[list[float], float]:
    """Work the real tabs. The result is their times, and the most MB that the server held."""
    times, memory = [], 0.0
    for turn, tab in enumerate([*tabs] * ROUNDS):
        stopwatch.start(tab.page)
        tab.move_sigma()
        times.append(stopwatch.read(tab.page)[1])
        tab.check()
        while True:
            memory = max(memory, psutil.Process(server.pid).memory_info().rss / 1e6)
            if time.monotonic() > start + PACE * (turn + 1) / len(tabs):
                break
            time.sleep(0.2)
    return times, memory


def _checked(visitors: Sequence[Visitor], treebanks: Path) -> int:
    """How many pictures have the words and the counts of arcs that their own link calls for."""
    available, right = corpora.available(treebanks), 0
    read: dict[object, list[Sentence]] = {}
    for visitor in visitors:
        corpus = available.get(str(visitor.link["corpus"])) or corpora.uploaded("", visitor.upload)
        language = corpus.language or str(visitor.link["language"])
        sentences = read[corpus] = read.get(corpus) or corpus.read()
        with notes.collected():
            model = lookup.model(visitor.seen[0][0]["model"], language)
        for link, picture in visitor.seen:
            sentence = sentences[int(link["sentence"]) - 1]
            k, sigma, seed = int(link["k"]), float(link["sigma"]), int(link["seed"])
            right += classroom.is_of(picture, model.sample(sentence, k, sigma=sigma, seed=seed))
    return right


def _leaks(visitors: Sequence[Visitor], others: Sequence[Client]) -> int:
    def marks(client: Client) -> set[int]:
        return {int(number) for data in client.received for number in _MARK.findall(data)}

    assert all(visitor.number in marks(visitor.client) for visitor in visitors if visitor.upload)
    foreign = [marks(visitor.client) - {visitor.number} for visitor in visitors]
    return sum(map(bool, [*foreign, *map(marks, others)]))


def _slow(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))
