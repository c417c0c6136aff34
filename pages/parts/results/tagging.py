"""The tagging experiment's tables, beside the paper's figures."""

import streamlit as st

from pages.parts.results import cards
from pages.parts.runtime.text import plain
from pages.parts.widgets.glossary import explain
from tremula.base.folders import DATA
from tremula.experiments.runner import read_results
from tremula.figures import tagging_results as figures


def show() -> None:
    results = read_results(DATA / "results" / "tagging")
    if "tagging" not in results.tables:
        st.info("The tagging experiment has not finished. Run it again to resume.")
        return
    corpora, encoder = results.tables["tagging"]["corpus"].nunique(), results.settings["encoder"]
    st.subheader("Cross-lingual tagging, and parsing with predicted tags")
    vectors = (
        f"**It reads words through a frozen multilingual encoder ({plain(encoder)}), not the "
        "paper’s aligned fastText vectors**, so compare the differences between rows, not the "
        "levels."
        if encoder
        else "It reads words through aligned fastText vectors, as in the paper."
    )
    st.markdown(
        "A BiLSTM tagger, trained on English, tags Italian, Portuguese, Hebrew, Arabic, Chinese "
        f"and Japanese. {vectors} Means are over {corpora} corpora (the paper has 11), and K "
        f"is {results.settings['k']}. MLN is multiplicative noise with a learned sigma."
    )
    with st.grid(2, min_column_width=480):
        about = explain("vote", "oracle accuracy")
        with cards.table("Tagging accuracy", figures.tagging(results), "tagging-accuracy", about):
            st.caption(figures.tagging_verdict(results))
        if "parsing" in results.tables:
            title, about = "UAS with the 1-best tags", explain("UAS", "MOM", "oracle")
            with cards.table(title, figures.parsing(results), "parsing-with-predicted-tags", about):
                st.caption(figures.parsing_verdict(results))
        else:
            st.info("The experiment has not yet parsed these tags. Run it again to resume.")
    if "parsing" in results.tables:
        with cards.table("By corpus", figures.by_corpus(results), "tagging-by-corpus"):
            st.caption("The first two columns are tagging accuracy, and the rest are UAS.")
    if (DATA / "results" / "kg" / "runs.csv").is_file():
        st.caption(figures.kg_coverage(read_results(DATA / "results" / "kg")))
