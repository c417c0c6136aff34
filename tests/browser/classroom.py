"""Real tabs on one server, for the test of load and the benchmark of a lecture hall.

Each visitor has their own language, sentence and seed, and every fourth their own upload, all of
the same name. So anything that leaks from one to another shows as a wrong drawing.
"""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import BrowserContext, Page, expect

from tests.browser.driver import COMPILING_MS, Server, settle
from tests.browser.viewing import assert_shows
from tremula import KList, Model, Sentence
from tremula.models import corpora, shipped
from tremula.text import treebank

LONG_JOB = {"corpus": "English-EWT", "k": 1000, "tab": "Corpus"}


@dataclass
class Visitor:
    page: Page
    model: Model
    sentence: Sentence
    seed: int
    hundredths: int = 60  # of sigma

    def move_sigma(self) -> None:
        """Press the key, and leave the page to answer."""
        self.page.keyboard.press("ArrowRight")
        self.hundredths += 1

    def check(self) -> None:
        """The page comes to show this visitor's own words, with the engine's marginals."""
        sigma = self.hundredths / 100
        expect(self.page).to_have_url(re.compile(rf"sigma={sigma:g}(&|$)"), timeout=COMPILING_MS)
        settle(self.page)
        words = self.page.locator(".st-key-arcs .form").all_text_contents()
        assert words == list(self.sentence.forms)
        trees = self.model.sample(self.sentence, sigma=sigma, seed=self.seed)
        assert_shows(self.page.locator(".picture"), trees)


def gather(tabs: BrowserContext, server: Server, count: int) -> list[Visitor]:
    """They all arrive at once, each in a tab, and end with a hand on the sigma slider."""
    visitors, uploads = [], {}
    for number in range(count):
        corpus = corpora.demos()[number % len(corpora.demos())]
        sentence, model = corpus.read()[number % 10], shipped.all_languages()
        link = {"model": "all", "sigma": 0.6, "seed": number}
        if number % 4:
            link |= {"corpus": corpus.id, "sentence": number % 10 + 1}
        else:
            sentence = treebank.from_words(
                [f"{form}{number}" for form in sentence.forms], sentence.tags
            )
            link["corpus"], uploads[number] = "upload", treebank.write(sentence).encode()
        visitors.append(Visitor(arrive(tabs, server, urlencode(link)), model, sentence, number))
    for number, content in uploads.items():
        page = visitors[number].page
        expect(page.get_by_text("Upload a CoNLL-U file")).to_be_visible(timeout=COMPILING_MS)
        settle(page)
        page.locator("input[type=file]").set_input_files(
            {"name": "mine.conllu", "mimeType": "text/plain", "buffer": content}
        )
        page.wait_for_selector(".st-key-arcs .form")
    for visitor in visitors:
        visitor.page.wait_for_selector(".st-key-arcs .form")
        settle(visitor.page)
        visitor.page.get_by_role("slider", name="Sigma").focus()
    return visitors


def is_of(picture: dict[str, Any], trees: KList) -> bool:
    """Whether what a `Client` was sent has this list's words, and its count of each arc."""
    heads, words = trees.counts.nonzero()
    arcs = np.stack([heads, words, trees.counts[heads, words]], axis=1).ravel().tolist()
    return picture["sentence"]["text"] == trees.words().text and picture["list"]["arcs"] == arcs


def arrive(tabs: BrowserContext, server: Server, query: str) -> Page:
    page = tabs.new_page()
    page.set_default_timeout(COMPILING_MS)
    page.goto(f"{server.url}/?{query}", wait_until="commit")
    return page
