"""What the viewer's script is told of a sentence and its lists, as plain values for JSON."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tremula.figures import arcs, geometry, layout
from tremula.figures.palette import COLOURS, WRONG, noise_colour
from tremula.figures.text import right_to_left, shorten
from tremula.lists import metrics
from tremula.lists.klist import KList
from tremula.lists.methods import GIBBS, KBEST, ONE_BEST
from tremula.lists.readings import Choice, Readings
from tremula.models.model import Model
from tremula.text.fixed import NOTHING, Fixed
from tremula.text.treebank import Sentence
from tremula.viewer.terms import TERMS

Data = dict[str, Any]

_MOST_HEADS = 100_000  # In a list's distinct trees together. Any further trees are only counted.
_ROOM_FOR_RELATIONS = 78  # The least width of a word while relations are shown.

STYLE = {
    "colours": {name: COLOURS[name] for name in ("MOM", "gold", "1-best")} | {"wrong": WRONG},
    "slopes": [geometry.TREE_SLOPE, geometry.RIVAL_SLOPE],
    "certain": arcs.CERTAIN,
    "labelledFrom": arcs.LABELLED_FROM,
    "mostRivals": arcs.MOST_RIVALS,
}


class Look(NamedTuple):
    name: str
    colour: str


def look_of(trees: KList) -> Look:
    method = trees.method
    if method and method.kind in (ONE_BEST, KBEST, GIBBS):
        name = {ONE_BEST: "1-best", KBEST: "K-best", GIBBS: "Gibbs"}[method.kind]
        return Look(name, COLOURS[name])
    noise = method and method.noise
    return Look("Perturbed" if noise else "Given", noise_colour(str(noise)))


def of_sentence(
    sentence: Sentence,
    lists: Sequence[Data],
    best: np.ndarray | None = None,
    gold_name: str = "gold",
    fixed: Fixed = NOTHING,
) -> Data:
    """`lists` come from `of_list`, and `best` is the 1-best tree. All of them hold `fixed`."""
    plain = layout.column_widths(sentence.forms, sentence.tags)
    roomy = layout.column_widths(sentence.forms, sentence.tags, _ROOM_FOR_RELATIONS)
    return {
        **_words(sentence.forms, sentence.tags),
        "text": sentence.text,
        "columns": [_columns(sentence.forms, widths) for widths in (plain, roomy)],
        "rivals": geometry.rival_shapes(len(sentence)).tolist(),
        "gold": None if sentence.heads is None else sentence.heads.tolist(),
        "goldName": gold_name,
        "best": None if best is None else best.tolist(),
        "lists": list(lists),
        "fixed": list(map(list, fixed.heads.items())),
        "style": STYLE,
        "terms": TERMS,
    }


def of_list(trees: KList, labels: bool = True) -> Data:
    """The list's `frame`, its readings, and its distinct trees, which `labels` gives relations."""
    places, counts = members(trees)
    kept = places[: max(1, _MOST_HEADS // trees.heads.shape[1])].tolist()
    mom, readings = trees.mom(), trees.readings()
    typical = np.argsort(trees.by_typicality())[kept].argsort()
    drawn = _trees_at(trees, kept, labels)
    found = {
        **look_of(trees)._asdict(),
        **frame(trees, mom),
        "settings": trees.settings(),
        "sigma": sigma_of(trees),
        "members": drawn,
        "counts": counts[: len(kept)].tolist(),
        "distinct": len(places),
        "typical": typical.tolist(),
        "choices": list(map(_choice, readings.choices)),
        "readings": _readings(trees, readings, kept, drawn),
        "deciding": readings.deciding,
        "remainder": readings.percentages()[-1],
    }
    if (sentence := trees.sentence) and sentence.heads is not None:
        found["uas"] = trees.uas()[kept].round(1).tolist()
    shows_doubt = len(trees) > 1 and not trees.is_selection
    model = trees.maker
    if sentence and isinstance(model, Model) and model.corrects_marginals and shows_doubt:
        chances = model.confidence(sentence, trees)[mom, np.arange(1, len(mom) + 1)]
        found["headProb"] = [f"{chance:.2f}" for chance in chances.tolist()]
    return found


def sigma_of(trees: KList) -> float | None:
    """None if the list has no noise, or a sigma for each template."""
    sigma = trees.method and trees.method.sigma
    return sigma if isinstance(sigma, float) else None


def members(trees: KList) -> tuple[np.ndarray, np.ndarray]:
    """The place and count of each distinct tree, commonest first. Other tags make another tree."""
    return metrics.distinct(_rows(trees))


def member_numbers(trees: KList) -> np.ndarray:
    """(K,): which of the `members` each tree is."""
    rows = _rows(trees)
    numbers = {rows[place].tobytes(): i for i, place in enumerate(members(trees)[0].tolist())}
    return np.array([numbers[row.tobytes()] for row in rows])


def _rows(trees: KList) -> np.ndarray:
    if trees.tags is None:
        return trees.heads
    numbers = np.unique(trees.tags, return_inverse=True)[1].reshape(trees.heads.shape)
    return np.hstack([trees.heads, numbers])


def model_of(trees: KList) -> Model:
    assert isinstance(trees.maker, Model)
    return trees.maker


def are_telling(relations: Sequence[str]) -> bool:
    """A model that learned no relations would only write "dep" on every arc."""
    return bool(set(relations) - {"root", "dep", ""})


def frame(trees: KList, mom: np.ndarray) -> Data:
    """All that the picture of a list needs. `arcs` is head, word and count, over and over."""
    heads, words = trees.counts.nonzero()
    scores = trees.diversity()._asdict()
    if trees.sentence and (gold := trees.sentence.heads) is not None:
        scores |= {"mom_uas": metrics.uas(mom, gold), "oracle_uas": trees.oracle_uas()}
    relations = trees.maker.label(trees.words(), mom, fixed=trees.fixed) if trees.maker else ()
    return {
        "k": len(trees),
        "arcs": np.stack([heads, words, trees.counts[heads, words]], axis=1).ravel().tolist(),
        "mom": _trees(mom[None], [relations])[0],
        "scores": {name: round(value, 4) for name, value in scores.items()},
    }


def of_marginals(name: str, marginals: np.ndarray) -> Data:
    """A distribution that is no list, as a further column of the table of heads."""
    heads, words = marginals.nonzero()
    shares = zip(heads.tolist(), words.tolist(), marginals[heads, words].tolist(), strict=True)
    arcs = [number for arc in shares for number in arc]
    return {"name": name, "colour": COLOURS["exact"], "k": 1, "arcs": arcs}


def of_diagram(diagram: arcs.Diagram) -> Data:
    """A picture that has no list behind it, laid out in full."""
    laid = layout.lay_out(diagram)
    return {
        **_words(diagram.forms, diagram.tags),
        **_columns(diagram.forms, laid.widths),
        "top": max(route.height for route in laid.above),
        "depth": max((route.height for route in laid.below), default=0),
        "arcs": [
            vars(route.arc)
            | {"word": route.arc.dependent, "below": below}
            | {name: round(getattr(route, name), 2) for name in ("start", "end", "height", "slope")}
            for below, routes in ((False, laid.above), (True, laid.below))
            for route in routes
        ],
    }


def _words(forms: Sequence[str], tags: Sequence[str]) -> Data:
    return {
        "forms": [shorten(form, layout.LONGEST_WORD) for form in forms],
        "tags": [shorten(tag, layout.LONGEST_WORD) * (tag != "_") for tag in tags],
        "rtl": right_to_left(forms),
    }


def _columns(forms: Sequence[str], widths: Sequence[float]) -> Data:
    width, centres = layout.columns(widths, right_to_left(forms))
    return {
        "width": round(width),
        "centres": np.round(centres, 1).tolist(),
        "widths": np.round(widths, 1).tolist(),
    }


def _trees_at(trees: KList, places: Sequence[int], labels: bool = True) -> list[Data]:
    relations = [trees.relations(place) if labels else () for place in places]
    found = _trees(trees.heads[list(places)], relations)
    for tree, place in zip(found, places, strict=True):
        if trees.tags:
            tree["tags"] = trees.tags[place]
    return found


def _trees(heads: np.ndarray, relations: Sequence[Sequence[str]]) -> list[Data]:
    rows = heads.tolist(), geometry.heights(heads).tolist(), geometry.insets(heads).tolist()
    return [
        {"heads": row, "heights": heights, "insets": insets}
        | ({"relations": names} if are_telling(names) else {})
        for row, heights, insets, names in zip(*rows, relations, strict=True)
    ]


def _choice(choice: Choice) -> Data:
    *shares, rest = choice.percentages()
    answers = [vars(a) | {"share": share} for a, share in zip(choice.answers, shares, strict=True)]
    return {"phrase": choice.phrase, "words": choice.words, "answers": answers, "remainder": rest}


def _readings(trees: KList, readings: Readings, kept: list[int], drawn: list[Data]) -> list[Data]:
    """`drawn` are the trees at the places `kept`, among which a reading's own nearly always is."""
    found = []
    for reading, share in zip(readings, readings.percentages(), strict=False):
        first, places = int(reading.places[0]), set(reading.places.tolist())
        tree = drawn[kept.index(first)] if first in kept else _trees_at(trees, [first])[0]
        if are_telling(reading.relations):
            tree = tree | {"relations": reading.relations}
        members = [number for number, place in enumerate(kept) if place in places]
        found.append({"text": reading.text, "share": share, "tree": tree, "members": members})
    return found
