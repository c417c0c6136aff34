"""Refuse a Python or a platform for which requirements.txt has no wheels, before pip tries it.

`make` runs this with the user's own Python, so it keeps to syntax that old ones can read.
"""

import platform
import sys
from importlib.util import find_spec

OLDEST, NEWEST = (3, 11), (3, 14)
MACHINES = {"Linux": ("x86_64", "aarch64"), "Darwin": ("arm64",), "Windows": ("AMD64",)}


def numbers(version: str) -> tuple:
    return tuple(int(part) for part in version.split(".")[:2] if part.isdigit())


def obstacle() -> str:
    system, machine, version = platform.system(), platform.machine(), platform.python_version()
    if platform.python_implementation() != "CPython" or not OLDEST <= numbers(version) <= NEWEST:
        return (
            f"Tremula needs CPython 3.11 to 3.14, and this is {platform.python_implementation()} "
            f"{version}. Name another, as in: make run PYTHON=python3.13"
        )
    if (system, machine) == ("Darwin", "x86_64"):
        return "numba has no wheels for Intel Macs. On Apple silicon, use a Python built for arm64"
    if machine not in MACHINES.get(system, ()):
        return f"numba has no wheels for {system} on {machine}"
    if system == "Darwin" and numbers(platform.mac_ver()[0]) < (12,):
        return "Tremula needs macOS 12 or later"
    if system == "Linux" and numbers(platform.libc_ver()[1]) < (2, 28):
        return "Tremula needs a Linux with glibc 2.28 or later, which Alpine and CentOS 7 lack"
    if not find_spec("ensurepip"):
        return "This Python cannot make an environment. On Debian or Ubuntu, install python3-venv"
    return ""


if __name__ == "__main__" and obstacle():
    sys.exit(f"{obstacle()}. See docs/serving.md#install")
