"""Where Tremula's own data lies, and where it keeps what it downloads or trains."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"
"""Inside the package in a wheel, and at the top of a checkout."""

MODELS = DATA / "models"


def cache_root() -> Path:
    """The user's cache. $TREMULA_CACHE moves it."""
    return Path(os.environ.get("TREMULA_CACHE") or platformdirs.user_cache_dir("tremula"))
