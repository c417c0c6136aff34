"""Trees as left-corner derivations, and back, with both of Henderson's transforms.

A frequent unary chain is projected as one label, such as ("S", "VP"). Chomsky adjunction,
[X [X ...] Y], is derived as [X ...] and then a `modify` in place of Y's `attach`.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from tremula.const.tree import TOP, Span, Tree

PREDICT, ATTACH, MODIFY, PROJECT = range(4)
KINDS = ("predict", "attach", "modify", "project")

Label = tuple[str, ...]
"""A chain of phrase labels, outermost first. Most have one link."""


class Decision(NamedTuple):
    kind: int
    label: Label = ()


def frequent_chains(trees: Iterable[Tree], min_count: int) -> set[Label]:
    """Unary chains seen at least `min_count` times below the top of a tree.

    A chain at the top, such as CAPTION over S, would have to be guessed at the first word.
    """
    counts: Counter[Label] = Counter()
    for tree in trees:
        chain: Label = ()
        for outer, inner in zip(tree.spans[1:], tree.spans[2:], strict=False):
            if outer[1:] == inner[1:]:
                chain = (*(chain or (outer.label,)), inner.label)
                counts[chain] += 1
            else:
                chain = ()
    return {chain for chain, count in counts.items() if count >= min_count}


def derive(tree: Tree, chains: Container[Label] = ()) -> list[Decision]:
    """The decisions that build `tree`, from the stack [ROOT] back to [ROOT]."""
    children = tree.children()
    labels = [""] * len(tree) + [span.label for span in tree.spans] + [TOP]
    # ROOT takes one child, so several top-level phrases are first joined under TOP.
    first = children[-1][0] if len(children[-1]) == 1 else len(children) - 1
    decisions = []
    agenda: list[int | Decision] = [Decision(ATTACH), first]
    while agenda:
        node = agenda.pop()
        if isinstance(node, Decision):
            decisions.append(node)
        elif node < len(tree):
            decisions.append(Decision(PREDICT))
        else:
            label: Label = (labels[node],)
            below = children[node]
            while len(below) == 1 and (*label, labels[below[0]]) in chains:
                label, below = (*label, labels[below[0]]), children[below[0]]
            while len(below) == 2 and labels[below[0]] == label[-1]:
                agenda += [Decision(MODIFY), below[1]]
                below = children[below[0]]
            for child in reversed(below[1:]):
                agenda += [Decision(ATTACH), child]
            agenda += [Decision(PROJECT, label), below[0]]
    return decisions


class Node(NamedTuple):
    """An entry of the stack. A word has no label."""

    label: Label
    start: int


class Configuration(NamedTuple):
    stack: list[Node]  # Without ROOT.
    closed: list[Span]  # The phrases that can no longer grow, inner ones first.
    position: int  # The number of words predicted.


def replay(decisions: Iterable[Decision]) -> Configuration:
    """Where a derivation, or the start of one, leads."""
    stack: list[Node] = []
    closed: list[Span] = []
    position = 0
    for kind, label in decisions:
        if kind == PREDICT:
            stack.append(Node((), position))
            position += 1
            continue
        top = stack.pop()
        closed += _phrases(top, position)
        if kind == PROJECT:
            stack.append(Node(label, top.start))
        elif kind == MODIFY and stack[-1].label != (TOP,):
            closed.append(Span(stack[-1].label[-1], stack[-1].start, top.start))
    return Configuration(stack, closed, position)


def build(sentence: Tree, decisions: Sequence[Decision]) -> Tree:
    """The tree of a whole derivation, with the transforms undone."""
    return sentence.with_spans(reversed(replay(decisions).closed))


def _phrases(node: Node, end: int) -> Iterator[Span]:
    return (Span(label, node.start, end) for label in reversed(node.label) if label != TOP)
