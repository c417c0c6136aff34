import sys

import pytest


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """AppTest leaves its script as the main module, which later tests' processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
