"""Learning sigma while the visitor waits, and taking the result into use."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd
import streamlit as st

from pages.parts.measuring import lists, saving
from pages.parts.runtime import background
from pages.parts.runtime.text import plain
from pages.parts.sidebar.settings import Settings, adopt_sigma
from pages.parts.widgets import charts, controls
from tremula.base.parallel import Progress
from tremula.figures import sweeps as plots
from tremula.measure.sigma import Learned, learn_sigma
from tremula.models import fits
from tremula.models.model import Model
from tremula.text.treebank import Sentence

_SENTENCES = 200
_PASSES = 7  # For the progress bar: about how many sigmas a search tries on the sentences.
_OBJECTIVES = {"mom": "The MOM tree", "oracle": "The oracle tree"}
_METHODS = {"search": "Search", "gradient": "Gradient"}


def show(settings: Settings) -> None:
    with st.container(horizontal=True, gap="medium"):
        objective = controls.buttons(
            "objective",
            "Fewest wrong heads in",
            _OBJECTIVES,
            help="**The MOM tree** is the one a list agrees on most: aim at it for one good parse "
            "(the paper’s Eq. 10).\n\n**The oracle tree** is the list’s best: aim at it if a "
            "person or a reranker will choose from the list.",
        )
        # Only a parser that scores its own noise has a gradient.
        graded = settings.model.parser.has_gradient
        method = controls.buttons(
            "method",
            "Method",
            _METHODS if graded else {"search": _METHODS["search"]},
            help="**Search** tries sigmas on the same random draws, so that their losses differ by "
            "sigma alone.\n\n**Gradient** descends the paper’s Eq. 12 on small batches, and is far "
            "noisier. It needs the shift-reduce parser.",
        )
    corpus = settings.corpus
    elsewhere = settings.model.parser.parses_new_sentences
    held_out = corpus.has("dev") and corpus.shown_split != "dev" and elsewhere
    if not held_out and all(sentence.heads is None for sentence in settings.sentences):
        st.info(
            "Learning sigma means counting wrong heads, and these sentences have no gold trees."
        )
        return
    aim = f"Finds the sigma of {settings.noise} noise for lists of {settings.k:,} trees."
    if held_out:
        st.markdown(
            f"{aim} It learns on up to {_SENTENCES} sentences of the **development set** of "
            f"{plain(corpus.label)}, which the other pages do not show."
        )
    else:
        lacking = plain(corpus.label) if elsewhere else "Your file of scores"
        st.markdown(
            f"{aim} {lacking} has no separate development set, so it learns on up to "
            f"{_SENTENCES} of **the sentences that the other pages show**. Their scores at the "
            "learned sigma will be a little too good."
        )

    def learn(progress: Progress) -> Learned:
        dev = _with_gold(corpus.read("dev") if held_out else settings.sentences)
        size = min(len(dev), _SENTENCES)
        return learn_sigma(
            replace(settings.model, noise=settings.noise),  # Only its own noise is calibrated.
            dev,
            noise=settings.noise,
            k=settings.k,
            objective=objective,
            method=method,
            max_sentences=_SENTENCES,
            seed=settings.seed,
            threads=background.THREADS,
            progress=lambda done, _: progress(done, max(_PASSES * size, done + size)),
        )

    key = (settings.key, settings.noise, settings.k, settings.seed, objective, method)
    if learned := background.run(
        "sigma", key, learn, "Learning sigma, by a rough count", button="Learn sigma"
    ):
        _outcome(settings, learned)
        _path(settings, learned, method)


def _with_gold(sentences: Sequence[Sentence]) -> list[Sentence]:
    return [sentence for sentence in sentences if sentence.heads is not None]


def _outcome(settings: Settings, learned: Learned) -> None:
    adopted = settings.sigma == settings.own_sigma(settings.noise) == learned.sigma
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="learned"):
        st.metric("Learned sigma", f"{learned.sigma:g}", width="content")
        st.metric("Wrong heads at that sigma", f"{learned.loss:.1f}%", width="content")
        st.button(
            "In use on every page" if adopted else "Use this sigma",
            icon=":material/check:" if adopted else None,
            type="primary",
            disabled=adopted,
            on_click=adopt_sigma,
            args=(settings, learned.sigma),
        )
        if settings.model.parser.parses_new_sentences:
            st.download_button(
                "Download the model",
                lambda: saving.model_file(_as_in_use(settings, learned.sigma)),
                "model.npz",
                help="With this noise, sigma and K stored in it, for `tremula parse -m model.npz` "
                "or for “A model that you saved” in the sidebar.",
                on_click="ignore",
                icon=":material/download:",
            )
        else:
            st.download_button(
                "Download the fit",
                lambda: fits.stored(replace(learned.model, k=learned.k)),
                "fit.json",
                help="This noise, sigma and K, with a calibration, for the same parser’s scores of "
                "other sentences. Upload it under those scores, or give it to `--fit`.",
                on_click="ignore",
                icon=":material/download:",
            )


def _as_in_use(settings: Settings, sigma: float) -> Model:
    """The model that, given no options, does what the pages do at this sigma.

    The learned model will not do: its confidence has been fitted again, and theirs has not.
    """
    model, noise = settings.model, settings.noise
    sigmas = {**model.sigmas, **settings.adopted, noise: sigma}
    stale = model.stale_calibration or (noise, sigma) != (model.checked_noise(None), model.sigma())
    return replace(model, noise=noise, sigmas=sigmas, k=settings.k, stale_calibration=stale)


def _path(settings: Settings, learned: Learned, method: str) -> None:
    path = pd.DataFrame(learned.path)
    path.insert(0, "step", path.index + 1)
    (look,) = lists.looks({"": settings.perturbed}).values()
    searched = method == "search"
    with st.grid(2, min_column_width=420):
        charts.card(
            "The path",
            "Sigma is doubled and halved until the loss is clearly worse, then tried near the best."
            if searched
            else "Each step follows the gradient on a batch. The result averages the second half.",
            plots.sigma_by_step(path, learned.sigma, look),
            path,
            "sigma-path",
        )
        charts.card(
            "The loss at each sigma",
            "The result is the bottom of a parabola through the best points, which evens out luck."
            if searched
            else "Each point is another small batch, so it varies more by batch than by sigma.",
            plots.loss_by_sigma(path, learned.sigma, look, joined=searched),
            path,
            "sigma-loss",
        )
