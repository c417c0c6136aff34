"""What Streamlit knows of the run in hand, and its API does not tell.

`tests/browser/test_hall.py` and `test_explore_viewer.py` check these against a real server.
"""

from streamlit.runtime.scriptrunner import get_script_run_ctx


def session_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id


def is_fragments_request() -> bool:
    """Whether the browser asked for a fragment alone. This can be asked in a callback."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)
