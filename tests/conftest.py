import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent.parent

settings.register_profile("tremula", deadline=None, derandomize=True, database=None)
settings.load_profile("tremula")


def need(present, reason):
    """Skip for a user who lacks something, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def treebanks():
    """The folder that holds ud/, ud-full/ and const/."""
    folder = Path(os.environ.get("TREMULA_TEST_DATA", ROOT.parent / "shared" / "data"))
    need((folder / "ud").is_dir(), "needs real treebanks: set TREMULA_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"
