"""What the Constituency page looks at: its sidebar, the chosen sentence and that one's lists."""

import io
from collections.abc import Callable
from functools import partial
from typing import IO, NamedTuple, TypeVar

import streamlit as st

from pages.parts import background, compiling, url
from pages.parts.glossary import TERMS
from pages.parts.text import plain
from tremula import const
from tremula.const.typed import read_typed
from tremula.figures.palette import COLOURS
from tremula.figures.text import shorten
from tremula.limits import MAX_APP_K, MAX_SEED, MAX_SIGMA, MAX_UPLOAD_BYTES
from tremula.model import DEFAULT_K
from tremula.noise import MULTIPLICATIVE, WEIGHT_NOISES
from tremula.parallel import Progress
from tremula.shipped import DATA

Content = TypeVar("Content")

_SOURCES = ("demo", "typed", "upload")
_EXAMPLE = "I watched the heron from the old pier."
_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, MAX_APP_K)
_AMBIGUOUS = 3  # the demo sentence that the page opens on
_LISTED = 3000  # sentences in the box at once
_QUICK = 8000  # words times K that the page simply waits for


class View(NamedTuple):
    model: const.Model
    sentence: const.Tree
    model_labelled: bool
    colour: str
    best: const.Tree
    perturbed: const.TreeList
    kbest: const.TreeList

    @property
    def gold(self) -> const.Tree | None:
        return self.sentence if self.sentence.spans else None


def view() -> View | None:
    """Draw the sidebar and the sentence picker. None until there is something to show."""
    with st.sidebar:
        source = url.choice("phrases", _SOURCES, "demo")
        st.segmented_control("Sentences", _SOURCES, key="phrases", required=True, width="stretch")
        own_sentences = st.container()
        controls = st.container()
        with st.expander("Use your own model"):
            own_model = _upload("const model", "A file from `tremula const train`")
    model = _opened("const model", const.load) if own_model else const.shipped_model()
    with controls:
        noise, sigma, k, seed = _noise(model)
        if not own_model:
            st.caption(
                "Henderson’s left-corner parser, trained on GUM (general English). "
                "It reads words with Penn Treebank tags."
            )
    with own_sentences:
        read = _reader(source)
    if read is None:
        st.info("Upload Penn-style bracketed trees, or lines of word/TAG, in the sidebar.")
        return None
    sentence = _pick(read(), source)
    if unknown := model.unknown_tags(sentence):
        tags = plain(shorten(" ".join(unknown), 200))
        st.warning(f"The model does not know these tags, and guessed from the words: {tags}")

    last: View | None = st.session_state.get("const view")
    same = last and (last.model, last.sentence, len(last.perturbed)) == (model, sentence, k)

    def make(progress: Progress | None = None) -> View:
        sampled = model.sample(sentence, k, noise=noise, sigma=sigma, seed=seed, progress=progress)
        if last and same:  # The noise has no bearing on these two.
            best, kbest = last.best, last.kbest
        else:
            best, kbest = model.parse(sentence), model.kbest(sentence, k)
        sampled.mom()  # Compiles CKY here, where the page shows progress.
        return View(model, sentence, source == "demo", COLOURS[noise], best, sampled, kbest)

    key = (model, sentence, source, noise, sigma, k, seed)
    if key == st.session_state.get("const view of"):
        return last
    if len(sentence) * k <= _QUICK:
        made: View | None = compiling.watch(make)
    else:
        made = background.run("phrases", key, make, f"Sampling {k:,} trees")
    if made:
        st.session_state.update({"const view": made, "const view of": key})
    return made


def _noise(model: const.Model) -> tuple[str, float, int, int]:
    """Noise, K and seed are those of the other pages. Sigma is not: these weights are smaller."""
    noise = url.choice("noise", WEIGHT_NOISES, MULTIPLICATIVE)
    st.segmented_control(
        "Noise", WEIGHT_NOISES, key="noise", required=True, help=TERMS["noise"], width="stretch"
    )
    own = model.sigma(noise)
    if url.changed("phrase noise", (noise, own)):
        url.forget("phrase_sigma")
    sigma = url.number("phrase_sigma", 0.0, MAX_SIGMA, own)
    top = max(2.0 if noise == MULTIPLICATIVE else 0.3, sigma)
    learned = f" (learned: {own:g})" if noise in model.sigmas else ""
    explained = (
        "The standard deviation of the noise on the network’s output layer. "
        "At 0 every sample is the same tree."
    )
    st.slider(
        f"Sigma{learned}", 0.0, top, step=0.01, format="%g", key="phrase_sigma", help=explained
    )
    k = url.number("k", 1, MAX_APP_K, DEFAULT_K)
    st.select_slider("K, the number of trees", sorted({*_KS, k}), key="k")
    seed = url.number("seed", 0, MAX_SEED, 0)
    st.number_input("Seed", 0, MAX_SEED, key="seed", help=TERMS["seed"])
    return noise, sigma, k, seed


def _reader(source: str) -> Callable[[], list[const.Tree]] | None:
    """The source's widget. Reading is left to the caller, so that errors show on the page."""
    if source == "demo":
        return partial(const.read, DATA / "demo" / "en.mrg")
    if source == "typed":
        text = url.text("tagged", _EXAMPLE)
        st.text_area("English, word/TAG, or bracketed trees", key="tagged", max_chars=2000)
        return partial(read_typed, text, "The typed text")
    if _upload("const sentences", "Bracketed trees, or lines of word/TAG"):
        return partial(_opened, "const sentences", partial(const.read, max_bytes=MAX_UPLOAD_BYTES))
    return None


def _upload(name: str, label: str) -> bool:
    """A box for a file, and whether there is one. It stays in the visitor's session."""

    def keep() -> None:
        st.session_state[name] = st.session_state[f"{name} box"]
        st.session_state.pop(f"{name} content", None)
        if name == "const sentences":
            url.forget("tree")

    shown = st.file_uploader(
        label, key=f"{name} box", on_change=keep, help="No other visitor can see it."
    )
    file = st.session_state.get(name)
    if file and not shown:
        st.caption(f"In use: {plain(file.name)}")
        st.button("Remove", key=f"{name} remove", on_click=keep, type="tertiary")
    return bool(file)


def _opened(name: str, read: Callable[[IO[bytes]], Content]) -> Content:
    if f"{name} content" not in st.session_state:
        file = st.session_state[name]
        with st.spinner("Reading the file"):
            st.session_state[f"{name} content"] = read(_file(file.name, file.getvalue()))
    return st.session_state[f"{name} content"]


def _file(name: str, content: bytes) -> IO[bytes]:
    file = io.BytesIO(content)
    file.name = name
    return file


def _pick(sentences: list[const.Tree], source: str) -> const.Tree:
    if url.changed("phrases", source):
        url.forget("tree")
    number = url.number("tree", 1, len(sentences), _AMBIGUOUS if source == "demo" else 1)
    first = (number - 1) // _LISTED * _LISTED
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for label, icon, by in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
            st.button(
                f"{label} sentence",
                icon=f":material/{icon}:",
                key=icon,
                on_click=url.put,
                args=("tree", (number - 1 + by) % len(sentences) + 1),
            )
        st.selectbox(
            "Sentence",
            range(1, len(sentences) + 1)[first : first + _LISTED],
            format_func=lambda n: f"{n} · {shorten(sentences[n - 1].text, 300)}",
            key="tree",
            icon=":material/search:",
            filter_mode="contains",
            label_visibility="collapsed",
        )
    return sentences[number - 1]
