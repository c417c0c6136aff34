"""Groups of templates that read the same few parts of a state, so that one sum serves many."""

from collections.abc import Sequence

# A template joins the first group that covers the places it reads. With more groups each would be
# summed less often, but every state adds up one sum from each.
_COVERS = (
    "s0 q0 dq",
    "s0 s1 d",
    "s0 s1 d q0 dq s2",
    "s0 s1 q0 s0lc s0rc s0vl s0vr",
    "s0 s1 s1lc s1rc s1vl s1vr",
)
MOST_GROUPS = len(_COVERS) + 1  # The last is for the rest.


def grouped(places: Sequence[set[str]]) -> list[list[int]]:
    """The templates' numbers in each group, given the places that each template reads."""
    groups: list[list[int]] = [[] for _ in range(MOST_GROUPS)]
    for number, read in enumerate(places):
        covering = (i for i, cover in enumerate(_COVERS) if read.issubset(cover.split()))
        groups[next(covering, -1)].append(number)
    return [group for group in groups if group]
