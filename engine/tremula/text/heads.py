"""Checking that a column of heads is a tree, or a part of one."""

from collections.abc import Sequence

FREE = -1
"""In an array of heads: one that is not known, or not fixed."""


def tree_fault(cells: Sequence[str], partial: bool = False) -> tuple[int, str] | None:
    """The first word at which a HEAD column fails to be a tree, and why.

    A `partial` column may have _ for some heads.
    """
    n = len(cells)
    heads, roots = [0], []
    for word, cell in enumerate(cells, 1):
        if cell == "_":
            if not partial:
                return word, f"word {word} has no head"
            heads.append(0)
            continue
        if not cell.isdecimal() or len(cell) > 20:
            return word, f"the head of word {word} is {cell[:20]!r}, which is not a word's number"
        if int(cell) > n:
            return word, f"word {word} has head {cell}, but there are only {n} words"
        heads.append(int(cell))
        if not heads[-1]:
            roots.append(word)
    if cycle := cycle_in(heads):
        if len(cycle) == 1:
            return cycle[0], f"word {cycle[0]} is its own head"
        return cycle[0], f"words {listed(cycle)} head each other in a cycle"
    if len(roots) > 1:
        return roots[1], f"words {listed(roots)} have head 0, but a tree has one root"
    return None


def cycle_in(heads: Sequence[int]) -> list[int]:
    """The words of the first cycle, in order, if there is one. `heads[0]` stands for the root."""
    reached_from = [-1] + [0] * (len(heads) - 1)
    for start in range(1, len(heads)):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word]
        if reached_from[word] == start:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            return sorted(cycle)
    return []


def listed(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
