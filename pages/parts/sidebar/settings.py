"""The sidebar, whose settings are the same on every page and are all in the URL."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from pages.parts.runtime import navigation, session, url
from pages.parts.sidebar import given, languages, models, saved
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

    key: tuple[str, Hashable]
    noise: str
    sigma: float
    k: int
    seed: int
    corpus: Corpus = field(compare=False)
    sentences: Sequence[Sentence] = field(compare=False, repr=False)
    model: Model = field(compare=False)
    items: Sequence[Sentence | Invalid] = field(compare=False, repr=False)  # with the skipped ones
    choice: models.Choice = field(compare=False, repr=False)
    sampled_tags: TagList | None = field(default=None, compare=False)  # of a typed sentence
    adopted: Mapping[str, float] = field(default_factory=dict, compare=False)  # by `adopt_sigma`
    # For `session.kept` and `background.run`. It is None if the corpus or the model is an upload.
    shared: Hashable = field(default=None, compare=False, repr=False)

    def own_sigma(self, noise: str) -> float:
        """The sigma that the visitor learned for this model and noise, or else the model's."""
        return self.adopted.get(noise, self.model.sigma(noise))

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
    adopted = _adopted(obtained.key if obtained else None)
    is_saved = choice.source == saved.NAME
    # A saved model, or a fit, starts on the settings that it was saved with.
    upload = choice.upload if is_saved else choice.upload and given.parts(choice.upload).fit
    file = upload.id if upload else None
    if session.changed("saved model in use", file) and file:
        url.forget("noise", "sigma", "k")
    with st.sidebar:
        noises = given.noises(choice.kind)
        if session.changed("usual noise", noises[0]):
            url.forget("noise")
        noise, sigma, k = NO_NOISE, 0.0, DEFAULT_K
        if model and noises[0] != NO_NOISE:
            noise = controls.noise(noises, model.noise)
            own = adopted.get(noise, model.sigma(noise))
            learned = noise in adopted or noise in model.sigmas
            sigma = controls.sigma("sigma", noise, own, learned, TERMS["sigma"])
        if model or not is_saved:  # A link's K waits for the upload, as its noise and sigma do.
            k = controls.k(default=model.k if model else DEFAULT_K)
        seed = controls.seed()

    if corpus is None or obtained is None:
        raise navigation.NotReady
    note.caption(obtained.note)
    model = obtained.model
    shared = model if corpus.upload is None and choice.upload is None else None
    items, sentences, _ = languages.read(corpus, obtained.key, model.check)
    key = (corpus.id, obtained.key)
    return Settings(
        key,
        noise,
        sigma,
        k,
        seed,
        corpus,
        sentences,
        model,
        items,
        choice,
        adopted=dict(adopted),
        shared=shared,
    )


def adopt_sigma(settings: Settings, sigma: float) -> None:
    """Make this the model's own sigma for the sidebar's noise, in this browser tab."""
    _, model_key = settings.key
    _adopted(model_key)[settings.noise] = sigma
    url.put("sigma", sigma)


def _adopted(model_key: Hashable) -> dict[str, float]:
    return st.session_state.setdefault("adopted sigmas", {}).setdefault(model_key, {})
