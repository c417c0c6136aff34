"""What UD's validator would say against a corrected tree. The annotator is told, and decides."""

from collections.abc import Iterator, Sequence

from tremula.parsers.labeller import rules
from tremula.parsers.labeller.relations import RELATIONS, without_subtype
from tremula.review.decisions import Cells
from tremula.text.treebank import Sentence


def objections(sentence: Sentence, before: Sequence[Cells], after: Sequence[Cells]) -> list[str]:
    """The faults of the tree `after` that the tree `before` did not have."""
    old = set(_faults(sentence, before))
    return [fault for fault in dict.fromkeys(_faults(sentence, after)) if fault not in old]


def _faults(sentence: Sentence, tree: Sequence[Cells]) -> Iterator[str]:
    names = ["", *(f"“{form}”" for form in sentence.forms)]
    facts = [rules.word_facts(c.tag, feats) for c, feats in zip(tree, sentence.feats, strict=True)]
    taken: set[tuple[int, int]] = set()
    for word, (head, deprel, tag) in enumerate(tree, 1):
        if not head:
            continue
        name, bit, above = names[word], rules.bit_of(deprel), tree[head - 1]
        leads_phrase = any(c.head == word and rules.bit_of(c.deprel) == rules.FIXED for c in tree)
        if without_subtype(deprel) not in RELATIONS:
            yield f"{deprel} is not one of UD’s relations."
        elif not facts[word - 1] & bit and not leads_phrase:
            yield f"{name} cannot be both {tag} and {deprel}."
        if bit & rules.HEAD_FIRST and head > word:
            yield f"{name} has the relation {deprel}, so its head must come before it."
        allowed = rules.DEPENDENTS[rules.role_of(above.deprel)]
        if facts[head - 1] & rules.IS_POSSESSIVE:
            allowed |= rules.OF_POSSESSIVE
        is_leaf = above.deprel == "punct" and deprel != "punct"
        if is_leaf or not (allowed & bit or facts[word - 1] & rules.IS_NEGATION):
            yield f"With the relation {above.deprel}, {names[head]} cannot have {name} as {deprel}."
        for group, role in ((rules.SUBJECT, "subject"), (rules.OBJECT, "object")):
            if bit & group:
                if (head, group) in taken:
                    yield f"{names[head]} has more than one {role}."
                taken.add((head, group))
        if deprel == "punct" and _is_crossed(tree, word):
            yield f"The arc of {name} crosses another, which punctuation may not."


def _is_crossed(tree: Sequence[Cells], word: int) -> bool:
    left, right = sorted((word, tree[word - 1].head))
    arcs = (sorted((other, cells.head)) for other, cells in enumerate(tree, 1))
    return any(a < left < b < right or left < a < right < b for a, b in arcs)
