"""The first release, to time beside the present code."""

import compileall
import subprocess
import tarfile
from io import BytesIO
from pathlib import Path

RELEASE = "86e28da"
ROOT = Path(__file__).parents[1]


def unpacked(folder: Path) -> str:
    """Unpack it from this checkout's history, and give its import path."""
    packed = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tarfile.open(fileobj=BytesIO(packed)) as archive:
        archive.extractall(folder / RELEASE)
    compileall.compile_dir(folder / RELEASE, quiet=1)  # As an installation does.
    return str(folder / RELEASE / "engine")
