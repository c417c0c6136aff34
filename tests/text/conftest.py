import pytest

import tremula
from tremula.base.folders import DATA
from tremula.text.splitter import Splitter


@pytest.fixture(scope="session")
def splitters():
    """Small trained ones that each cut in another way, and the fixed patterns alone."""
    codes = ("en", "es", "fr", "zh", "ar")
    trained = {
        code: Splitter.train(tremula.read(DATA / "demo" / f"{code}.conllu")) for code in codes
    }
    return trained | {"patterns": Splitter.untrained()}
