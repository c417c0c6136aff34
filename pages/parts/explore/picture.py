"""What Explore's viewer is sent: first all that the picture needs, and then the rest."""

import hashlib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from pages.parts.explore import fixing, raw_text, stage
from pages.parts.explore.view import View, exact_marginals
from pages.parts.runtime import background, session
from pages.parts.runtime.text import counted
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import viewer
from tremula.base.parallel import Progress, ordered_map
from tremula.lists.klist import KList
from tremula.text.treebank import Sentence
from tremula.viewer import data, files, steps, view
from tremula.viewer.data import Data

_ALL = "all"


class Message(NamedTuple):
    id: str  # A name for the perturbed list.
    basis: str  # A name for all that the lists without noise depend on.
    packed: str


def prepared(
    settings: Settings,
    trees: KList,
    together: Sequence[Sentence],
    tagged: raw_text.Tagged | None,
) -> Message:
    """What `first` sends. `together` are the sentences, this among them, that one file saves.

    Labelling every tree takes longer than sampling it, so that waits until the viewer asks.
    """
    words, labels = trees.words(), bool(stage.asked("labels"))

    def make() -> Message:
        formats = dict(files.FORMATS)
        if len(together) > 1:
            formats[_ALL] = f"Interactive page of {counted(len(together))}"
        tagging = tagged and raw_text.tagging(tagged)
        whole = about | {"axes": steps.axes(trees), "formats": formats, "tagging": tagging}
        cells = words.id, words.forms, words.tags, words.feats, about["gold"]
        basis = _name(settings.key, cells, trees.fixed, settings.k, settings.seed)
        name = _name(basis, settings.perturbed, trees.tags, len(together), tagging)
        message: Data = {"id": name, "basis": basis, "labels": labels, "sentence": whole}
        message["list"] = data.of_list(trees, labels)
        return Message(name, basis, viewer.packed(message))

    about = session.kept(
        "viewer's sentence",
        (words, trees.fixed, _gold_name(settings)),
        lambda: data.of_sentence(words, [], gold_name=_gold_name(settings), fixed=trees.fixed),
        settings.shared,
    )
    key = trees, len(together), labels, tagged and (tagged.sequences, tagged.corrected)
    return session.kept("viewer's first", key, make, settings.shared)


def first(
    settings: Settings,
    sentence: Sentence,
    message: Message,
    word: int,
    tagged: raw_text.Tagged | None,
) -> None:
    """Draw the perturbed list, with `word` chosen if the sentence is new."""
    on_fix, on_tag = partial(fixing.grant, settings, sentence), partial(raw_text.correct, tagged)
    stage.draw([message.packed], len(sentence), word, on_fix, on_tag)


def rest(shown: View, first: Message, together: Sequence[Sentence]) -> None:
    """Send the other lists, and the steps and the file if they were asked for."""
    lists, shared = [one.trees for one in shown.lists], shown.settings.shared
    labels = bool(stage.asked("labels"))

    def others() -> str:
        extras: Data = {"best": shown.best.tolist()}
        if (marginals := exact_marginals(shown)) is not None:
            extras["exact"] = data.of_marginals("Exact", marginals.round(4))
        drawn = [data.of_list(trees, labels) for trees in lists[1:]]
        message = {"basis": first.basis, "labels": labels, "extras": extras, "lists": drawn}
        return viewer.packed(message)

    def through() -> str:
        return viewer.packed({"steps": steps.of_lists(lists), "stepsOf": first.id})

    packed, news = [session.kept("viewer's rest", (first.basis, labels), others, shared)], {}
    if str(stage.asked("steps")).startswith(first.id):
        packed.append(session.kept("viewer's steps", first.id, through, shared))
    if (wish := stage.asked("save")) and wish["token"].startswith(first.id):
        work = partial(_file, shown, wish, together)
        if file := background.run("viewer's file", wish["token"], work, "Making the file", kept=1):
            news = {"file": {"token": wish["token"], **file._asdict()}}
    viewer.show("rest", "rest", news, packed)


def _file(shown: View, wish: Data, together: Sequence[Sentence], progress: Progress) -> files.File:
    settings = shown.settings
    if wish["format"] != _ALL:
        lists = [one.trees for one in shown.lists]
        return files.saved(wish["format"], lists, wish, _gold_name(settings))

    def one(sentence: Sentence) -> view.Shown:
        is_shown = (sentence.id, sentence.forms) == (shown.sentence.id, shown.sentence.forms)
        fixed = shown.fixed if is_shown else None
        trees = settings.model.klist(sentence, settings.perturbed, fixed=fixed)
        return view.shown(trees, _gold_name(settings))

    made = ordered_map(one, together, background.THREADS, progress)
    return files.File("lesson.html", view.View(list(made)).html())


def _name(*parts: object) -> str:
    """It is the same on every server, so the recorded first screen has the page's own names."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _gold_name(settings: Settings) -> str:
    return "gold (model-labelled)" if settings.corpus.model_labelled else "gold"
