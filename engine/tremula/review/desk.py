"""A file under correction: its review and the annotator's decisions, brought together."""

from collections.abc import Iterator
from functools import cached_property

import pandas as pd

from tremula.base.errors import InputError
from tremula.review import decisions, elsewhere
from tremula.review.decisions import Cells, Decided, Decisions
from tremula.review.doubt import Verdict
from tremula.review.draft import Draft, Items
from tremula.review.elsewhere import Annotated, Place
from tremula.review.highlights import highlighted
from tremula.review.objections import objections
from tremula.review.report import Review
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence


class Desk:
    """`found` is a review of the draft's file or, if `reparsed`, of that file parsed again.

    A parser's trees are written where the file has no tree at all, or was parsed again. In any
    other file, only the sentences with a decision change.
    """

    def __init__(self, draft: Draft, found: Review, reparsed: bool = False) -> None:
        self.draft, self.found, self.reparsed = draft, found, reparsed
        sentences = (item for item in draft.items if isinstance(item, Sentence))
        self.writes_parses = reparsed or all(sentence.heads is None for sentence in sentences)
        self.decisions: Decisions = {}
        self._inferred: dict[int, tuple[Decided, Verdict]] = {}
        self._afresh: dict[int, Verdict] = {}

    def decide(self, every: Decisions) -> dict[int, InputError]:
        """Hold these in place of all earlier ones. Any sentence's that do not fit are returned."""
        held, refused = {}, {}
        for number, decided in every.items():
            try:
                if decided != self.decisions.get(number):
                    self._check(number, decided)
                held[number] = decided
            except InputError as error:
                refused[number] = error
        self.decisions = held
        return refused

    def checked(self) -> list[tuple[int, int]]:
        """The sentence and the number of each checked word."""
        return [
            (number, word)
            for number, item in enumerate(self.draft.items, 1)
            if isinstance(item, Sentence)
            for word in sorted(decisions.checked_words(item, self.decisions.get(number, {})))
        ]

    def replaced(self) -> int:
        """How many of the file's own arcs have another head or relation in the review."""
        return sum(
            own[0] != "_" and own != (str(cells.head), cells.deprel)
            for number, verdict in self._judged.items()
            for own, cells in zip(
                self.draft.arcs(number), decisions.cells_of(verdict.sentence), strict=True
            )
        )

    def open_words(self, number: int) -> set[int]:
        """Those whose heads are for the parser to choose, and not the file's."""
        heads = (head for head, _ in self.draft.arcs(number))
        guesses = enumerate(zip(self.first(number).supplied, heads, strict=True), 1)
        return {word for word, (guess, own) in guesses if guess and (self.reparsed or own == "_")}

    def first(self, number: int) -> Verdict:
        """The verdict on the tree to which the decisions apply."""
        return self._first(number, self.decisions.get(number, {}))

    def verdict(self, number: int) -> Verdict:
        """Once a decision differs from the parser's tree, the rest is parsed again around it."""
        first, decided = self.first(number), self.decisions.get(number, {})
        if not (decided and (free := self.open_words(number))):
            return first
        tree = decisions.cells_of(first.sentence)
        if all(cells in (None, tree[word - 1]) for word, cells in decided.items()):
            return first
        if self._inferred.get(number, (None,))[0] != decided:
            given = set(range(1, len(tree) + 1)) - free
            opened = self.draft.opened(number, first.sentence, decided, given)
            try:
                self._inferred[number] = decided, self.found.again(number, opened)
            except InputError:  # As when an uploaded list has no tree with these arcs.
                self._inferred[number] = decided, first
        return self._inferred[number][1]

    def corrected(self, number: int) -> Sentence:
        return self.draft.corrected(number, self._tree(number), self.decisions.get(number, {}))

    def text(self) -> str:
        """The file to save."""
        numbers = {*self.decisions, *(self._judged if self.writes_parses else ())}
        return self.draft.text(self.decisions, {n: self._tree(n) for n in numbers})

    def highlighted(self, percent: float) -> str:
        """As `Review.conllu`, with the decisions, and with no highlight on a word that has one."""
        if not (self.decisions or self.reparsed):
            return self.found.conllu(percent)
        words = self._left(self.found.top(percent)).groupby("sentence")["word"].agg(sorted)
        return "".join(
            highlighted(self.corrected(number), words.get(number, []))
            if number in self._judged or number in self.decisions
            else item.unchanged()
            if isinstance(item, Invalid)
            else treebank.write(item)
            for number, item in enumerate(self.draft.items, 1)
        )

    def table(self, percent: float) -> pd.DataFrame:
        """As `Review.table`, without the words that have been checked since."""
        return self._left(self.found.table(percent))

    def opened(self) -> Items:
        """The file with the decisions, and with no arc that is not checked, for a parser."""
        return [
            self.draft.opened(n, self.first(n).sentence, self.decisions.get(n, {}), set())
            if isinstance(verdict, Verdict)
            else verdict
            for n, verdict in enumerate(self.found.verdicts, 1)
        ]

    def objections(self, number: int) -> list[str]:
        """What the decisions about this sentence have made invalid in UD."""
        own = self.first(number).sentence
        return objections(own, decisions.cells_of(own), self._annotated(number).tree)

    def elsewhere(self, number: int, word: int, old: Cells) -> Iterator[Place]:
        """Where else the correction of this word, which had the `old` cells, could be made."""
        form = self._words[number][word - 1]
        others = (self._annotated(n) for n, words in self._words.items() if form in words)
        for place in elsewhere.places(self._annotated(number), word, old, others):
            decided = {**self.decisions.get(place.sentence, {}), place.word: place.cells}
            try:
                self._check(place.sentence, decided)
            except InputError:
                continue
            if (place.sentence, place.word) != (number, word):
                yield place

    @cached_property
    def _judged(self) -> dict[int, Verdict]:
        return {n: v for n, v in enumerate(self.found.verdicts, 1) if isinstance(v, Verdict)}

    @cached_property
    def _words(self) -> dict[int, tuple[str, ...]]:
        return {n: elsewhere.folded(v.sentence.forms) for n, v in self._judged.items()}

    def _check(self, number: int, decided: Decided) -> None:
        if not 1 <= number <= len(self.draft.items):
            raise InputError(f"The file has no sentence {number}")
        own = self.draft.sentence(number)
        tree = self._first(number, decided).sentence if number in self._judged else own
        decisions.check(own, decisions.cells_of(tree), decided)

    def _first(self, number: int, decided: Decided) -> Verdict:
        """A tree that was parsed again holds the decisions of that time.

        Once one of those is undone, the sentence is parsed afresh, so that nothing of it is left.
        """
        verdict = self.found.verdict(number)
        if not (self.reparsed and self.draft.outdates(number, verdict.sentence, decided)):
            return verdict
        if number not in self._afresh:
            try:
                self._afresh[number] = self.found.again(number, self.draft.bare(number))
            except InputError:  # As when the file lacks tags, and this model has no tagger.
                self._afresh[number] = verdict
        return self._afresh[number]

    def _tree(self, number: int) -> Sentence:
        """A sentence that this review could not judge may have decisions from an earlier one."""
        if number in self._judged:
            return self.verdict(number).sentence
        return self.draft.sentence(number)

    def _annotated(self, number: int) -> Annotated:
        decided = self.decisions.get(number, {})
        checked = decisions.checked_words(self.draft.sentence(number), decided)
        tree = decisions.settled(decisions.cells_of(self._tree(number)), decided, checked)
        return Annotated(number, self._words[number], tree, checked)

    def _left(self, rows: pd.DataFrame) -> pd.DataFrame:
        places = zip(rows["sentence"], rows["word"], strict=True)
        return rows.loc[[not self.decisions.get(number, {}).get(word) for number, word in places]]
