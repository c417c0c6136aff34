"""The limit on all uploads together. tests/browser/test_hall.py has a tab that closes."""

import gzip
import io
import tracemalloc
from weakref import WeakSet

import numpy as np
import pytest

from pages.parts.runtime import quota
from tests.conftest import ROOT
from tests.pages import test_app_input
from tests.pages.test_app_input import QUICK, rested, upload
from tests.pages.test_typed_text import shown
from tests.pages.test_uploads import CLEAN
from tremula.models import corpora, lookup, text_input

open_page = test_app_input.open_page
DEMO = (ROOT / "data" / "demo" / "en.conllu").read_bytes()
LARGE = DEMO * 4  # Two of these are over a megabyte.


@pytest.fixture(autouse=True)
def one_megabyte(monkeypatch):
    monkeypatch.setenv(quota.VARIABLE, "1")
    monkeypatch.setattr(quota, "_charges", WeakSet())


def put(open_page, content, app=None):
    app = app or open_page("explore", corpus="upload", **QUICK)
    return upload(app, "File to parse", "mine", content)


def refusal(app):
    return " ".join(error.value for error in app.error).replace("\\", "")


def taken(make):
    make()  # Whatever is cached for good is not the file's.
    tracemalloc.start()
    held = make()
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held
    return size


@pytest.mark.parametrize(
    "content",
    [
        DEMO * 3,
        gzip.compress(DEMO * 3),
        DEMO.replace(b"\n", b"\r\n") * 3,
        (ROOT / "data" / "demo" / "zh.conllu").read_bytes() * 3,
        b"1\tab\t_\tX\t_\t_\t0\troot\t_\t_\n\n" * 300,
    ],
    ids=["plain", "gzip", "Windows", "Chinese", "one word each"],
)
def test_the_footprint_of_conllu_is_near_to_what_reading_it_takes(content):
    size = taken(lambda: list(corpora.uploaded("", content).items()))
    assert 0.9 < quota.footprint(content) / (size + 2 * len(content)) < 1.7


def test_text_and_packed_arrays_count_as_what_they_become(demo):
    text = " ".join(sentence.text for sentence in demo * 3).encode()
    file, model = corpora.uploaded("", text), lookup.model("english")
    with pytest.warns(UserWarning, match="plain text"):
        size = taken(lambda: list(text_input.text_corpus(file, model).items()))
    assert 0.9 < quota.footprint(text) / size < 1.7
    np.savez_compressed(packed := io.BytesIO(), np.zeros(10**6))
    assert quota.footprint(packed.getvalue()) > 8e6


def test_a_file_is_refused_while_others_fill_the_server_and_nothing_is_lost(open_page):
    first, second = put(open_page, LARGE), put(open_page, CLEAN)
    words = shown(second).sentence.forms
    assert "other uploads have left" in refusal(put(open_page, LARGE, second))
    assert shown(second).sentence.forms == words
    assert not refusal(put(open_page, LARGE + b"\n", first))  # It takes the place of the last.
    rested(put(open_page, CLEAN, first))
    assert not refusal(put(open_page, LARGE, second))


def test_a_file_that_could_never_fit_and_a_bad_limit_name_the_setting(open_page, monkeypatch):
    assert "raise TREMULA_UPLOAD_MEMORY" in refusal(put(open_page, gzip.compress(LARGE * 2)))
    monkeypatch.setenv(quota.VARIABLE, "1 GB")
    assert "whole number of MB, not" in refusal(put(open_page, CLEAN))
