"""The tagging experiment's tables, beside the paper's figures."""

import pandas as pd
import streamlit as st

from pages.parts import charts
from pages.parts.glossary import explain
from pages.parts.text import plain
from tremula.experiments.runner import read_results
from tremula.figures import tagging_results as figures
from tremula.shipped import DATA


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
    grid = st.grid(2, min_column_width=480)
    with grid.card("Tagging accuracy", help=explain("vote", "oracle accuracy")):
        _table(figures.tagging(results), "tagging-accuracy")
        st.caption(figures.tagging_verdict(results))
    if "parsing" in results.tables:
        with grid.card("UAS with the 1-best tags", help=explain("UAS", "MOM", "oracle")):
            _table(figures.parsing(results), "parsing-with-predicted-tags")
            st.caption(figures.parsing_verdict(results))
        with st.card("By corpus"):
            _table(figures.by_corpus(results), "tagging-by-corpus")
    else:
        grid.info("The experiment has not yet parsed these tags. Run it again to resume.")
    if (DATA / "results" / "kg" / "runs.csv").is_file():
        st.caption(figures.kg_coverage(read_results(DATA / "results" / "kg")))


def _table(table: pd.DataFrame, name: str) -> None:
    tenths = st.column_config.NumberColumn(format="%.1f")
    charts.table(
        table, name, column_config=dict.fromkeys(table.columns[1:], tenths), height="content"
    )
