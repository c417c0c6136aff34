"""Every parameter and value that a link into the release 86e28da could hold is still taken."""

from urllib.parse import parse_qsl

import pytest
import streamlit as st

from tests.pages.test_app_input import open_page, upload  # noqa: F401
from tests.release.observe import TREES

# Settings that a link leaves out are filled in with these, which are quick.
QUICK = "k=3&corpus=English-demo&model=cross&parser=shift-reduce"
LINKS = """
explore?sentence=2&word=3&order=file&tab=Summary&noise=additive&sigma=1.25&k=7&seed=4
explore?order=doubt&tab=Trees&model=all&parser=mixed&noise=multiplicative&corpus=German-demo
explore?order=gain&tab=Samples&parser=graph&noise=gumbel&corpus=Chinese-demo
explore?tab=Heatmaps&parser=graph&noise=gaussian&corpus=Arabic-demo
explore?tab=Corpus&corpus=Danish-DDT&model=light
explore?text=I saw her duck&tags=4:VERB&doubt=on&model=english
explore?text=Il/PRON pleut/VERB&doubt=off&corpus=French-demo
explore?model=upload&corpus=Finnish-demo
explore?model=scores&corpus=Russian-demo
explore?model=lists&corpus=Spanish-demo
explore?corpus=upload
explore?corpus=Swedish-PUD
compare?tab=Scores&lists=additive,multiplicative:0.75,kbest,gibbs&parser=graph&against=K-best
compare?tab=Whole lists&corpus=Danish-DDT&sample=50
compare?tab=Gains&against=1-best&corpus=Danish-DDT&sample=all
compare?tab=Confidence&confidence=marginal&corpus=Danish-DDT&sample=200
compare?tab=Confidence&confidence=calibrated&corpus=Turkish-demo
compare?tab=Sentences
noise?tab=Against sigma&corpus=Danish-DDT&sweep=50&diversity=distinct_arcs
noise?tab=Against K&diversity=head_entropy
noise?tab=Against sigma&diversity=distinct_trees
noise?tab=Quality against diversity&diversity=pairwise_distance
noise?tab=Learn sigma&objective=oracle&method=gradient
noise?tab=Learn sigma&objective=mom&method=search
review?top=20.0&arc=2&judge=own&seed=4
review?judge=scores
review?judge=lists
learn?step=Scores&look=duck
learn?step=Best tree&score=1.5
learn?step=K-best&keep=9
learn?step=Noise&shake=5
learn?step=Samples&strength=2.5
learn?step=Marginals&samples=20
learn?step=MOM&show=1-best
tagging?list=K-best&sentence=2&noise=additive&sigma=1.25&k=7&seed=4
tagging?list=Perturbed&text=I saw her duck
constituency?phrases=demo&tree=2&panel=Marginals&phrase_model=english&phrase_sigma=0.25&seed=4
constituency?phrases=typed&tagged=She/PRP sings/VBZ&panel=Trees&noise=additive&k=7
constituency?panel=Samples
constituency?panel=Derivation&derive=gold&decision=3
constituency?panel=Derivation&derive=1-best
constituency?panel=Derivation&derive=MOM
constituency?phrases=upload&phrase_model=upload
results?tab=Against the paper
results?tab=Cross-lingual&gain_of=oracle
results?tab=Lightly supervised&gain_of=mom
results?tab=Whole treebanks
results?tab=Tagging
results?tab=Constituency
""".strip().split("\n")


@pytest.fixture
def follow(open_page, monkeypatch, tmp_path):  # noqa: F811
    """Open a link on a server that has Danish-DDT on disk, with enough sentences to sample."""
    folder = tmp_path / "ud" / "UD_Danish-DDT"
    folder.mkdir(parents=True)
    (folder / "da-ud-train.conllu").write_bytes(TREES.read_bytes())
    (folder / "da-ud-test.conllu").write_bytes(TREES.read_bytes() * 70)
    monkeypatch.setenv("TREMULA_TREEBANKS", str(folder.parent))
    st.cache_resource.clear()  # It holds the list of corpora.

    def follow(link):
        page, _, query = link.partition("?")
        return open_page(page, **dict(parse_qsl(f"{QUICK}&{query}")))

    yield follow
    st.cache_resource.clear()


def assert_taken(app, link):
    """The URL alone would not show it, as it keeps parameters that nothing has read."""
    assert not [alert.value for alert in app.error]
    assert not [alert.value for alert in app.warning if "left out" in alert.value]
    for name, value in parse_qsl(link.partition("?")[2]):
        assert str(app.session_state["url"].values[name]) == value, name
        assert app.query_params[name] in (value, [value]), name


@pytest.mark.parametrize("link", LINKS)
def test_a_link_sets_what_it_names(follow, link):
    assert_taken(follow(link), link)


@pytest.mark.parametrize("tagger", ["English", "Danish-DDT", "upload"])
def test_a_link_names_the_tagger_for_an_upload(follow, tagger):
    link = f"tagging?corpus=upload&tagger={tagger}"
    assert_taken(upload(follow(link), "File to parse", "mine", TREES.read_bytes()), link)
