"""Closed families of contractions, whose rarer members a small treebank does not show.

A family is used only if the treebank expands its first member as it is written here.
"""

from collections.abc import Iterable

from tremula.text.splitter.multiword import Seen

_NOT = ("ei", "en", "et", "emme", "ette", "eivät")
_BEFORE_NOT = {"ett": "että", "mutt": "mutta", "miks": "miksi", "ell": "jos", "joll": "jos"}
_FAMILIES = (
    "ins in das, ans an das, aufs auf das, durchs durch das, fürs für das, hinters hinter das,"
    " übers über das, ums um das, unters unter das, vors vor das, hinterm hinter dem,"
    " überm über dem, unterm unter dem, vorm vor dem, beim bei dem",
    "aux à les, auquel à lequel, auxquels à lesquels, auxquelles à lesquelles, duquel de lequel,"
    " desquels de lesquels, desquelles de lesquelles",
    ",".join(
        f"{short}{verb} {word} {verb}" for short, word in _BEFORE_NOT.items() for verb in _NOT
    ),
)


def implied_by(own: Iterable[Seen]) -> dict[str, Seen]:
    """The contractions that a treebank with these multiword tokens implies, by their spelling."""
    seen = set(own)
    implied: dict[str, Seen] = {}
    for family in _FAMILIES:
        members = [(token, tuple(words)) for token, *words in map(str.split, family.split(","))]
        if members[0] in seen:
            implied |= {member[0]: member for member in members}
    tokens = {token for token, _ in seen}
    return {token: each for token, each in implied.items() if each in seen or token not in tokens}
