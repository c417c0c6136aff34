import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tremula.base import notes
from tremula.base.parallel import ordered_map


def test_a_note_that_nobody_listens_to_is_a_warning():
    with pytest.warns(notes.Note, match="guessed"):
        notes.note("It was guessed.")


def test_each_listener_hears_its_own_notes_once_from_any_thread():
    both_listening = threading.Barrier(2, timeout=60)

    def visit(name):
        with notes.collected() as said:
            both_listening.wait()
            list(ordered_map(notes.note, [name] * 50, threads=3))
            both_listening.wait()
        return said

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(visit, "ab")) == [["a"], ["b"]]
