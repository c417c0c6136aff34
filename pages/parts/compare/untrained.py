"""A comparison that needs the model of a language that has none yet."""

import streamlit as st

from pages.parts.compare import added
from pages.parts.compare.bench import Bench
from pages.parts.runtime.text import plain
from pages.parts.sidebar import own_model


def ready(bench: Bench) -> bool:
    """False while a model is missing. The page then offers to train it."""
    system = bench.needing_own_model()
    lacking = [c for c in bench.scope.corpora if c.language and not own_model.exists(c.language)]
    if not (system and lacking):
        return True
    corpus, parses = lacking[0], system.model == added.OWN
    with st.card(f"No {plain(corpus.language)} model yet", height="content"):
        st.markdown(
            f"“{plain(system.name)}” needs one to {'parse' if parses else 'predict the tags of'} "
            f"**{plain(corpus.label)}**."
        )
        own_model.offer_training(corpus, "comparison")
        st.caption("The cross-lingual model needs no training, if it may read the corpus’s tags.")
    return False
