"""A file that is being corrected. Only what is decided changes when it is written back."""

import hashlib
import io
from collections.abc import Mapping, Set
from typing import Self

from tremula.base.file_kinds import CONLLU
from tremula.base.files import raw_lines
from tremula.base.limits import MAX_UPLOAD_BYTES
from tremula.models.corpora import Corpus
from tremula.review import decisions
from tremula.review.decisions import Decided, Decisions
from tremula.review.enhanced import Edge, mirrored
from tremula.text import patching, treebank
from tremula.text.columns import DEPREL, DEPS, HEAD, MISC, NAMES, UPOS, XPOS
from tremula.text.fixed import Fixed
from tremula.text.sentence import is_check_mark
from tremula.text.treebank import CHECKED, PARSED_COLUMNS, Invalid, Sentence, cells_of
from tremula.text.writer import with_cells

Items = list[Sentence | Invalid]

_PROBABILITIES = ("HeadProb", "RelProb", "TagProb")  # Of the three `Cells`.


class Draft:
    """`items` are the file's sentences, which must have been read from its `lines`.

    `key` is what the decisions about the file are kept under.
    """

    def __init__(self, lines: list[str], items: Items, name: str) -> None:
        self.key = _key(lines)
        needed = [NAMES[column] for column in PARSED_COLUMNS]
        if not all(patching.has_columns(s, needed) for s in items if isinstance(s, Sentence)):
            wide = (treebank.with_columns(item, PARSED_COLUMNS) for item in items)
            lines = _lines("".join(map(_text, wide)))
            items = list(treebank.from_lines(lines, name))
        self.lines, self.items, self.name = lines, items, name

    @classmethod
    def of_text(cls, text: str, name: str = "input") -> Self:
        lines = _lines(text)
        return cls(lines, list(treebank.from_lines(lines, name)), name)

    @classmethod
    def of_corpus(cls, corpus: Corpus, items: Items, untagged: Corpus | None = None) -> Self:
        """`items` are the corpus's own, which saves reading them again.

        A tagged copy has the words of the `untagged` upload, and so shares its decisions.
        """
        if corpus.upload is not None:
            draft = cls(_uploaded_lines(corpus), items, corpus.label)
            if untagged:
                draft.key = _key(_uploaded_lines(untagged))
            return draft
        paths = [path for split, path in corpus.files if split == corpus.shown_split]
        lines = [line for path in paths for line in raw_lines(path, None, CONLLU)]
        if len(paths) > 1:
            return cls.of_text("".join(lines), paths[0].name)
        return cls(lines, items, paths[0].name)

    def sentence(self, number: int) -> Sentence:
        item = self.items[number - 1]
        if isinstance(item, Invalid):
            raise item.error
        return item

    def arcs(self, number: int) -> list[Edge]:
        """Each word's HEAD and DEPREL, as the file has them."""
        return _arcs(self.sentence(number))

    def corrected(self, number: int, tree: Sentence, decided: Decided) -> Sentence:
        """One sentence as `text` writes it."""
        own = self.sentence(number)
        return with_cells(own, _columns(own, tree, decided))

    def opened(self, number: int, tree: Sentence, decided: Decided, kept: Set[int]) -> Sentence:
        """The same, for a parser: with no arcs but those of checked words and of those `kept`."""
        own, whole = self.sentence(number), self.corrected(number, tree, decided)
        return _only(whole, kept | decided.keys() | decisions.checked_words(own, {}))

    def bare(self, number: int) -> Sentence:
        """The file's sentence for a parser: with no arcs but those that came checked."""
        own = self.sentence(number)
        return _only(own, decisions.checked_words(own, {}))

    def outdates(self, number: int, tree: Sentence, decided: Decided) -> bool:
        """Whether `tree` has checked cells that are neither the file's nor among the decisions."""
        own, held = Fixed.checked(self.sentence(number)), Fixed.checked(tree)
        return any(
            not decided.get(word) and cell != given.get(word)
            for given, cells in (
                (own.heads, held.heads),
                (own.deprels, held.deprels),
                (own.tags, held.tags),
            )
            for word, cell in cells.items()
        )

    def text(self, decided: Decisions, trees: Mapping[int, Sentence] | None = None) -> str:
        """The file with the decisions. `trees` are a parser's, to stand in for the file's own."""
        trees = trees or {}
        changes = []
        for number in {*decided, *trees}:
            own = self.sentence(number)
            changes.append((own, _columns(own, trees.get(number, own), decided.get(number, {}))))
        return patching.patched(self.lines, changes)


def _columns(own: Sentence, tree: Sentence, decided: Decided) -> patching.Columns:
    checked, before = decisions.checked_words(own, decided), decisions.cells_of(tree)
    decisions.check(own, before, decided)
    after = decisions.settled(before, decided, checked)
    misc = []
    marks = zip(cells_of(tree, MISC), before, after, strict=True)
    for word, (cell, was, now) in enumerate(marks, 1):
        stale = [name for name, a, b in zip(_PROBABILITIES, was, now, strict=True) if a != b]
        misc.append(_misc(cell, stale, word in checked))
    # The reader's tags are in upper case, and by their present names. The file's stay as they are.
    tags = zip(cells_of(own, UPOS), own.tags, after, strict=True)
    columns = {
        HEAD: [str(cells.head) for cells in after],
        DEPREL: [cells.deprel.strip() for cells in after],
        UPOS: [cell if tag == now.tag else now.tag for cell, tag, now in tags],
        XPOS: cells_of(tree, XPOS),
        DEPS: mirrored(cells_of(own, DEPS), _arcs(own), after),
        MISC: misc,
    }
    return {c: cells for c, cells in columns.items() if patching.has_columns(own, [NAMES[c]])}


def _only(sentence: Sentence, words: Set[int]) -> Sentence:
    """With the arcs of these words alone."""
    blanked = {
        column: [c if w in words else "_" for w, c in enumerate(cells_of(sentence, column), 1)]
        for column in (HEAD, DEPREL)
    }
    if patching.has_columns(sentence, [NAMES[DEPS]]):  # `text` takes it from the file.
        blanked[DEPS] = ["_"] * len(sentence)
    return with_cells(sentence, blanked)


def _arcs(sentence: Sentence) -> list[Edge]:
    return list(zip(cells_of(sentence, HEAD), cells_of(sentence, DEPREL), strict=True))


def _misc(cell: str, stale: list[str], checked: bool) -> str:
    items = [] if cell == "_" else cell.split("|")
    if checked != any(map(is_check_mark, items)):
        items = [i for i in items if not (is_check_mark(i) or i.startswith(f"{CHECKED}="))]
        items += [f"{CHECKED}=Yes"] * checked
    return "|".join(item for item in items if item.partition("=")[0] not in stale) or "_"


def _text(item: Sentence | Invalid) -> str:
    return item.unchanged() if isinstance(item, Invalid) else treebank.write(item)


def _key(lines: list[str]) -> str:
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _uploaded_lines(upload: Corpus) -> list[str]:
    return list(raw_lines(upload.opened(), MAX_UPLOAD_BYTES, CONLLU))


def _lines(text: str) -> list[str]:
    return list(raw_lines(io.BytesIO(text.encode()), None, CONLLU))
