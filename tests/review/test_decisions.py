"""Decisions, the tree that follows from them, and the file that is written back."""

import gzip
import io
import random
from functools import cache
from itertools import product

import pytest
from udtools import Validator
from udtools.incident import Error

from tests.trees import is_tree
from tremula import InputError, Sentence
from tremula.models import corpora
from tremula.review import decisions, elsewhere
from tremula.review.decisions import Cells
from tremula.review.draft import Draft
from tremula.review.enhanced import mirrored
from tremula.review.objections import objections
from tremula.text import treebank


@cache
def validator(level):
    return Validator(level=level, output=None)


def errors(text, level=2):
    state = validator(level).validate_file_handle(io.StringIO(text))
    return [found.testid for found in state.error_tracker if isinstance(found, Error)]


def cells(head):
    return Cells(head, "obj" if head else "root", "NOUN")


def test_any_decisions_that_a_tree_can_hold_give_a_tree_and_move_no_word_needlessly():
    n = 4
    trees = [heads for heads in product(range(n + 1), repeat=n) if is_tree(heads)]
    sentence = Sentence.from_words(["a", "b", "c", "d"])
    for wishes in product([None, *range(n + 1)], repeat=n):
        decided = {word: cells(head) for word, head in enumerate(wishes, 1) if head is not None}
        if not any(all(w in (None, h) for w, h in zip(wishes, t, strict=True)) for t in trees):
            with pytest.raises(InputError, match=r"word"):
                decisions.check(sentence, list(map(cells, trees[0])), decided)
            continue
        for old in trees:
            tree = list(map(cells, old))
            new = decisions.settled(tree, decided, set(decided))
            laid_over = [decided.get(word, own) for word, own in enumerate(tree, 1)]
            assert is_tree([c.head for c in new])
            assert all(new[word - 1] == wanted for word, wanted in decided.items())
            assert all((c.head == 0) == (c.deprel == "root") for c in new)
            assert new == laid_over or not is_tree([c.head for c in laid_over])
        decisions.check(sentence, tree, decided)


@pytest.mark.parametrize(
    "wrong",
    [
        {9: cells(2)},
        {0: cells(2)},
        {1: cells(9)},
        {1: cells(-1)},
        {1: Cells(2, "obj\tx", "NOUN")},
        {1: Cells(2, "a|b", "NOUN")},
        {1: Cells(2, "", "NOUN")},
        {1: Cells(2, "root", "NOUN")},
        {1: Cells(2, "obj", "NOUN\n")},
    ],
    ids=str,
)
def test_what_would_spoil_the_file_is_refused(cases, wrong):
    with pytest.raises(InputError):
        Draft.of_text((cases / "clean.conllu").read_text("utf-8")).text({1: wrong})


@pytest.mark.parametrize(
    "name",
    [
        *("bom", "crlf", "no-final-newline", "extra-blank-lines", "no-blank-between"),
        *("lower-case-tags", "comments-and-misc", "conll-x", "cycle"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_only_the_decided_row_changes(cases, name, pack):
    broken = b"# odd\r\n1\tno columns \n \n"
    content = (cases / f"{name}.conllu").read_bytes()
    content = content if name == "bom" else broken + content
    corpus = corpora.uploaded("mine", pack(content))
    draft = Draft.of_corpus(corpus, list(corpus.items()))
    assert draft.text({}).encode() == content

    last = len(draft.items)
    tag = draft.sentence(last).tags[3]
    saved = draft.text({last: {4: Cells(2, "acl", tag)}})
    pairs = zip(content.splitlines(True), saved.encode().splitlines(True), strict=True)
    [(old, new)] = [(a.split(b"\t"), b.split(b"\t")) for a, b in pairs if a != b]
    assert new[6:8] == [b"2", b"acl"] and new[:6] == old[:6]
    misc, end = old[9].rstrip(), old[9][len(old[9].rstrip()) :]
    assert new[9] == (b"" if misc == b"_" else misc + b"|") + b"Checked=Yes" + end
    assert treebank.checked(Draft.of_text(saved).sentence(last)) == (0, 0, 0, 1, 0)


def test_a_check_that_the_file_came_with_holds_until_it_is_taken_back(cases):
    text = (cases / "clean.conllu").read_text("utf-8")
    first = Draft.of_text(text)
    second = Draft.of_text(first.text({1: {2: decisions.cells_of(first.sentence(1))[1]}}))
    new_root = {1: Cells(0, "root", "PRON")}
    with pytest.raises(InputError, match="“She” and 2 “saw”"):
        second.text({1: new_root})
    assert second.text({1: new_root | {2: None}}) == first.text({1: new_root})
    assert second.text({1: {2: None}}) == text


@pytest.mark.filterwarnings("ignore:The file is written back with columns")
@pytest.mark.parametrize("name", ["plus-six-columns", "plus-ten-reordered"])
def test_conllu_plus_keeps_its_columns(cases, name):
    draft = Draft.of_text((cases / "other-tools" / f"{name}.conllup").read_text("utf-8"))
    saved = Draft.of_text(draft.text({2: {4: Cells(2, "amod", "ADJ")}})).sentence(2)
    assert decisions.cells_of(saved)[3] == (2, "amod", "ADJ") and treebank.checked(saved)[3]


def test_a_probability_goes_with_the_cell_that_it_was_for():
    row = "{}\t{}\t_\tNOUN\t_\t_\t{}\t{}\t_\tHeadProb=0.50|RelProb=0.40\n"
    draft = Draft.of_text(row.format(1, "a", 0, "root") + row.format(2, "b", 1, "obj"))
    assert draft.text({1: {2: Cells(1, "nmod", "NOUN")}}).endswith("\tHeadProb=0.50|Checked=Yes\n")


@pytest.mark.parametrize(
    ("deps", "old", "new", "expected"),
    [
        ("2:obj", ("2", "obj"), (4, "nsubj"), "4:nsubj"),
        ("2:nmod:with", ("2", "nmod"), (3, "obl"), "3:obl:with"),
        ("2:nmod:with", ("2", "nmod"), (2, "obj"), "2:obj"),
        ("2:obj|3.1:obj|10:obj", ("2", "obj"), (4, "obj"), "3.1:obj|4:obj|10:obj"),
        ("2:obj|3:obj", ("2", "obj"), (3, "obj"), "3:obj"),
        ("3:ref", ("2", "obj"), (4, "obj"), "3:ref"),
        ("_", ("2", "obj"), (4, "obj"), "_"),
    ],
)
def test_deps_follows_the_arc_that_it_mirrored(deps, old, new, expected):
    assert mirrored([deps], [old], [Cells(*new, "X")]) == [expected]


@pytest.fixture(scope="module")
def english(treebanks):
    [path] = (treebanks / "ud-2.16" / "UD_English-EWT").glob("*-dev.conllu*")
    return [sentence for sentence in treebank.read(path)[:150] if len(sentence) > 3]


def test_random_decisions_leave_a_real_file_valid(english):
    draft, chance = Draft.of_text("".join(map(treebank.write, english))), random.Random(0)
    every = {}
    for number, sentence in enumerate(english, 1):
        tree, decided = decisions.cells_of(sentence), {}
        for word in chance.sample(range(1, len(tree) + 1), 3):
            wish = decided | {word: cells(chance.randrange(len(tree) + 1))}
            try:
                decisions.check(sentence, tree, wish)
                decided = wish
            except InputError:
                pass
        every[number] = decided
    assert sum(map(len, every.values())) > 200
    assert errors(draft.text(every)) == errors(draft.text({}))


def test_objections_are_the_validators(english):
    chance, agreed = random.Random(1), []
    for sentence in english[:80]:
        draft, tree = Draft.of_text(treebank.write(sentence)), decisions.cells_of(sentence)
        word = chance.choice([w for w, own in enumerate(tree, 1) if own.head])
        deprel = chance.choice(["nsubj", "obj", "det", "conj", "case", "amod", "dep", "nmod"])
        decided = {word: tree[word - 1]._replace(deprel=deprel)}
        new = set(errors(draft.text({1: decided}), 3)) - set(errors(draft.text({}), 3))
        said = objections(sentence, tree, decisions.settled(tree, decided, {word}))
        agreed.append((bool(new), bool(said)))
    assert {(True, True), (False, False)} == set(agreed)


def test_the_same_words_are_found_where_they_are_annotated_the_old_way():
    def annotated(number, text, heads, checked=()):
        words = elsewhere.folded(text.split())
        return elsewhere.Annotated(number, words, list(map(cells, heads)), set(checked))

    corrected = annotated(1, "ate fish raw", [0, 1, 1], [3])
    others = [
        corrected,
        annotated(2, "we Ate good fish RAW", [2, 0, 4, 2, 4]),
        annotated(3, "ate fish raw", [0, 1, 2], [3]),  # It is checked.
        annotated(4, "sold fish raw", [0, 1, 2]),  # The new head is not there.
        annotated(5, "ate meat raw", [0, 1, 2]),  # The old one is not.
        annotated(6, "fish raw ate", [3, 1, 0]),  # The new one is on the other side.
    ]
    assert list(elsewhere.places(corrected, 3, cells(2), others)) == [(2, 5, cells(2))]
    assert not list(elsewhere.places(corrected, 3, cells(1), others))
    corrected.tree[2] = Cells(1, "obj", "ADJ")
    assert [p.sentence for p in elsewhere.places(corrected, 3, cells(1), others)] == [2, 4, 5, 6]
