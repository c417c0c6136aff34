"""Checking that a column of heads is a tree."""

from collections.abc import Sequence


def tree_fault(cells: Sequence[str]) -> tuple[int, str] | None:
    """The first word at which a HEAD column fails to be a tree, and why."""
    n = len(cells)
    heads = [0]
    for word, cell in enumerate(cells, 1):
        if cell == "_":
            return word, f"word {word} has no head"
        if not cell.isdecimal() or len(cell) > 20:
            return word, f"the head of word {word} is {cell[:20]!r}, which is not a word's number"
        if int(cell) > n:
            return word, f"word {word} has head {cell}, but there are only {n} words"
        heads.append(int(cell))
    reached_from = [-1] + [0] * n
    for start in range(1, n + 1):
        word = start
        while not reached_from[word]:
            reached_from[word] = start
            word = heads[word]
        if reached_from[word] == start:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            if len(cycle) == 1:
                return word, f"word {word} is its own head"
            return min(cycle), f"words {_listed(sorted(cycle))} head each other in a cycle"
    roots = [word for word in range(1, n + 1) if heads[word] == 0]
    if len(roots) > 1:
        return roots[1], f"words {_listed(roots)} have head 0, but a tree has one root"
    return None


def _listed(numbers: Sequence[int]) -> str:
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
