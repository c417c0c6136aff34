"""Tagging: the same idea for sequences of part-of-speech tags."""

from collections.abc import Sequence

import streamlit as st

from pages.parts.runtime import background, compiling, navigation, session
from pages.parts.runtime.text import counted, plain
from pages.parts.sidebar import languages, own_model, taggers
from pages.parts.tagging import panels
from pages.parts.typed import sentences as typed
from pages.parts.typed import text_box
from pages.parts.widgets import controls, kinds, picker
from pages.parts.widgets.kinds import Kind
from tremula.figures.tags import doubtful_sentence
from tremula.lists.methods import DEFAULT_SIGMA, KBEST, ONE_BEST, PERTURB, Method
from tremula.measure.tags import Scores, evaluate, gold_of, scores
from tremula.models import text_input
from tremula.models.corpora import Corpus
from tremula.tagger import Tagger
from tremula.text.treebank import Sentence

_SEARCHED = 30  # The page opens on the most doubtful of this many sentences.


def show() -> None:
    with st.sidebar:
        picked = languages.pick(tagged=False)
        about_tagger = st.container()
        listed = _kinds()
    request = "Upload a CoNLL-U file or plain text in the sidebar. It needs neither tags nor trees."
    if not (corpus := languages.ready(picked, request, tagged=False)):
        return
    sentences = languages.read(corpus).sentences
    with about_tagger:
        source = taggers.usual(corpus) if corpus.upload is None else taggers.pick(corpus)
    if obtained := taggers.obtain(source, corpus):
        about_tagger.caption(obtained.note)
        _page(corpus, sentences, obtained, listed)


def _page(
    corpus: Corpus,
    sentences: Sequence[Sentence],
    obtained: taggers.Obtained,
    listed: Sequence[Kind],
) -> None:
    tagger = obtained.tagger
    text = text_box.text(corpus)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        sentence = None if text else _pick(corpus, sentences, tagger)
        text_box.box()
    if sentence is None:
        words = _typed(text, corpus)
        forms, given, gold = words.forms, words.tags, None
    else:
        forms, given = sentence.forms, ()
        gold = gold_of(tagger, sentence)
    best, *lists = session.kept(
        "tag lists",
        (tagger, forms, given, listed),
        lambda: [tagger.taglist(forms, method, given=given) for method in _methods(listed)],
    )
    tagged = panels.Tagged(forms, gold, best[0], dict(zip(listed, lists, strict=True)))
    panels.sequences(tagged)
    panels.heatmaps(tagged)

    grid = st.grid(2, min_column_width=400)
    with grid:
        card = kinds.sentence_card("scores", bool(gold), corpus.model_labelled, "tags")
    found = {kind: scores([sequences], [gold]) for kind, sequences in tagged.lists.items()}
    panels.scores(card, "sentence-tag-scores", scores([best], [gold]), found)
    title = f"{plain(corpus.label)}, {counted(len(sentences))}"
    card = grid.card(title + ", against model-labelled tags" * corpus.model_labelled)
    with card:
        whole = [_evaluated(corpus, obtained, sentences, m) for m in _methods(listed)]
    if all(whole):
        first, *others = filter(None, whole)
        panels.scores(card, "corpus-tag-scores", first, dict(zip(listed, others, strict=True)))


def _typed(text: str, corpus: Corpus) -> Sentence:
    """A tagger that was trained here needs no model, and then the fixed patterns split the text."""
    if own_model.exists(corpus.language) and (read := typed.read(text, corpus)):
        found = read.sentences
    else:
        typed.hint(text, corpus)
        found = text_input.split_by_patterns(text, corpus.language)
        st.caption("The language has no model, so the text was split at spaces and punctuation.")
    return found[typed.pick(found)]


def _methods(listed: Sequence[Kind]) -> list[Method]:
    return [Method(ONE_BEST), *(kind.method for kind in listed)]


def _evaluated(
    corpus: Corpus, obtained: taggers.Obtained, sentences: Sequence[Sentence], method: Method
) -> Scores | None:
    return background.run(
        f"tags by {method.kind}",
        (corpus.id, obtained.key, method),
        lambda progress: evaluate(obtained.tagger, sentences, method, background.THREADS, progress),
        {ONE_BEST: "1-best tags", PERTURB: "Perturbed lists", KBEST: "K-best lists"}[method.kind],
    )


def _kinds() -> list[Kind]:
    """Noise, sigma, K and seed are those of the other pages."""
    noise = controls.noise()
    about = "The standard deviation of the noise. At 0 every sample is the 1-best sequence."
    sigma = controls.sigma("sigma", noise, DEFAULT_SIGMA, False, about)
    method = Method(PERTURB, controls.k("sequences"), noise, sigma, controls.seed())
    return kinds.pair(method, ("perturbed tags", "K-best tags"))


def _pick(corpus: Corpus, sentences: Sequence[Sentence], tagger: Tagger) -> Sentence:
    number = picker.number(
        corpus,
        len(sentences),
        lambda: compiling.watch(
            lambda: doubtful_sentence([tagger.sample(s.forms) for s in sentences[:_SEARCHED]])
        ),
    )
    picker.show("sentence", range(1, len(sentences) + 1), lambda n: sentences[n - 1].text)
    return sentences[number - 1]


if __name__ == "__main__":
    navigation.run()
