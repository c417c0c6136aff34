"""Keeping the DEPS column in step with a tree that has been corrected."""

from collections.abc import Sequence

from tremula.parsers.labeller.relations import without_subtype
from tremula.review.decisions import Cells

# In DEPS these add the word that marks them, as in obl:with.
_MARKED = ({"nmod", "obl"}, {"acl", "advcl"})

Edge = tuple[str, str]


def mirrored(deps: Sequence[str], old: Sequence[Edge], new: Sequence[Cells]) -> list[str]:
    """Each word's DEPS, with its new arc in place of any that repeated its `old` HEAD and DEPREL.

    >>> mirrored(["2:nmod:with|5:obl"], [("2", "nmod")], [Cells(0, "root", "NOUN")])
    ['0:root|5:obl']
    """
    given = [_edges(cell) for cell in deps]
    arcs = [(str(cells.head), cells.deprel) for cells in new]
    graph = [
        {_moved(edge, was, arc) for edge in edges}
        for edges, was, arc in zip(given, old, arcs, strict=True)
    ]
    if graph != given:
        for word in _reached(given) - _reached(graph):  # UD wants a path from the root to each.
            graph[word - 1].add(arcs[word - 1])
    return [
        cell if edges == before else "|".join(map(":".join, sorted(edges, key=_order)))
        for cell, edges, before in zip(deps, graph, given, strict=True)
    ]


def _edges(cell: str) -> set[Edge]:
    return set() if cell == "_" else {edge.partition(":")[::2] for edge in cell.split("|")}


def _moved(edge: Edge, old: Edge, new: Edge) -> Edge:
    if old == new or edge[0] != old[0] or not f"{edge[1]}:".startswith(f"{old[1]}:"):
        return edge
    both = {without_subtype(old[1]), without_subtype(new[1])}
    keeps_marker = old[1] == new[1] or any(both <= group for group in _MARKED)
    return new[0], new[1] + edge[1][len(old[1]) :] * keeps_marker


def _reached(graph: Sequence[set[Edge]]) -> set[int]:
    """The words that hang, at some remove, on the root or on an empty node."""
    reached = {0}
    while more := {
        word
        for word, edges in enumerate(graph, 1)
        if word not in reached and any(not h.isdecimal() or int(h) in reached for h, _ in edges)
    }:
        reached |= more
    return reached


def _order(edge: Edge) -> tuple[list[int], str]:
    return [int(part) for part in edge[0].split(".") if part.isdecimal()], edge[1]
