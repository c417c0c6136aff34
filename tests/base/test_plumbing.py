import itertools
import os
import subprocess
import sys

import pytest

from tremula.base.files import atomic_write
from tremula.base.parallel import ordered_map


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "file"
    path.write_text("good")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["good"]


@pytest.mark.parametrize("threads", [1, 3])
def test_the_pool_keeps_order_and_reads_little_ahead(threads):
    items = itertools.count()
    results = ordered_map(lambda i: -i, items, threads)
    assert list(itertools.islice(results, 500)) == [-i for i in range(500)]
    assert next(items) < 700


def test_help_loads_no_engine_and_the_engine_no_app():
    script = """
import pkgutil, sys, importlib, tremula.cli
assert not {"numba", "numpy", "pandas"} & set(sys.modules)
for_training = ("experiments.neural", "parsers.encoder.network", "parsers.encoder.batching")
for module in pkgutil.walk_packages(tremula.__path__, "tremula."):
    if not module.name.removeprefix("tremula.").startswith(for_training):
        importlib.import_module(module.name)
assert not {"streamlit", "torch", "tokenizers"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)
