"""What a review found: the ranked arcs, the sentences that it could not judge, and the export."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.review.doubt import Verdict
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

DEFAULT_TOP = 5.0

_HIGHLIGHT = "highlight deprels"  # ConlluEditor's comment, which names each arc by its dependent.
_COLUMNS = (
    *("rank", "doubt", "sentence", "sent_id", "word", "form", "source", "deprel"),
    *("head", "head_form", "confidence", "rival", "rival_form", "rival_confidence"),
    *("other_rivals", "text"),
)


@dataclass(frozen=True, eq=False)
class Review:
    """`verdicts` has one item for each sentence of the file. `plan` says who judged them."""

    verdicts: Sequence[Verdict | Invalid]
    plan: str

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """Every arc, most doubtful first: its `sentence`, counted from 1, `word` and `doubt`."""
        doubts = {n: v.doubt for n, v in enumerate(self.verdicts, 1) if isinstance(v, Verdict)}
        arcs = pd.DataFrame(
            {
                "sentence": np.repeat(list(doubts), [len(doubt) for doubt in doubts.values()]),
                "word": np.concatenate([np.arange(1, len(d) + 1) for d in doubts.values()]),
                "doubt": np.concatenate(list(doubts.values())),
            }
        )
        return arcs.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)

    def top(self, percent: float = DEFAULT_TOP) -> pd.DataFrame:
        """The first rows of `ranking`. An arc that is in no doubt at all is never among them."""
        check_top(percent)
        arcs = self.ranking.head(math.ceil(round(len(self.ranking) * percent / 100, 6)))
        return arcs[arcs["doubt"] > 0]

    def table(self, percent: float = DEFAULT_TOP) -> pd.DataFrame:
        """The top arcs in full, each with the model's likeliest other heads."""
        arcs = self.top(percent)
        places = enumerate(zip(arcs["sentence"], arcs["word"], strict=True), 1)
        rows = [self._row(rank, number, word) for rank, (number, word) in places]
        table = pd.DataFrame(rows, columns=_COLUMNS)
        return table.astype({"rival": "Int64", "rival_confidence": float}).round(4)

    def verdict(self, number: int) -> Verdict:
        """The verdict on the sentence with this number, counted from 1."""
        verdict = self.verdicts[number - 1]
        if isinstance(verdict, Invalid):
            raise verdict.error
        return verdict

    @cached_property
    def problems(self) -> pd.DataFrame:
        """The sentences that could not be judged, each with the line at fault and the cause."""
        numbered = enumerate(self.verdicts, 1)
        rows = [(n, v.error.line, v.error.cause) for n, v in numbered if isinstance(v, Invalid)]
        return pd.DataFrame(rows, columns=["sentence", "line", "cause"])

    def summary(self) -> dict[str, int]:
        """Counts of arcs, and of sentences by what became of them."""
        judged = [verdict for verdict in self.verdicts if isinstance(verdict, Verdict)]
        annotated = [verdict for verdict in judged if not verdict.parsed]
        return {
            "arcs": len(self.ranking),
            "annotated": len(annotated),
            "parsed": len(judged) - len(annotated),
            "problems": len(self.problems),
        }

    def conllu(self, percent: float = DEFAULT_TOP) -> str:
        """The whole file, with the top arcs highlighted for ConlluEditor."""
        arcs = self.top(percent)
        marked: dict[int, list[int]] = {}
        for number, word in sorted(zip(arcs["sentence"], arcs["word"], strict=True)):
            marked.setdefault(number, []).append(word)
        # Parsed sentences may have gained columns of CoNLL-U Plus, which the others then need.
        columns = treebank.PARSED_COLUMNS if self.summary()["parsed"] else ()
        return "".join(
            _highlighted(treebank.with_columns(verdict.sentence, columns), marked.get(number, []))
            if isinstance(verdict, Verdict)
            else treebank.with_columns(verdict, columns).unchanged()
            for number, verdict in enumerate(self.verdicts, 1)
        )

    def _row(self, rank: int, number: int, word: int) -> tuple[object, ...]:
        verdict, i = self.verdict(number), word - 1
        sentence = verdict.sentence
        forms, head = ("(root)", *sentence.forms), int(sentence.gold()[i])
        rivals = [(rival, forms[rival], share) for rival, share in verdict.rivals_of(word)]
        return (
            *(rank, verdict.doubt[i], number, sentence.id, word, forms[word]),
            *("parser" if verdict.parsed else "file", sentence.deprels[i]),
            *(head, forms[head], verdict.confidence[i]),
            *(rivals[0] if rivals else (None, "", None)),
            "; ".join(f"{rival} {form} {share:.2f}" for rival, form, share in rivals[1:]),
            sentence.text,
        )


def check_top(percent: float) -> None:
    if not 0 < percent <= 100:
        raise InputError(f"The percentage of arcs must be above 0 and at most 100, not {percent:g}")


def _highlighted(sentence: Sentence, words: Sequence[int]) -> str:
    """Highlights that are there already stay: an annotator has yet to check them."""
    if not words:
        return treebank.write(sentence)
    old = " ".join(treebank.comments_of(sentence, _HIGHLIGHT)).split()
    marks = dict.fromkeys([*old, *map(str, words)])
    return treebank.write(sentence, comments={_HIGHLIGHT: " ".join(marks)})
