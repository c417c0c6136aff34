"""Why a word is in doubt, in a sentence of plain text."""

from tremula.review.opinion import HEAD, RELATION
from tremula.review.variation import Variant
from tremula.text.treebank import Sentence

CHECKED = "A person has checked this word."
KNOCK_ON = "Another word would have to change too."
RELATION_TOO = "A relation would have to change too."
NO_ALTERNATIVE = "The judges have no alternative to offer."


def likelier(
    sentence: Sentence, word: int, cell: str, value: int | str, chance: float, own: float
) -> str:
    if isinstance(value, int):
        value, present = _head(sentence, value), _head(sentence, sentence.gold()[word - 1])
    else:
        present = (sentence.deprels if cell == RELATION else sentence.tags)[word - 1]
    if chance <= own:
        lead = f"The likeliest {cell} is {present} ({_percent(own)})"
        return f"{lead}, but it could be {value} ({_percent(chance)})."
    return f"The {cell} may be {value} ({_percent(chance)}), not {present} ({_percent(own)})."


def instead(deprel: int | str) -> str:
    return f"It could be {deprel}."


def breach(sentence: Sentence, word: int) -> str:
    return f"UD’s rules do not allow {sentence.deprels[word - 1]} here."


def repeated(sentence: Sentence, word: int, cell: str, variant: Variant) -> str:
    words = " ".join(sentence.forms[variant.first - 1 : variant.last])
    if cell != HEAD:
        how = f"has the {cell} {variant.value}"
    elif isinstance(variant.value, int):
        how = f"depends on “{sentence.forms[variant.value - 1]}”"
    else:
        how = f"does not depend on “{sentence.forms[sentence.gold()[word - 1] - 1]}”"
    places = variant.same + variant.other
    count = "once" if places == 1 else f"{variant.other} of {places} times"
    return f"Elsewhere in “{words}”, “{sentence.forms[word - 1]}” {how} ({count})."


def _head(sentence: Sentence, head: int) -> str:
    """A word that the sentence has twice is told apart by its ID."""
    if not head:
        return "the root"
    form = sentence.forms[head - 1]
    return f"“{form}”" if sentence.forms.count(form) == 1 else f"word {head} “{form}”"


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
