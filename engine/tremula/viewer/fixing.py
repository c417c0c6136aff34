"""Fixed arcs as a link and a saved file write them: 7:2,9:7 hangs word 7 on 2, and 9 on 7."""

import re

from tremula.base.errors import InputError
from tremula.text.fixed import Fixed


def to_link(fixed: Fixed) -> str:
    return ",".join(f"{word}:{head}" for word, head in fixed.heads.items())


def from_link(text: str) -> Fixed:
    arcs = [re.fullmatch(r"([0-9]{1,9}):([0-9]{1,9})", arc) for arc in text.split(",") if text]
    heads = {int(arc[1]): int(arc[2]) for arc in arcs if arc}
    if len(heads) < len(arcs):
        raise InputError("Write each fixed word once, with its head, as in 7:2,9:7")
    return Fixed(heads)
