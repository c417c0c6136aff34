"""tremula app"""

import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from tremula.base.errors import InputError


def app(
    treebanks: Annotated[
        Path | None, Option(envvar="TREMULA_TREEBANKS", help="A folder laid out like a UD release.")
    ] = None,
    port: Annotated[
        int | None, Option(min=1, max=65535, show_default="the first free one from 8501")
    ] = None,
    host: Annotated[str, Option(help="0.0.0.0 lets other computers in.")] = "127.0.0.1",
) -> None:
    """Start the explorer, and open it in a browser."""
    from tremula.base.folders import DATA
    from tremula.models.corpora import in_folder

    if treebanks:
        if not in_folder(treebanks):
            raise InputError("No files match UD_*/*-ud-{train,dev,test}*.conllu", str(treebanks))
        os.environ["TREMULA_TREEBANKS"] = str(treebanks.resolve())
    packaged = DATA.parent / "app" / "app.py"
    script = packaged if packaged.is_file() else DATA.parent / "app.py"
    options = ["--server.address", host, *(["--server.port", str(port)] if port else [])]
    if host in ("0.0.0.0", "::"):  # Streamlit would ask the internet for an address to print.
        options += ["--browser.serverAddress", "localhost"]
    sys.argv = ["streamlit", "run", str(script), *options]
    runpy.run_module("streamlit", run_name="__main__")  # This is `python -m streamlit`.
