"""What the viewer shows at some moment, as a file to take away."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tremula.figures.arcs import Diagram, marginal_diagram, tree_diagram
from tremula.figures.csv import safe_csv
from tremula.figures.svg import to_svg
from tremula.figures.tikz import to_tikz
from tremula.lists.klist import KList
from tremula.models.annotate import CONFIDENCE, FIXED_ARCS, parsed, without_false_marks
from tremula.text import treebank
from tremula.text.fixed import Fixed
from tremula.text.treebank import Sentence
from tremula.viewer import data, fixing, view
from tremula.viewer.data import Data

FORMATS = {
    "svg": "Picture as SVG",
    "tex": "Picture as TikZ",
    "conllu": "Tree as CoNLL-U",
    "csv": "List as CSV",
    "html": "Interactive page",
}


class File(NamedTuple):
    name: str
    text: str


def saved(suffix: str, lists: Sequence[KList], visible: Data, gold_name: str) -> File:
    """`lists` know their model, and `visible` is what the script's `Store.visible` gives."""
    if suffix == "html":
        return File("lesson.html", view.View([view.shown(lists[0], gold_name)]).html())
    trees = _at_step(lists[visible["list"]], visible.get("sigma"), visible.get("k"))
    places, _ = data.members(trees)
    place = None if visible["tree"] is None else int(places[visible["tree"]])
    part = trees
    if visible["members"] is not None:
        part = trees.take(np.flatnonzero(np.isin(data.member_numbers(trees), visible["members"])))
    if suffix == "csv":
        return File("trees.csv", safe_csv(_table(trees, visible["members"])).decode())
    sentence = trees.words(place)
    heads = trees.mom() if place is None else trees[place]
    model, fixed = data.model_of(trees), trees.fixed
    relations = model.label(sentence, heads, fixed=fixed)
    if suffix == "conllu" and place is None:
        return File("tree.conllu", conllu(parsed(model, sentence, trees), fixed))
    if suffix == "conllu":
        return File(
            "tree.conllu", conllu(with_tree(trees.words(), sentence, heads, relations), fixed)
        )
    colour = data.look_of(trees).colour
    if visible["isSample"]:
        diagram = one_tree(sentence, heads, relations, colour, fixed)
    else:
        diagram = _marginals(sentence, part, heads, colour, relations * visible["relations"])
    return File(f"arcs.{suffix}", {"svg": to_svg, "tex": to_tikz}[suffix](diagram))


def with_tree(
    original: Sentence, tagged: Sentence, heads: np.ndarray, relations: tuple[str, ...]
) -> Sentence:
    """Any tree for the `original` sentence, with `Checked=Yes` only where that is still true."""
    marked = without_false_marks(original, tagged, heads, relations)
    return treebank.with_tree(marked, heads.tolist(), relations)


def conllu(sentence: Sentence, fixed: Fixed) -> str:
    """A file of one parsed sentence, which names the arcs that the parser did not choose."""
    comments = {CONFIDENCE: None, FIXED_ARCS: fixing.to_link(fixed) or None}
    return treebank.preamble(sentence) + treebank.write(sentence, comments=comments)


def one_tree(
    sentence: Sentence, heads: np.ndarray, relations: Sequence[str], colour: str, fixed: Fixed
) -> Diagram:
    """A picture that has no legend, so its fixed arcs are also named as such."""
    telling = data.are_telling(relations)
    labels = [
        f"{name * (telling and name != '_')} {'fixed' * (word in fixed.heads)}".strip()
        for word, name in enumerate(relations, 1)
    ]
    forms, tags, gold = sentence.forms, sentence.tags, sentence.heads
    return tree_diagram(forms, tags, heads, colour, gold=gold, labels=labels, fixed=fixed.heads)


def _at_step(trees: KList, sigma: float | None, k: int | None) -> KList:
    if sigma is not None and trees.method and trees.method.noise:
        method = replace(trees.method, sigma=sigma)
        return data.model_of(trees).klist(trees.words(), method, fixed=trees.fixed)
    return trees.first(k) if k else trees


def _marginals(
    sentence: Sentence, trees: KList, heads: np.ndarray, colour: str, relations: Sequence[str]
) -> Diagram:
    forms, tags, gold = sentence.forms, sentence.tags, sentence.heads
    diagram = marginal_diagram(
        forms, tags, trees.marginals, heads, colour, gold=gold, fixed=trees.fixed.heads
    )
    if not relations:
        return diagram
    above = [
        replace(arc, label=f"{relations[arc.dependent - 1]} {arc.label}".strip())
        for arc in diagram.above
    ]
    return replace(diagram, above=above)


def _table(trees: KList, members: Sequence[int] | None) -> pd.DataFrame:
    """The distinct trees, or some of them, numbered as in the viewer."""
    places, counts = data.members(trees)
    distinct = trees.take(places)
    table = pd.DataFrame({"Tree": range(1, len(distinct) + 1), "Count": counts})
    if trees.words().heads is not None:
        table["UAS"] = distinct.uas()
    table["Heads"] = [" ".join(map(str, heads)) for heads in distinct.heads.tolist()]
    if distinct.tags:
        table["Tags"] = list(map(" ".join, distinct.tags))
    if trees.fixed.heads:
        table["Fixed arcs"] = fixing.to_link(trees.fixed)
    return table if members is None else table.iloc[sorted(members)]
