"""The viewer on its own, in a notebook or as one HTML file."""

import json
import os
import secrets
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import islice
from typing import NamedTuple

from tremula.base.errors import InputError
from tremula.base.files import FilePath, atomic_write
from tremula.base.limits import MAX_SHOWN
from tremula.base.notes import note
from tremula.figures.arcs import marginal_diagram
from tremula.figures.showcase import ambiguous_word
from tremula.figures.svg import to_svg
from tremula.figures.text import escape_xml, shorten
from tremula.lists.klist import KList
from tremula.lists.methods import KBEST, ONE_BEST, Method
from tremula.models.model import Model
from tremula.text.treebank import fault_of, is_partial
from tremula.viewer import assets, data, steps
from tremula.viewer.data import Data

_PAGE = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title} · Tremula</title>
<style>
  :root {{ color-scheme: light dark; }}
  body {{ max-width: 78rem; margin: 0 auto; padding: 1rem; background: light-dark(#fff, #111615); }}
</style>
<main>{viewer}</main>
</html>
"""


class Shown(NamedTuple):
    trees: KList
    data: Data


class View:
    """What `show` gives. A notebook displays it, and `save` writes a file that works offline."""

    def __init__(self, sentences: Sequence[Shown]) -> None:
        self._sentences, self._first = [one.data for one in sentences], sentences[0].trees

    def __repr__(self) -> str:
        return f"<View of {len(self._sentences)} sentence{'s' * (len(self._sentences) > 1)}>"

    def html(self) -> str:
        """The whole page."""
        title = escape_xml(shorten(self._sentences[0]["text"], 60))
        return _PAGE.format(title=title, viewer=self._element("viewer", is_page=True))

    def save(self, path: FilePath) -> None:
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f'Give a path to save to, such as "lesson.html", not {path!r:.40}')
        with atomic_write(path) as stream:
            stream.write(self.html().encode())

    def _repr_html_(self) -> str:
        return self._element(f"tremula-{secrets.token_hex(6)}", is_page=False)

    def _element(self, name: str, is_page: bool) -> str:
        """The still picture inside is what shows where scripts do not run."""
        trees, sentence = self._first, self._first.words()
        still = marginal_diagram(
            sentence.forms, sentence.tags, trees.marginals, trees.mom(), fixed=trees.fixed.heads
        )
        content = {"sentences": self._sentences, "isPage": is_page, "version": version("tremula")}
        content["css"] = assets.text("viewer.css")
        # With every "<" and all but ASCII escaped, no word can end the script or begin a tag.
        literal = json.dumps(content, separators=(",", ":")).replace("<", r"\u003c")
        return (
            f'<div class="{name}" style="overflow-x: auto">{to_svg(still)}</div>\n'
            f"<script>(() => {{\n{assets.script()}\n{assets.text('alone.js')}\n"
            f'start("{name}", {literal});\n}})();</script>'
        )


def show(trees: KList | Iterable[KList]) -> View:
    """An interactive view of a list of trees, or of one list for each of several sentences."""
    lists = list(islice(trees, MAX_SHOWN + 1)) if isinstance(trees, Iterable) else [trees]
    for item in lists:
        if not isinstance(item, KList):
            raise InputError(f"Show a KList, as `model.sample` gives, not {type(item).__name__}")
    check_count(len(lists))
    return View(list(map(shown, lists)))


def check_count(sentences: int) -> None:
    if not sentences:
        raise InputError("There is no sentence to show")
    if sentences > MAX_SHOWN:
        raise InputError(f"There are more sentences than the {MAX_SHOWN} that one file can show")


def shown(trees: KList, gold_name: str = "gold") -> Shown:
    """A list, with the K-best list and the steps if it still knows its model."""
    sentence, model, method, fixed = trees.words(), trees.maker, trees.method, trees.fixed
    if is_partial(sentence):
        note("Sentences in which some words have no head are shown without a gold tree.")
    elif fault := fault_of(sentence):
        note(f"{fault}. The sentence is shown without a gold tree.")
    lists, best, about = [trees], None, ""
    if isinstance(model, Model) and method:
        best, about = model.parse(sentence, fixed=fixed), _describe(model)
        if model.parser.has_kbest and method.kind not in (KBEST, ONE_BEST):
            lists.append(model.klist(sentence, Method(KBEST, len(trees)), fixed=fixed))
    if count := len(fixed.deprels) + len(fixed.tags):
        about = ". ".join(filter(None, [about, f"Fixed relations and tags: {count}"]))
    moves = steps.of_lists(lists)
    found = data.of_sentence(sentence, list(map(data.of_list, lists)), best, gold_name, fixed)
    found |= {"axes": list(moves), "word": ambiguous_word(sentence, trees)}
    return Shown(trees, found | {"steps": moves, "model": about})


def _describe(model: Model) -> str:
    training = model.training
    if not training.sentences:
        return f"Another parser’s {training.parser}"
    seen = "the tags of " * training.delex + f"{training.sentences:,} sentences"
    if count := len(training.languages):
        seen += f" of {training.languages[0] if count == 1 else f'{count} languages'}"
    return f"The {training.parser} parser, trained on {seen}"
