"""Getting the pretrained encoder: its size and licence, the download, or a folder in its place."""

from pathlib import Path

import streamlit as st

from pages.parts.runtime import background, compiling, session
from pages.parts.runtime.text import plain
from tremula.base.errors import InputError
from tremula.parsers.encoder import checkpoint, hub


def ready() -> bool:
    """Whether the encoder is loaded. While it is not, the page says how to get it."""
    try:
        session.kept("encoder", None, hub.encoder)
    except hub.MissingEncoder as missing:
        _offer(damaged=isinstance(missing, hub.DamagedEncoder))
    except InputError as error:
        cause = f"{hub.FOLDER_VARIABLE} names the wrong folder. {error}"
        st.error(plain(cause), icon=":material/error:")
    else:
        return True
    return False


def _offer(damaged: bool) -> None:
    release = hub.PINNED
    title = "The download is damaged" if damaged else "The multilingual model needs one download"
    with st.card(title, height="content", key="encoder"):
        st.markdown(
            f"It reads words with the encoder **{plain(release.name)}**, which takes "
            f"**{release.size / 1e9:.1f} GB** and has the **{release.licence}** licence. It is "
            "downloaded once, from Hugging Face, and checked against its hash. Your text stays on "
            "this computer, and the other models need no download."
        )
        if background.run(
            "encoder",
            st.session_state.get("encoder downloads", 0),
            hub.download,
            "Downloading, with this page open",
            button="Download the encoder",
        ):
            # The next job has a new key, so files that are later lost are fetched again.
            st.session_state["encoder downloads"] = st.session_state.get("encoder downloads", 0) + 1
            st.rerun()
        if not st.context.ip_address:  # A visitor from elsewhere must not probe the server's disk.
            _ask_for_folder()


def _ask_for_folder() -> None:
    with st.expander("I have its files already"):
        folder = st.text_input(
            f"The folder with {', '.join(checkpoint.FILES)}",
            key="encoder folder",
            help=f"It is used until the app stops. To keep it, set {hub.FOLDER_VARIABLE} to it.",
        ).strip(" \"'")  # A file manager copies a path with quotes.
        if folder:
            try:
                compiling.watch(lambda: hub.adopt(Path(folder)))
            except InputError as error:
                st.error(plain(str(error)), icon=":material/error:")
            else:
                st.rerun()
