"""The K best single-root trees in O(Kn²) (Camerini et al. 1980; Zmigrod et al. 2021).

The trees not yet listed fall into parts, each defined by arcs that it requires and arcs that it
bars. A part's best tree is listed already. Its runner-up is the best tree without one of that
tree's arcs, and once that is listed too, the part splits on this arc.
"""

import numpy as np

from tremula.base.jit import kernel
from tremula.base.stopping import slices
from tremula.lists.spanning import Workspace, best_tree, decode, workspace

_ARCS_AT_ONCE = 10**7  # A fraction of a second, after which the work can be stopped.

# A part's rules are a chain, which it shares with the part that it split from. Rule 0 ends it.
_RULE = np.dtype(
    [("head", np.int32), ("word", np.int32), ("required", np.bool_), ("before", np.int32)],
    align=True,
)
# There is one part for each listed tree. Scores are relative to the first tree's, so that a large
# common part rounds nothing away.
_PART = np.dtype(
    [
        ("rule", np.int32),  # The newest rule in its chain.
        ("word", np.int32),  # A word whose head the runner-up changes, or 0 if there is none.
        ("score", np.float64),
        ("runner_up", np.float64),
    ],
    align=True,
)


def best_trees(scores: np.ndarray, k: int) -> np.ndarray:
    """Heads (K, n) of up to k distinct trees, best first. -inf bars an arc."""
    scores = np.ascontiguousarray(scores, np.float64)
    trees = np.tile(best_tree(scores), (k, 1))
    parts, rules = np.zeros(k, _PART), np.zeros(2 * k, _RULE)
    work, count, old = workspace(len(scores)), 1, 0
    for more in slices(k, _ARCS_AT_ONCE // scores.size):
        count, old = _list(scores, trees[: more.stop], count, old, parts, rules, work)
        if count < more.stop:
            break
    return trees[:count]


@kernel(allocates=True)
def _list(
    scores: np.ndarray,
    trees: np.ndarray,
    count: int,
    old: int,
    parts: np.ndarray,
    rules: np.ndarray,
    work: Workspace,
) -> tuple[int, int]:
    """Fill `trees` after the first `count`, of which the last split from part `old`.

    Returns both numbers as they then are.
    """
    allowed = np.empty((len(scores), len(scores)))
    for new in range(count, len(trees)):
        for changed in (old, new - 1):
            part = parts[changed]
            _restrict(scores, rules, part.rule, allowed)
            loss, part.word = _cheapest_change(allowed, trees[changed])
            part.runner_up = part.score - loss
        old = _leader(parts[:new])
        word = parts[old].word
        if not word:
            return new, old
        for number, part, required in (
            (2 * new, parts[new], False),
            (2 * new - 1, parts[old], True),
        ):
            rule = rules[number]
            rule.head, rule.word, rule.required = trees[old, word - 1], word, required
            rule.before, part.rule = parts[old].rule, number
        _restrict(scores, rules, parts[new].rule, allowed)
        decode(allowed, trees[new], work)
        for word in range(1, len(scores)):
            gain = scores[trees[new, word - 1], word] - scores[trees[0, word - 1], word]
            parts[new].score += gain
    return len(trees), old


@kernel
def _leader(parts: np.ndarray) -> int:
    """The part with the best runner-up, and the oldest of those that tie.

    A scan compiles much faster than a heap, and costs less than a tree up to K in the thousands.
    """
    best = 0
    for other in range(1, len(parts)):
        this, that = parts[other], parts[best]
        if (this.runner_up, that.rule) > (that.runner_up, this.rule):
            best = other
    return best


@kernel
def _restrict(scores: np.ndarray, rules: np.ndarray, newest: int, out: np.ndarray) -> None:
    size = len(scores)
    for head in range(size):
        for word in range(size):
            out[head, word] = scores[head, word]
    while newest:
        rule = rules[newest]
        for head in range(size):
            if (head == rule.head) != rule.required:
                out[head, rule.word] = -np.inf
        newest = rule.before


@kernel(allocates=True)
def _cheapest_change(scores: np.ndarray, heads: np.ndarray) -> tuple[float, int]:
    """How far the runner-up is behind the best tree `heads`, and a word whose head it changes.

    The word is 0 if there is no other tree. This is Camerini's NEXT: Chu-Liu-Edmonds again, noting
    each node's second choice. Working up from the leaves of the known tree, a cycle is always an
    arc back from a descendant, and ties cannot lead to another tree.
    """
    size = len(scores)
    below = np.zeros((size, size), np.bool_)
    depth = np.zeros(size, np.int64)
    for word in range(1, size):
        above = word
        while above:
            below[above, word] = True
            depth[word] += 1
            above = heads[above - 1]

    # A node is a contracted piece of the tree, known by its top word. Its row holds the gain from
    # giving it each other head in place of its own.
    gains = np.empty((size, size))
    node_of = np.arange(size)
    least, changed = np.inf, 0
    for level in range(size - 1, 0, -1):
        for node in range(1, size):
            if depth[node] != level:
                continue
            own, row = heads[node - 1], gains[node]
            for head in range(size):
                row[head] = -np.inf if head == own else scores[head, node]
            kept = scores[own, node]
            while True:
                # The root arc is the last resort, as in `spanning`.
                back, best = 0, kept if own else -np.inf
                for head in range(1, size):
                    if below[node, head] and node_of[head] != node and row[head] > best:
                        back, best = head, row[head]
                if not back:
                    break
                kept -= best
                for head in range(size):
                    row[head] -= best
                member = node_of[back]
                while member != node:
                    for head in range(size):
                        row[head] = max(row[head], gains[member, head])
                        if node_of[head] == member:
                            node_of[head] = node
                    member = node_of[heads[member - 1]]
            for head in range(size):
                row[head] -= kept
                if not below[node, head] and (head == 0) == (own == 0) and -row[head] < least:
                    least, changed = -row[head], node
    return least, changed
