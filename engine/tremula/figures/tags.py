"""Lists of tag sequences as tables, and their marginals as a Plotly heatmap."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tremula.figures import heatmap
from tremula.figures.arcs import CROSS
from tremula.figures.palette import WRONG, translucent
from tremula.figures.text import escape_xml, right_to_left, shorten
from tremula.measure.tags import accuracy
from tremula.tagger.taglist import TagList, Tags


def marginal_table(forms: Sequence[str], sequences: TagList) -> pd.DataFrame:
    """A row for each tag that the list gives to a word."""
    words, tags = np.nonzero(sequences.marginals.T)
    return pd.DataFrame(
        {
            "word": words + 1,
            "form": [forms[word] for word in words.tolist()],
            "tag": [sequences.tags[tag] for tag in tags],
            "marginal": sequences.marginals[tags, words],
        }
    )


def sequence_table(sequences: TagList, gold: Tags | None) -> pd.DataFrame:
    """A row for each distinct sequence, commonest first."""
    distinct, counts = sequences.distinct()
    table = pd.DataFrame(
        {"count": counts, "tags": [" ".join(distinct[i]) for i in range(len(counts))]}
    )
    return table if gold is None else table.assign(accuracy=distinct.accuracy(gold))


def tag_heatmap(
    forms: Sequence[str], sequences: TagList, colour: str, gold: Tags | None
) -> go.Figure:
    """A column a word and a row a tag, with the vote dotted and the gold tags framed."""
    n = len(forms)
    tags = sorted({*sequences.tags, *(gold or ())})
    shares = np.zeros((len(tags), n))
    shares[[tags.index(tag) for tag in sequences.tags]] = sequences.marginals
    labels = [heatmap.label(tag) for tag in tags]
    text = [[f"{heatmap.label(form)} is {label}" for form in forms] for label in labels]
    vote, right = ([tags.index(tag) for tag in row] for row in (sequences.vote(), gold or ()))
    traces = [
        heatmap.cells(shares, colour, text=text, hovertemplate="%{text}: %{z:.0%}<extra></extra>"),
        *heatmap.marks("vote", vote, right or None, float(np.clip(380 / n, 9, 18))),
    ]
    return heatmap.framed(traces, forms, labels, 90 + 18 * len(tags))


def sequences_html(
    forms: Sequence[str], rows: Mapping[str, Tags], vote: Tags, colour: str, gold: Tags | None
) -> str:
    """A column a word. The keys of `rows` are HTML.

    A tag that differs from the vote is tinted, and one that differs from gold bears a cross.
    """

    def cell(word: int, tag: str) -> str:
        wrong = f'<b style="color:{WRONG}">{CROSS}</b>' if gold and tag != gold[word] else ""
        tint = f' class="other" style="background:{translucent(colour, 0.22)}"'
        return f"<td><span{tint * (tag != vote[word])}>{escape_xml(tag)}{wrong}</span></td>"

    def row(name: str, tags: Tags) -> str:
        score = f"<td>{accuracy(tags, gold):.0f}%</td>" if gold else ""
        cells = "".join(map(cell, range(len(tags)), tags))
        return f'<tr><th><bdi dir="ltr">{name}</bdi></th>{score}{cells}</tr>'

    words = "".join(f"<th><bdi>{escape_xml(shorten(form, 24))}</bdi></th>" for form in forms)
    return (
        f'<div class="sequences" dir="{"rtl" if right_to_left(forms) else "ltr"}" tabindex="0">'
        f"<table><thead><tr><th></th>{'<td>Accuracy</td>' if gold else ''}{words}</tr></thead>"
        f"<tbody>{''.join(map(row, rows, rows.values()))}</tbody></table></div>"
    )


def doubtful_sentence(lists: Sequence[TagList]) -> int:
    """The index of the list whose members differ most, among those of a fair size."""
    fits = [6 <= sequences.numbers.shape[1] <= 14 for sequences in lists]
    return max(range(len(lists)), key=lambda i: (fits[i], lists[i].pairwise_distance()))
