import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT, STORED, need

FULL = Path("/dev/full")
INPUT = (ROOT / "tests" / "cases" / "clean.conllu", "-m", STORED / "graph-v1.npz", "-k", "2")


@pytest.mark.parametrize(
    ("words", "messages_too"),
    [(("parse", *INPUT), False), (("evaluate", *INPUT), False), (("parse", "missing"), True)],
    ids=["parse", "evaluate", "the message too"],
)
def test_a_full_disk_exits_with_status_1_and_one_message(words, messages_too, monkeypatch):
    need(FULL.exists(), "needs /dev/full")
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with FULL.open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "tremula", *words],
            stdout=full,
            stderr=full if messages_too else subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(ROOT / "engine")},
            text=True,
        )
    assert done.returncode == 1
    assert messages_too or done.stderr == "tremula: No space left on device\n"
