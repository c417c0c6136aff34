"""Two systems' trees of one sentence, in one drawing."""

from collections.abc import Sequence

from tremula.figures.arcs import Arc, Diagram, Heads
from tremula.figures.palette import NEUTRAL
from tremula.measure.disputes import Dispute
from tremula.text.treebank import Sentence


def dispute_diagram(
    sentence: Sentence, heads: Heads, disputes: Sequence[Dispute], colours: tuple[str, str]
) -> Diagram:
    """The first tree, `heads`, stands above the words. The second's other arcs hang below them.

    Both arcs of a dispute bear its number, so that colour is never all that marks it.
    """

    def arc(head: int, word: int, colour: str, label: str = "") -> Arc:
        wrong = sentence.heads is not None and bool(sentence.heads[word - 1] != head)
        return Arc(head, word, colour, None, label, wrong)

    above = [arc(int(head), word, NEUTRAL) for word, head in enumerate(heads, 1)]
    below = []
    for number, (word, pair, relations, _) in enumerate(disputes, 1):
        ours, theirs = (
            arc(pair[i], word, colours[i], f"{relations[i]} ({number})") for i in (0, 1)
        )
        above[word - 1] = ours
        below.append(theirs)
    return Diagram(sentence.forms, sentence.tags, above, below)
