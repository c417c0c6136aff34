"""What a review found: the ranked arcs, the sentences that it could not judge, and the export."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from tremula.base.errors import InputError
from tremula.review.doubt import Verdict
from tremula.review.highlights import highlighted
from tremula.review.panel import Panel
from tremula.text import treebank
from tremula.text.treebank import Invalid, Sentence

DEFAULT_TOP = 5.0

_COLUMNS = (
    *("rank", "doubt", "sentence", "sent_id", "word", "form", "source", "deprel"),
    *("head", "head_form", "confidence", "rival", "rival_form", "rival_confidence"),
    *("other_rivals", "text"),
    *("kind", "upos", "suggested_head", "suggested_deprel", "suggested_upos", "reason"),
)


@dataclass(frozen=True, eq=False)
class Review:
    """`verdicts` has one item for each sentence of the file. `plan` says who judged them."""

    verdicts: Sequence[Verdict | Invalid]
    plan: str
    panels: Mapping[int, Panel] = field(default_factory=dict, repr=False)  # By sentence number.
    punctuation: bool = False  # Whether it is ranked.
    provisional: bool = False

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """The unchecked words, most doubtful first: `sentence`, from 1, `word` and `doubt`."""
        judged = {n: v for n, v in enumerate(self.verdicts, 1) if isinstance(v, Verdict)}
        places = {number: self._ranked(verdict) for number, verdict in judged.items()}
        arcs = pd.DataFrame(
            {
                "sentence": np.repeat(list(places), list(map(len, places.values()))),
                "word": np.concatenate(list(places.values())) + 1,
                "doubt": np.concatenate([judged[n].doubt[i] for n, i in places.items()]),
            }
        )
        return arcs.sort_values("doubt", ascending=False, kind="stable", ignore_index=True)

    def _ranked(self, verdict: Verdict) -> np.ndarray:
        return np.flatnonzero(~(verdict.checked | (verdict.punctuation & (not self.punctuation))))

    def top(self, percent: float = DEFAULT_TOP) -> pd.DataFrame:
        """The first rows of `ranking`. An arc that is in no doubt at all is never among them."""
        check_top(percent)
        arcs = self.ranking.head(math.ceil(round(len(self.ranking) * percent / 100, 6)))
        return arcs[arcs["doubt"] > 0]

    def queue(self, percent: float = DEFAULT_TOP) -> pd.DataFrame:
        """The rows of `top`, sentence by sentence. Each sentence stands where its first row did."""
        arcs = self.top(percent)
        turns = arcs.groupby("sentence", sort=False).ngroup()
        return arcs.iloc[np.argsort(turns.to_numpy(), kind="stable")].reset_index(drop=True)

    def table(self, percent: float = DEFAULT_TOP) -> pd.DataFrame:
        """The top arcs in full, each with its likelier annotation and the reason."""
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

    def again(self, number: int, sentence: Sentence) -> Verdict:
        """The verdict of the same judges on a changed sentence, around its checked words."""
        self.verdict(number)
        return self.panels[number].verdict(sentence)

    @cached_property
    def problems(self) -> pd.DataFrame:
        """The sentences that could not be judged, each with the line at fault and the cause."""
        numbered = enumerate(self.verdicts, 1)
        rows = [(n, v.error.line, v.error.cause) for n, v in numbered if isinstance(v, Invalid)]
        return pd.DataFrame(rows, columns=["sentence", "line", "cause"])

    def summary(self) -> dict[str, int]:
        """Counts of ranked arcs, and of sentences by what became of them."""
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
            highlighted(treebank.with_columns(verdict.sentence, columns), marked.get(number, []))
            if isinstance(verdict, Verdict)
            else treebank.with_columns(verdict, columns).unchanged()
            for number, verdict in enumerate(self.verdicts, 1)
        )

    def _row(self, rank: int, number: int, word: int) -> tuple[object, ...]:
        verdict, i = self.verdict(number), word - 1
        sentence = verdict.sentence
        forms, head = ("(root)", *sentence.forms), int(sentence.gold()[i])
        rivals = [(rival, forms[rival], share) for rival, share in verdict.rivals_of(word)]
        found = verdict.finding(word)
        return (
            *(rank, verdict.doubt[i], number, sentence.id, word, forms[word]),
            *("parser" if verdict.supplied[i] else "file", sentence.deprels[i]),
            *(head, forms[head], verdict.confidence[i]),
            *(rivals[0] if rivals else (None, "", None)),
            "; ".join(f"{rival} {form} {share:.2f}" for rival, form, share in rivals[1:]),
            sentence.text,
            *(found.kind, sentence.tags[i], found.head, found.deprel, found.tag, found.reason),
        )


def check_top(percent: float) -> None:
    if not 0 < percent <= 100:
        raise InputError(f"The percentage of arcs must be above 0 and at most 100, not {percent:g}")
