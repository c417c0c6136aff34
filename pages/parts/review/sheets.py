"""What the editor is told of a review, as plain values for JSON."""

from collections import defaultdict
from collections.abc import Iterable

from tremula.figures import geometry, layout
from tremula.figures.palette import COLOURS, NEUTRAL
from tremula.figures.rivals import QUESTIONED, RIVAL
from tremula.figures.text import right_to_left, shorten
from tremula.parsers.labeller.relations import RELATIONS
from tremula.review import decisions
from tremula.review.desk import Desk
from tremula.review.doubt import Verdict
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence
from tremula.viewer.data import Data

LISTED = 2_000  # rows on the page; the downloads hold them all
MOST_OFFERS = 50

STYLE = {
    "colours": {
        "checked": COLOURS["MOM"],
        "questioned": QUESTIONED,
        "rival": RIVAL,
        "other": NEUTRAL,
    },
    "slopes": [geometry.TREE_SLOPE, geometry.RIVAL_SLOPE],
    "rivalShapes": geometry.rival_shapes(60).tolist(),  # Longer arcs are no deeper.
}


def of_queue(desk: Desk, top: float, start: int | None) -> Data:
    """The words to check, sentence by sentence. `start` is the rank of one to begin at."""
    found, listed = desk.found, desk.found.top(top).head(LISTED)
    queue = defaultdict(list)
    first = None
    places = zip(listed["sentence"].tolist(), listed["word"].tolist(), strict=True)
    for rank, (number, word) in enumerate(places, 1):
        queue[number].append({"word": word, "rank": rank} | finding(found.verdict(number), word))
        if rank == start:
            first = {"sentence": number, "doubt": queue[number][-1]}
    own = [(n, item) for n, item in enumerate(desk.draft.items, 1) if isinstance(item, Sentence)]
    used = {deprel for _, sentence in own for deprel in sentence.deprels}
    tags = {tag for _, sentence in own for tag in sentence.tags}
    return {
        "queue": list(queue.items()),
        "start": first,
        "sentences": [of_sentence(desk, number, desk.first(number)) for number in queue],
        "checked": [(n, word) for n, s in own for word in decisions.checked_words(s, {})],
        "more": len(listed) < len(found.top(100)),
        "reparsed": desk.reparsed,
        "provisional": found.provisional,
        "relations": sorted({*RELATIONS, *used} - {"root", "_"}),
        "tags": [*UNIVERSAL_TAGS, *sorted(tags - {*UNIVERSAL_TAGS, "_"})],
        "mostOffers": MOST_OFFERS,
        "style": STYLE,
    }


def of_sentence(desk: Desk, number: int, verdict: Verdict, findings: bool = False) -> Data:
    """`heads` has each word's own head and its rivals, each with its confidence."""
    sentence, first = verdict.sentence, desk.first(number)
    tree = decisions.cells_of(sentence)
    data = {
        "number": number,
        "id": shorten(sentence.id, 60),
        "forms": [shorten(form, layout.LONGEST_WORD) for form in sentence.forms],
        "widths": [round(width) for width in layout.column_widths(sentence.forms, sentence.tags)],
        "rtl": right_to_left(sentence.forms),
        "tree": tree,
        "checked": sorted(decisions.checked_words(desk.draft.sentence(number), {})),
        "supplied": [word for word, supplied in enumerate(first.supplied, 1) if supplied],
        "inferred": desk.reparsed or bool(desk.open_words(number)),
        "heads": [
            [(head, round(share, 4)) for head, share in [(cells.head, p), *verdict.rivals_of(word)]]
            for word, (cells, p) in enumerate(
                zip(tree, verdict.confidence.tolist(), strict=True), 1
            )
        ],
    }
    if verdict is not first:
        data["first"] = decisions.cells_of(first.sentence)
    if findings:
        words = (word for word, checked in enumerate(verdict.checked, 1) if not checked)
        data["findings"] = {word: finding(verdict, word) for word in words}
    return data


def finding(verdict: Verdict, word: int) -> Data:
    found = verdict.finding(word)
    return {
        "doubt": round(float(verdict.doubt[word - 1]), 4),
        "kind": found.kind,
        "reason": found.reason,
        "cells": (found.head, found.deprel, found.tag),
        "head": int(verdict.sentence.gold()[word - 1]),
        "relations": _likely(verdict.relations_of(word)),
        "tags": _likely(verdict.tags_of(word)),
        "rivals": {
            head: names[0][0]
            for head, _ in verdict.rivals_of(word)
            if (names := verdict.relations_of(word, head))
        },
    }


def _likely(names: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    return [(name, round(share, 2)) for name, share in names if share >= 0.02]
