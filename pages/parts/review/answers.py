"""The server's answer to the editor's request."""

from dataclasses import replace
from itertools import islice

from pages.parts.review import sheets
from pages.parts.review.requests import Place, Request
from tremula.figures.rivals import rivals_diagram
from tremula.figures.svg import to_svg
from tremula.figures.tikz import to_tikz
from tremula.review.desk import Desk
from tremula.review.doubt import Verdict
from tremula.viewer.data import Data


def answer(desk: Desk, request: Request) -> Data:
    """The desk takes the request's decisions."""
    refused = desk.decide(request.decisions)
    offers, objections = [], []
    if request.last and _exists(desk, request.last[0]):
        (number, word), old = request.last
        if desk.decisions.get(number, {}).get(word) and _exists(desk, (number, old.head or 1)):
            offers = list(islice(desk.elsewhere(number, word, old), sheets.MOST_OFFERS))
    if request.touched and _exists(desk, (request.touched, 1)):
        objections = desk.objections(request.touched)
    numbers = {*request.wanted, *(offer.sentence for offer in offers)}
    return {
        "token": request.token,
        "refused": {number: error.cause for number, error in refused.items()},
        "objections": objections,
        "offers": [{"place": offer[:2], "cells": offer.cells} for offer in offers],
        "sentences": [
            sheets.of_sentence(desk, n, desk.verdict(n), findings=n in request.wanted)
            for n in numbers
            if _exists(desk, (n, 1))
        ],
        "file": _file(desk, *request.save) if request.save else None,
    }


def _exists(desk: Desk, place: Place) -> bool:
    (number, word), verdicts = place, desk.found.verdicts
    verdict = verdicts[number - 1] if 1 <= number <= len(verdicts) else None
    return isinstance(verdict, Verdict) and 1 <= word <= len(verdict.sentence)


def _file(desk: Desk, suffix: str, place: Place | None) -> Data | None:
    if suffix == "conllu":
        name = desk.draft.name
        name = name[:-3] if name.lower().endswith(".gz") else name
        known = name.lower().endswith((".conllu", ".conllup", ".conll"))
        return {"name": name if known else f"{name}.conllu", "text": desk.text()}
    if not (place and _exists(desk, place)):
        return None
    number, word = place
    diagram = rivals_diagram(replace(desk.verdict(number), sentence=desk.corrected(number)), word)
    below = [arc for arc in diagram.below if arc.head != diagram.above[word - 1].head]
    draw = to_svg if suffix == "svg" else to_tikz
    return {"name": f"arc.{suffix}", "text": draw(replace(diagram, below=below))}
