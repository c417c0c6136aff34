"""tremula app"""

import os
import runpy
import sys
from contextlib import suppress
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

    if treebanks:
        from tremula.models.corpora import in_folder

        if not in_folder(treebanks):
            raise InputError("No files match UD_*/*-ud-{train,dev,test}*.conllu", str(treebanks))
        os.environ["TREMULA_TREEBANKS"] = str(treebanks.resolve())
    packaged = DATA.parent / "app" / "app.py"
    script = packaged if packaged.is_file() else DATA.parent / "app.py"
    options = ["--server.address", host, *(["--server.port", str(port)] if port else [])]
    stop_address_lookups()
    sys.argv = ["streamlit", "run", str(script), *options]
    runpy.run_module("streamlit", run_name="__main__")  # This is `python -m streamlit`.


def stop_address_lookups() -> None:
    """Streamlit asks the internet for this computer's address, to print it and before it refuses
    an origin. No setting turns that off, and the module is private, so it may one day be gone.
    """
    with suppress(ImportError):
        from streamlit import net_util

        vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
