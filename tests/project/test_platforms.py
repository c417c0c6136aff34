import platform
import runpy
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT, need

USUAL = {
    "system": "Linux",
    "machine": "x86_64",
    "python_version": "3.11.0",
    "python_implementation": "CPython",
    "libc_ver": ("glibc", "2.28"),
    "mac_ver": ("12.0", (), ""),
}
MAC = {"system": "Darwin", "machine": "arm64"}


@pytest.mark.parametrize(
    ("differences", "cause"),
    [
        ({}, ""),
        ({"machine": "aarch64", "python_version": "3.14.2"}, ""),
        (MAC, ""),
        ({"system": "Windows", "machine": "AMD64"}, ""),
        ({"python_version": "3.9.18"}, "3.11 to 3.14, and this is CPython 3.9.18"),
        ({"python_version": "3.15.0rc1"}, "3.11 to 3.14, and this is CPython 3.15"),
        ({"python_implementation": "PyPy"}, "this is PyPy"),
        (MAC | {"machine": "x86_64"}, "Intel Macs"),
        (MAC | {"mac_ver": ("11.7", (), "")}, "macOS 12"),
        ({"system": "Windows", "machine": "ARM64"}, "Windows on ARM64"),
        ({"libc_ver": ("glibc", "2.17")}, "glibc 2.28"),
        ({"libc_ver": ("musl", "1.2.5")}, "glibc 2.28"),
        ({"libc_ver": ("", "")}, "glibc 2.28"),
    ],
)
def test_a_platform_without_wheels_is_named(monkeypatch, differences, cause):
    for name, value in (USUAL | differences).items():
        monkeypatch.setattr(platform, name, lambda value=value: value)
    said = runpy.run_path(ROOT / ".ci" / "supported.py")["obstacle"]()
    assert cause in said and bool(cause) == bool(said)


def test_make_run_says_so_before_it_installs_anything(tmp_path, monkeypatch):
    monkeypatch.delenv("MAKEFLAGS", raising=False)  # Those of the make that runs the tests.
    need(shutil.which("make"), "needs make")
    for name in ("Makefile", "pyproject.toml", "requirements.txt", ".ci"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "later.py").write_text(
        "import platform, runpy, sys\nplatform.python_version = lambda: '3.15.0'\n"
        "runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    command = ["make", "run", f"PYTHON={sys.executable} later.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and "needs CPython 3.11 to 3.14" in done.stderr
    assert not (tmp_path / ".venv").exists()
