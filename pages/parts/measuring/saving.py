"""A model as the bytes of its file."""

import tempfile
from pathlib import Path

from tremula.models.model import Model


def model_file(model: Model) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.npz"))
        return path.read_bytes()
