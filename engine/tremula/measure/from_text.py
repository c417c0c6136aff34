"""What a model achieves from raw text, when it has to find the sentences, words and tags too."""

from collections.abc import Callable, Sequence

from tremula.base.notes import note
from tremula.base.parallel import Progress, ordered_map
from tremula.lists.klist import KList
from tremula.lists.methods import Method
from tremula.measure import conll18
from tremula.models.annotate import parsed
from tremula.models.model import Model
from tremula.text import raw
from tremula.text.treebank import Sentence


def evaluate_text(
    model: Model,
    gold: Sequence[Sentence],
    method: Method,
    *,
    lines: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    each: Callable[[Sentence, KList], object] = lambda sentence, trees: None,
) -> conll18.Scores:
    """The scores of the MOM trees of the gold sentences' text. `lines` gives away their ends.

    `each` gets every sentence that was found, in order, with its tree and its list.
    """
    text = "\n".join(conll18.raw_text([s]) for s in gold) if lines else conll18.raw_text(gold)
    if text.split() == [form for sentence in gold for form in sentence.forms]:
        note("The file's text has a space between all its words, so splitting it is too easy.")
    # A treebank's text may hold something like word/TAG, but never means it as a tag.
    found = raw.read(text, model.text_splitter(), lines=lines, tags=())

    def run(sentence: Sentence) -> tuple[Sentence, KList]:
        sentence = model.retagged(sentence)
        trees = model.klist(sentence, method)
        return parsed(model, sentence, trees), trees

    system = []
    for sentence, trees in ordered_map(run, found, threads, progress):
        system.append(sentence)
        each(sentence, trees)
    return conll18.score(gold, system)
