"""The paper's neural systems. They need the `neural` extra, and only experiments use them."""

from importlib.util import find_spec

from tremula.base.errors import InputError


def require() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError('This needs PyTorch. In Tremula\'s folder, run: pip install ".[neural]"')
