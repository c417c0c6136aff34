"""The shipped head on the real encoder."""

import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tremula.text import treebank


@pytest.mark.slow
def test_the_real_encoder_parses_raw_text_without_pytorch(real_encoder):
    """In a process of its own, so that it can tell what was imported."""
    program = (
        "import sys; from tremula.cli import main\n"
        "try: main()\n"
        "finally: assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    arguments = ["parse", "-", "--text", "-m", "multilingual", "--language", "Italian"]
    text = "Il bambino beve il latte. " + "Piove, " * 300 + "e basta."
    ran = subprocess.run(
        [sys.executable, "-c", program, *arguments, "--lines", "--encoder", real_encoder],
        input=text.replace(". ", ".\n").encode(),
        capture_output=True,
        cwd=ROOT / "engine",
    )
    assert ran.returncode == 0, ran.stderr.decode()
    short, long = treebank.strictly(treebank.from_lines(ran.stdout.decode().split("\n"), "out"))
    assert short.tags == ("DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT")
    assert short.heads.tolist() == [2, 3, 0, 5, 3, 3]
    assert short.deprels == ("det", "nsubj", "root", "det", "obj", "punct")
    assert len(long.gold()) > 600 and b"has seen Italian trees" in ran.stderr
