"""Tagging: the same idea for sequences of part-of-speech tags."""

from collections.abc import Sequence

import streamlit as st

from pages.parts import background, compiling, languages, navigation, taggers, typed, url
from pages.parts import tagging_panels as panels
from pages.parts.explore.view import Kind
from pages.parts.glossary import TERMS
from pages.parts.text import plain
from tremula import typed as typing
from tremula.corpora import Corpus
from tremula.figures.palette import COLOURS
from tremula.figures.tags import doubtful_sentence
from tremula.figures.text import isolate, shorten
from tremula.limits import MAX_APP_K, MAX_SEED, MAX_SIGMA
from tremula.methods import KBEST, ONE_BEST, PERTURB, Method
from tremula.model import DEFAULT_K, DEFAULT_SIGMA
from tremula.noise import MULTIPLICATIVE, WEIGHT_NOISES
from tremula.tagger import Tagger
from tremula.tagger.evaluation import Scores, evaluate, scores
from tremula.treebank import Sentence

_KS = (1, 2, 5, 10, 20, 50, 100, 200, 500, MAX_APP_K)
_LISTED = 3000  # sentences in the box at once
_SEARCHED = 30  # sentences, for one to open with


def show() -> None:
    with st.sidebar:
        corpus = languages.pick(tagged=False)
        if corpus:
            find = taggers.teacher_of if corpus.upload is None else taggers.pick
            teacher = find(corpus, languages.available())
        note = st.empty()
        kinds = _kinds()
    if corpus is None:
        st.info("Upload a CoNLL-U file in the sidebar. It needs neither tags nor trees.")
    elif not corpus.present:
        languages.offer_download(corpus)
    elif obtained := taggers.obtain(teacher, corpus):
        note.caption(obtained.note)
        _page(corpus, teacher, obtained.tagger, kinds)


def _page(corpus: Corpus, teacher: Corpus, tagger: Tagger, kinds: Sequence[Kind]) -> None:
    sentences = languages.read(corpus)
    text = typed.text(corpus)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        sentence = None if text else _pick(corpus, sentences, tagger)
        typed.box()
    if sentence is None:
        words = typing.read(text, teacher.language)
        forms, given, gold = words.forms, words.given, None
    else:
        forms, given = sentence.forms, ()
        gold = None if "_" in sentence.tags else sentence.tags
    best, *lists = compiling.watch(
        lambda: [tagger.taglist(forms, method, given=given) for method in _methods(kinds)]
    )
    tagged = panels.Tagged(forms, gold, best[0], dict(zip(kinds, lists, strict=True)))
    panels.sequences(tagged)
    panels.heatmaps(tagged)

    against = ", against model-labelled tags" if corpus.model_labelled else ""
    grid = st.grid(2, min_column_width=400)
    with grid.card(f"This sentence{against if gold else ', which has no gold tags'}"):
        found = {kind: scores([listed], [gold]) for kind, listed in tagged.lists.items()}
        panels.scores(scores([best], [gold]), found, "sentence-tag-scores")
    with grid.card(f"All {len(sentences):,} sentences of {plain(corpus.label)}{against}"):
        whole = [_evaluated(corpus, teacher, tagger, sentences, m) for m in _methods(kinds)]
        if all(whole):
            first, *others = filter(None, whole)
            panels.scores(first, dict(zip(kinds, others, strict=True)), "corpus-tag-scores")


def _methods(kinds: Sequence[Kind]) -> list[Method]:
    return [Method(ONE_BEST), *(kind.method for kind in kinds)]


def _evaluated(
    corpus: Corpus, teacher: Corpus, tagger: Tagger, sentences: Sequence[Sentence], method: Method
) -> Scores | None:
    return background.run(
        f"tags by {method.kind}",
        (corpus.id, teacher.id, method),
        lambda progress: evaluate(tagger, sentences, method, background.THREADS, progress),
        {ONE_BEST: "1-best tags", PERTURB: "Perturbed lists", KBEST: "K-best lists"}[method.kind],
    )


def _kinds() -> list[Kind]:
    """Noise, sigma, K and seed are those of the other pages."""
    noise = url.choice("noise", WEIGHT_NOISES, MULTIPLICATIVE)
    st.segmented_control(
        "Noise", WEIGHT_NOISES, key="noise", required=True, help=TERMS["noise"], width="stretch"
    )
    sigma = url.number("sigma", 0.0, MAX_SIGMA, DEFAULT_SIGMA)
    explained = "The standard deviation of the noise. At 0 every sample is the 1-best sequence."
    st.slider("Sigma", 0.0, max(2.0, sigma), step=0.01, format="%g", key="sigma", help=explained)
    k = url.number("k", 1, MAX_APP_K, DEFAULT_K)
    st.select_slider("K, the number of sequences", sorted({*_KS, k}), key="k")
    seed = url.number("seed", 0, MAX_SEED, 0)
    st.number_input("Seed", 0, MAX_SEED, key="seed", help=TERMS["seed"])
    return [
        Kind("Perturbed", Method(PERTURB, k, noise, sigma, seed), COLOURS[noise], "perturbed tags"),
        Kind("K-best", Method(KBEST, k), COLOURS["K-best"], "K-best tags"),
    ]


def _pick(corpus: Corpus, sentences: Sequence[Sentence], tagger: Tagger) -> Sentence:
    if url.changed("explored corpus", corpus.id):
        url.forget("sentence", "word")
    default = url.held("sentence") or compiling.watch(
        lambda: 1 + doubtful_sentence([tagger.sample(s.forms) for s in sentences[:_SEARCHED]])
    )
    number = url.number("sentence", 1, len(sentences), min(default, len(sentences)))
    for label, icon, by in (("Previous", "chevron_left", -1), ("Next", "chevron_right", 1)):
        st.button(
            f"{label} sentence",
            icon=f":material/{icon}:",
            key=icon,
            on_click=url.put,
            args=("sentence", (number - 1 + by) % len(sentences) + 1),
        )
    first = (number - 1) // _LISTED * _LISTED
    st.selectbox(
        "Sentence",
        range(1, len(sentences) + 1)[first : first + _LISTED],
        format_func=lambda n: f"{n} · {isolate(shorten(sentences[n - 1].text, 300))}",
        key="sentence",
        icon=":material/search:",
        filter_mode="contains",
        label_visibility="collapsed",
    )
    return sentences[number - 1]


if __name__ == "__main__":
    navigation.run()
