import itertools
import os
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tremula.base import jit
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


def test_a_cached_kernel_follows_a_change_in_one_that_it_calls(tmp_path):
    package = tmp_path / "tremula"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "base").mkdir()
    (package / "base" / "jit.py").write_bytes((ROOT / jit.__file__).read_bytes())
    head = "from tremula.base.jit import kernel\n"
    (package / "outer.py").write_text(
        f"{head}from tremula.inner import inner\n@kernel\ndef outer(): return inner()"
    )
    command = [sys.executable, "-B", "-c", "from tremula.outer import outer; print(outer())"]
    for value in (1, 2):
        (package / "inner.py").write_text(f"{head}@kernel\ndef inner(): return {value}")
        assert int(subprocess.check_output(command, cwd=tmp_path)) == value


def test_help_loads_no_engine_and_the_engine_no_app():
    script = """
import pkgutil, sys, importlib, tremula.cli
assert not {"numba", "numpy", "pandas"} & set(sys.modules)
for module in pkgutil.walk_packages(tremula.__path__, "tremula."):
    if not module.name.startswith("tremula.experiments.neural"):
        importlib.import_module(module.name)
assert not {"streamlit", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ)
