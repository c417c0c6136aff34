import gc
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from tremula.base import npz


def test_a_thread_may_start_to_read_while_another_is_parsing_a_header(tmp_path):
    """A collection in the middle of `ast.parse` is where Python lets another thread in."""
    np.savez(tmp_path / "a.npz", a=np.arange(6).reshape(2, 3))
    others = []

    def read():
        with npz.opened(tmp_path / "a.npz") as file:
            return file.array("a").tolist()

    def let_another_in(*_):
        if sys._getframe(1).f_code.co_name == "parse" and len(others) < 20:
            others.append(pool.submit(read))
            wait(others[-1:], 0.05)

    thresholds = gc.get_threshold()
    with ThreadPoolExecutor(1) as pool:
        gc.callbacks.append(let_another_in)
        gc.set_threshold(1, 10**6, 10**6)
        try:
            own = read()
        finally:
            gc.set_threshold(*thresholds)
            gc.callbacks.remove(let_another_in)
    assert all(other.result() == own for other in others) and own == [[0, 1, 2], [3, 4, 5]]
