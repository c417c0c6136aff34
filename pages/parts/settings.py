"""The sidebar, whose settings are the same on every page and are all in the URL."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from pages.parts import languages, models, url
from pages.parts.glossary import TERMS, explain
from tremula.corpora import Corpus
from tremula.limits import MAX_APP_K, MAX_SEED, MAX_SIGMA
from tremula.methods import KBEST, PERTURB, Method
from tremula.model import DEFAULT_K, DEFAULT_SIGMA, Model
from tremula.noise import WEIGHT_NOISES
from tremula.parser import NO_NOISE, Parser
from tremula.tagger import TagList
from tremula.treebank import Sentence

_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, MAX_APP_K)


@dataclass(frozen=True)
class Settings:
    """Hashable. `key` stands for the corpus and the model alone."""

    key: Hashable
    noise: str
    sigma: float
    k: int
    seed: int
    corpus: Corpus = field(compare=False)
    sentences: Sequence[Sentence] = field(compare=False, repr=False)
    model: Model = field(compare=False)
    sampled_tags: TagList | None = field(default=None, compare=False)  # of a typed sentence

    @property
    def perturbed(self) -> Method:
        return Method(PERTURB, self.k, self.noise, self.sigma, self.seed)

    @property
    def kbest(self) -> Method:
        return Method(KBEST, self.k)


def sidebar() -> Settings:
    """Draw the sidebar. If the corpus or the model is not there yet, say so and end the run."""
    with st.sidebar:
        corpus = languages.pick()
        choice = models.pick(corpus)
        note = st.empty()

    obtained = None
    if corpus is None:
        st.info("Upload a CoNLL-U file in the sidebar. It needs UPOS tags, but no trees.")
    elif not corpus.present:
        languages.offer_download(corpus)
    else:
        obtained = models.obtain(choice, corpus)

    model = obtained.model if obtained else None
    with st.sidebar:
        noises = choice.kind.noises
        if url.changed("usual noise", noises[0]):
            url.forget("noise")
        noise = url.choice("noise", noises, noises[0])
        sigma = 0.0
        if noise != NO_NOISE:
            _noise(noises)
            sigma = _sigma(choice.kind, model, noise)
        k = url.number("k", 1, MAX_APP_K, min(model.k, MAX_APP_K) if model else DEFAULT_K)
        st.select_slider("K, the number of trees", sorted({*_KS, k}), key="k")
        seed = url.number("seed", 0, MAX_SEED, 0)
        st.number_input("Seed", 0, MAX_SEED, key="seed", help=TERMS["seed"])

    if corpus is None or obtained is None:
        url.publish()
        st.stop()
    note.caption(obtained.note)
    sentences = languages.read(corpus)
    key = (corpus.id, obtained.key)
    return Settings(key, noise, sigma, k, seed, corpus, sentences, obtained.model)


def _noise(noises: Sequence[str]) -> None:
    if len(noises) > len(WEIGHT_NOISES):
        st.selectbox("Noise", noises, key="noise", help=explain("noise", "arc noise"))
    else:
        st.segmented_control(
            "Noise", noises, key="noise", required=True, help=TERMS["noise"], width="stretch"
        )


def _sigma(parser: type[Parser], model: Model | None, noise: str) -> float:
    """Sigma follows the model's own until the visitor moves it, and again on a change of noise."""
    own = float(f"{model.sigma(noise) if model else parser.sigmas.get(noise, DEFAULT_SIGMA):.3g}")
    before = st.session_state.get("own sigma", own)
    if url.changed("noise", noise) or (model and before != own and url.held("sigma") == before):
        url.forget("sigma")
    if model:
        st.session_state["own sigma"] = own
    sigma = url.number("sigma", 0.0, MAX_SIGMA, own)
    top = min(math.ceil(max(2, 2 * own, sigma)), MAX_SIGMA)
    if url.changed("top sigma", top):
        url.put("sigma", sigma)  # A new range makes a new slider, which would start at 0.
    learned = f" (learned: {own:g})" if model and noise in model.sigmas else ""
    st.slider(
        f"Sigma{learned}", 0.0, float(top), step=0.01, format="%g", key="sigma", help=TERMS["sigma"]
    )
    return sigma
