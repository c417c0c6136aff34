"""What the Constituency page looks at: its sidebar, the chosen sentence and that one's lists."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import streamlit as st

from pages.parts.runtime import background, session, url
from pages.parts.runtime.text import plain
from pages.parts.widgets import controls, kinds, picker, skipped, uploads
from pages.parts.widgets.kinds import Kind
from tremula import const
from tremula.base.folders import DATA
from tremula.base.limits import MAX_UPLOAD_BYTES
from tremula.base.parallel import Progress
from tremula.figures.text import shorten
from tremula.lists.methods import PERTURB, Method
from tremula.models.corpora import Corpus
from tremula.models.phrase_input import read_typed, read_upload
from tremula.text import scripts

_SOURCES = {"demo": "Demo", "typed": "Typed", "upload": "Upload"}
_MODELS = {"english": "English", "upload": "Your own"}
_EXAMPLE = "I watched the heron from the old pier."
_AMBIGUOUS = 3  # the demo sentence that the page opens on
_QUICK = 8000  # Beyond this many words times K, sampling runs in the background.


class View(NamedTuple):
    model: const.Model
    sentence: const.Tree
    model_labelled: bool
    best: const.Tree
    lists: dict[Kind, const.TreeList]  # the perturbed one first
    corpus: tuple[const.Tree, ...] = ()  # all the sentences

    @property
    def perturbed(self) -> const.TreeList:
        return next(iter(self.lists.values()))

    @property
    def colour(self) -> str:
        return next(iter(self.lists)).colour

    @property
    def gold(self) -> const.Tree | None:
        return self.sentence if self.sentence.spans else None


def view() -> View | None:
    """Draw the sidebar and the sentence picker. None until there is something to show."""
    with st.sidebar:
        source = controls.buttons("phrases", "Sentences", _SOURCES, width="stretch")
        read = _reader(source)
        load = _loader()
    model = load()
    with st.sidebar:
        noise, sigma = _noise(model)
        k, seed = controls.k(), controls.seed()
    if read is None:
        st.info("Upload English text, Penn-style trees or lines of word/TAG in the sidebar.")
        return None
    sentences = read()
    sentence = _pick(sentences, source)
    if model is const.shipped_model() and (other := scripts.mismatch(sentence.text, "English")):
        controls.script_hint("English", other, can_switch=False)
    if unknown := model.unknown_tags(sentence):
        tags = plain(shorten(" ".join(unknown), 200))
        st.warning(f"The model does not know these tags, and guessed from the words: {tags}")

    method = Method(PERTURB, k, noise, sigma, seed)
    perturbed, kbest = kinds.pair(method)
    # The noise has no bearing on these two, so they are made once, when first asked for.
    noiseless = session.kept(
        "noiseless phrases",
        (model, sentence, k),
        lambda: cache(lambda: (model.parse(sentence), model.kbest(sentence, k))),
    )

    def make(progress: Progress | None = None) -> View:
        sampled = model.sample(sentence, k, noise=noise, sigma=sigma, seed=seed, progress=progress)
        sampled.mom()  # Compiles CKY here, where the page shows progress.
        best, ranked = noiseless()
        return View(model, sentence, source == "demo", best, {perturbed: sampled, kbest: ranked})

    key = (model, sentence, source, method)
    made = (
        session.kept("phrases", key, make)
        if len(sentence) * k <= _QUICK
        else background.run("phrases", key, make, f"Sampling {k:,} trees")
    )
    return made._replace(corpus=tuple(sentences)) if made else None


def _reader(source: str) -> Callable[[], list[const.Tree]] | None:
    """The source's widget. Reading is left to the caller, so that errors show on the page."""
    if source == "demo":
        return partial(const.read, DATA / "demo" / "en.mrg")
    if source == "typed":
        text = url.text("tagged", _EXAMPLE)
        st.text_area(
            "English, word/TAG, or bracketed trees", **url.widget("tagged"), max_chars=2000
        )
        return partial(read_typed, text, "The typed text")
    about = "English text, Penn-style bracketed trees, or lines of word/TAG."
    if not (file := uploads.uploader("file of phrases", "File to parse", about)):
        return None
    if session.changed("file of phrases", file.id):
        url.forget("tree")
    return partial(_read_upload, file)


def _read_upload(file: Corpus) -> list[const.Tree]:
    read = partial(read_upload, file.opened(), MAX_UPLOAD_BYTES)
    trees, errors = session.kept("file of phrases", file.id, read)
    skipped.show("skipped", errors)
    return trees


def _loader() -> Callable[[], const.Model]:
    """As `_reader`, for the model."""
    if controls.buttons("phrase_model", "Model", _MODELS, width="stretch") == "upload" and (
        file := uploads.uploader("phrase model", "Model file", "From `tremula const train`.")
    ):
        load = partial(const.load, file.opened(), MAX_UPLOAD_BYTES)
        return partial(session.kept, "phrase model", file.id, load)
    st.caption(
        "Showing Henderson’s left-corner parser, trained on GUM (general English). "
        "It reads words with Penn Treebank tags."
    )
    return const.shipped_model


def _noise(model: const.Model) -> tuple[str, float]:
    """Noise, K and seed are those of the other pages. Sigma is not: these weights are smaller."""
    noise = controls.noise()
    about = (
        "The standard deviation of the noise on the network’s output layer. "
        "At 0 every sample is the same tree."
    )
    sigma = controls.sigma("phrase_sigma", noise, model.sigma(noise), noise in model.sigmas, about)
    return noise, sigma


def _pick(sentences: list[const.Tree], source: str) -> const.Tree:
    if session.changed("phrases", source):
        url.forget("tree")
    number = url.number("tree", 1, len(sentences), _AMBIGUOUS if source == "demo" else 1)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        picker.show("tree", range(1, len(sentences) + 1), lambda n: sentences[n - 1].text)
    return sentences[number - 1]
