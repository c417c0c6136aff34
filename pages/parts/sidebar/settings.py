"""The sidebar, whose settings are the same on every page and are all in the URL."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from pages.parts.runtime import navigation, session, url
from pages.parts.sidebar import given, languages, models
from pages.parts.widgets import controls
from pages.parts.widgets.glossary import TERMS
from tremula.lists.methods import DEFAULT_K, KBEST, PERTURB, Method
from tremula.models.corpora import Corpus
from tremula.models.model import Model
from tremula.parsers.parser import NO_NOISE
from tremula.tagger import TagList
from tremula.text.treebank import Invalid, Sentence


@dataclass(frozen=True)
class Settings:
    """What the sidebar holds. It is hashable, with `key` standing for corpus and model."""

    key: Hashable
    noise: str
    sigma: float
    k: int
    seed: int
    corpus: Corpus = field(compare=False)
    sentences: Sequence[Sentence] = field(compare=False, repr=False)
    model: Model = field(compare=False)
    items: Sequence[Sentence | Invalid] = field(compare=False, repr=False)  # with the skipped ones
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
        picked = languages.pick()
        choice = models.pick(picked.language)
        note = st.empty()

    corpus = languages.ready(picked, "Upload a CoNLL-U file or plain text in the sidebar.")
    obtained = models.obtain(choice, corpus) if corpus else None

    model = obtained.model if obtained else None
    with st.sidebar:
        noises = given.noises(choice.kind)
        if session.changed("usual noise", noises[0]):
            url.forget("noise")
        noise, sigma = NO_NOISE, 0.0
        if model and noises[0] != NO_NOISE:
            noise = controls.noise(noises)
            learned = noise in model.sigmas
            sigma = controls.sigma("sigma", noise, model.sigma(noise), learned, TERMS["sigma"])
        k = controls.k(default=model.k if model else DEFAULT_K)
        seed = controls.seed()

    if corpus is None or obtained is None:
        raise navigation.NotReady
    note.caption(obtained.note)
    items, sentences, _ = languages.read(corpus, obtained.key, obtained.model.check)
    key = (corpus.id, obtained.key)
    return Settings(key, noise, sigma, k, seed, corpus, sentences, obtained.model, items)
