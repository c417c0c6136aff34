"""The constituency experiment's tables, beside Henderson's figures."""

import streamlit as st

from pages.parts.results import cards
from pages.parts.widgets.glossary import TERMS
from tremula.base.folders import DATA
from tremula.experiments.runner import read_results
from tremula.figures import phrase_results


def show() -> None:
    results = read_results(DATA / "results" / "constituency")
    size = results.settings["sample"]
    st.subheader("Phrase structure (Henderson 2003)")
    st.markdown(
        f"Labelled F1 on CRAFT, a biomedical treebank, with gold tags: {size} sentences of at most "
        f"{results.settings['longest']} words from each split. The paper used the Penn Treebank "
        "and predicted tags, so compare the differences between rows, not the levels. "
        f"On {size} sentences, a difference of less than a point may be chance."
    )
    with st.grid(2, min_column_width=480):
        table = phrase_results.vocabularies(results)
        with cards.table("Vocabularies", table, "constituency-vocabularies", TERMS["F1"]):
            st.caption(
                "Freq ≥ n keeps the tag-word pairs seen n times or more. The paper’s figures "
                "are test scores from its companion (NAACL 2003)."
            )
        table = phrase_results.ablations(results)
        about = "A node gives only its label, not its history features."
        with cards.table("Ablations", table, "constituency-ablations", about):
            st.caption(phrase_results.ablation_verdict(results))
    title, table = "Perturbed lists, which the paper does not have", phrase_results.lists(results)
    with cards.table(title, table, "constituency-lists", TERMS["phrase MOM"]):
        st.caption(
            f"{phrase_results.list_verdict(results)} K is {results.settings['k']}, and sigma was "
            "chosen on development data. The model is Freq ≥ 20. Each sample has the narrow "
            f"beam of {results.settings['sample_beam']}, and the rest a beam of at least "
            f"{results.settings['beam']}."
        )
