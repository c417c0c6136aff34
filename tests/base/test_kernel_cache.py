"""The cache on a disk that is damaged, read-only, full or shared, with kernels of one line."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from tests.conftest import ROOT

TOY = """
import numpy as np
from tremula.base.jit import kernel
@kernel
def double(x): return 2 * x
@kernel(allocates=True)
def varied(n): return np.sqrt(np.arange(n))[-1] + (hash("word") == 0)
def adder(n):
    @kernel
    def add(x): return x + n
    return add
"""
DOUBLE = "from toy import double; print(double(21), len(double.stats.cache_hits))"
COMPILED, LOADED = "42 0\n", "42 1\n"
WARNING = "so it will compile each time it starts"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A folder with the toy module, beside an empty home."""
    for folder in ("install", "home"):
        (tmp_path / folder).mkdir()
    (tmp_path / "install" / "toy.py").write_text(TOY)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "engine"))
    for name in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "TREMULA_CACHE"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "install"


def fresh(install, name="double"):
    """The kernel as a new process would have it, with nothing in memory."""
    sys.modules["toy"] = module = type(sys)("toy")
    exec(compile(TOY, str(install / "toy.py"), "exec"), vars(module))
    return getattr(module, name)


def python(code, install):
    """As a user, who unlike root cannot write to what is read-only."""
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    command = [*as_user * (os.geteuid() == 0), sys.executable, "-B", "-c", code]
    done = subprocess.run(command, cwd=install, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def read_only(*folders):
    for folder in folders:
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o555)


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :]


def test_a_damaged_file_is_compiled_again_and_mended(install):
    assert fresh(install)(21) == 42
    [file] = install.rglob("*.nbc")
    good, rng = file.read_bytes(), random.Random(0)
    machine_code = good.index(b"\x7fELF") if sys.platform == "linux" else 100
    places = [0, machine_code, machine_code + 70, *rng.sample(range(len(good)), 5), len(good) - 1]
    cut = [b"", good[:32], good[:-1]]
    for damaged in [*cut, rng.randbytes(len(good)), *(flipped(good, place) for place in places)]:
        file.write_bytes(damaged)
        for hits in (0, 1):
            double = fresh(install)
            assert (double(21), len(double.stats.cache_hits)) == (42, hits)


def test_a_file_of_another_signature_is_never_run(install):
    double = fresh(install)
    assert (double(21), double(0.25)) == (42, 0.5)
    first, second = install.rglob("*.nbc")
    contents = first.read_bytes(), second.read_bytes()
    second.write_bytes(contents[0])
    first.write_bytes(contents[1])
    double = fresh(install)
    assert (double(21), double(0.25), len(double.stats.cache_hits)) == (42, 0.5, 0)


def test_two_that_save_at_once_keep_each_others_code(install, monkeypatch):
    one, other, replace = fresh(install), fresh(install), Path.replace

    def overtaken(draft, target):
        monkeypatch.setattr(Path, "replace", replace)
        other(0.25)
        other(21)
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", overtaken)
    one(21)
    double = fresh(install)
    assert (double(21), double(0.25), len(double.stats.cache_hits)) == (42, 0.5, 2)


def test_kernels_from_one_factory_are_kept_apart(install):
    for hits in (0, 1):
        adders = [fresh(install, "adder")(n) for n in (1, 2)]
        assert [(add(1), len(add.stats.cache_hits)) for add in adders] == [(2, hits), (3, hits)]


def test_a_new_process_can_link_saved_code_that_allocates_and_hashes(install):
    code = "import toy; print(toy.varied(2), len(toy.varied.stats.cache_hits))"
    fresh(install, "varied")(2)
    assert python(code, install).stdout == "1.0 1\n"


def test_a_read_only_install_keeps_its_code_in_the_home(install):
    read_only(install)
    first, second = python(DOUBLE, install), python(DOUBLE, install)
    assert (first.stdout, second.stdout, first.stderr) == (COMPILED, LOADED, "")
    assert list(Path.home().rglob("*.nbc"))


def test_with_nowhere_to_write_it_uses_what_is_there_and_says_so_once(install):
    fresh(install)(21)
    read_only(install, Path.home())
    done = python(f"{DOUBLE}; print(double(0.25), double(1j))", install)
    assert done.stdout == f"{LOADED}0.5 2j\n"
    [line] = done.stderr.splitlines()
    assert "(Permission denied)" in line and WARNING in line


def test_on_a_full_disk_it_runs_and_leaves_no_part_of_a_file(install):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    done = python(f"{full}; {DOUBLE}", install)
    assert done.stdout == COMPILED and WARNING in done.stderr
    assert [path.name for path in install.parent.rglob("*") if path.is_file()] == ["toy.py"]
