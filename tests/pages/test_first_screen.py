import json
import subprocess
import sys

from pages.parts.explore.first_screen import FILE
from tests.conftest import ROOT
from tests.pages.first_screen import observed


def test_the_record_is_what_the_engine_gives():
    assert json.loads(FILE.read_bytes()) == observed(), "Run `python -m tests.pages.first_screen`"


def test_showing_it_imports_nothing_heavy():
    code = (
        "import sys, tremula.cli.app, pages.parts.runtime.navigation\n"
        "import pages.parts.explore.first_screen\n"
        "print(*{'numpy', 'numba', 'pandas', 'scipy'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip()
