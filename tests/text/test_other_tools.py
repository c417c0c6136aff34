"""Files as other tools write them: tests/cases/other-tools/README.md gives the right results."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT
from tremula import InputError, Sentence, const
from tremula.base import notes
from tremula.const import brackets
from tremula.text import treebank

CASES = ROOT / "tests" / "cases"
OTHER = CASES / "other-tools"
CLEAN = (CASES / "clean.conllu").read_bytes()


def read(data):
    return tremula.read(io.BytesIO(data.encode() if isinstance(data, str) else data))


def content(sentences):
    return [(s.forms, s.tags, s.heads.tolist(), s.deprels) for s in sentences]


def file_of(*trees):
    """Each tree is its heads, or its heads and the one relation that all its words have."""
    pairs = [tree if isinstance(tree, tuple) else (tree, "_") for tree in trees]
    return "".join(
        "".join(f"{i}\tw\t_\tX\t_\t_\t{h}\t{deprel}\t_\t_\n" for i, h in enumerate(heads, 1)) + "\n"
        for heads, deprel in pairs
    )


@pytest.mark.parametrize("name", ["chain", "zeros"])
def test_a_placeholder_is_no_tree(name):
    path = OTHER / f"placeholder-{name}.conllu"
    with notes.collected() as said:
        sentences = tremula.read(path)
    assert [(s.heads, treebank.fault_of(s)) for s in sentences] == [(None, None)] * 2
    assert len(said) == 1
    assert "placeholder" in said[0]
    with pytest.raises(InputError, match="placeholder"):
        tremula.train(sentences)
    assert "".join(map(treebank.write, sentences)).encode() == path.read_bytes()


@pytest.mark.parametrize(
    ("trees", "real"),
    [
        ([[0]], [1]),
        ([([0, 1, 2], "obj")], [1]),
        ([[0], [0, 1, 2], [0]], [0, 0, 0]),
        ([[0], [0, 0], [0]], [0, 0, 0]),
        ([([0, 0], "ROOT")], [0]),
        ([[0, 1], [2, 0], [0, 1, 2], [0]], [1, 1, 1, 1]),  # A treebank without relations.
        ([([2, 0], "obj"), [0, 1, 2], ([0], "root")], [1, 0, 1]),
        ([[2, 0], *[[0, 1, 2, 3, 4, 5]] * 4, [2, 0]], [1, 0, 0, 0, 0, 1]),
        ([[0]] * 300, [1] * 300),
    ],
)
def test_a_chain_is_judged_with_the_sentences_around_it(trees, real):
    with notes.collected() as said:
        assert [s.heads is not None for s in read(file_of(*trees))] == real
    assert len(said) == (not all(real))


@pytest.mark.parametrize(
    "name", ["plus-six-columns.conllup", "plus-ten-reordered.conllup", "empty-lemma.conllu"]
)
def test_other_columns_are_read_and_written_back(name):
    original = (OTHER / name).read_text("utf-8")
    sentences = read(original)
    assert content(sentences) == content(read(CLEAN))
    assert "".join(map(treebank.write, sentences)) == original
    written = "".join(treebank.write(s, range(len(s)), misc={"P": "1" * len(s)}) for s in sentences)
    head = sentences[0]._origin.layout.place(treebank.HEAD)
    for old, new in zip(original.split("\n"), written.split("\n"), strict=True):
        row = old.split("\t")
        if row[0].isdigit():
            row[head : head + 2] = str(int(row[0]) - 1), "root" if row[0] == "1" else "dep"
            row[-1] = "P=1"
        assert new == "\t".join(row)
    second = sentences[1]
    assert content(read(treebank.preamble(second) + treebank.write(second))) == content([second])


def test_columns_that_a_plus_file_lacks_are_added_to_every_row():
    text = "# global.columns = FORM ID\nab\t1-2\na\t1\nb\t2\n\nc\t7\n\n"
    with notes.collected() as said:
        items = treebank.stream(io.BytesIO(text.encode()))
        first, bad = (treebank.with_columns(item, treebank.PARSED_COLUMNS) for item in items)
        written = treebank.write(first, [2, 0], tags="XX") + bad.unchanged()
    assert written.replace("\t", " ").split("\n") == [
        "# global.columns = FORM ID UPOS HEAD DEPREL MISC",
        *("ab 1-2 _ _ _ _", "a 1 X 2 dep _", "b 2 X 0 root _", "", "c 7 _ _ _ _", "", ""),
    ]
    assert [text.split(": ")[1] for text in said] == ["UPOS, HEAD, DEPREL, MISC."]
    with pytest.raises(InputError, match="must name ID and FORM"):
        read("# global.columns = ID UPOS\n1\tX\n")


def test_joined_files_may_each_have_their_own_columns():
    text = b"".join(path.read_bytes() for path in sorted(OTHER.glob("plus-*")))
    assert content(read(text)) == content(read(CLEAN)) * 2
    assert "".join(map(treebank.write, read(text))).encode() == text


def test_any_cell_but_the_form_may_be_empty():
    assert content(read(CLEAN.replace(b"\t_", b"\t"))) == content(read(CLEAN))


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("path", [CASES / "clean.conllu", OTHER / "plus-six-columns.conllup"])
def test_line_ends_and_the_byte_order_mark_are_kept(path, end, mark):
    saved = path.read_bytes().replace(b"3\tthe", b"9\tthe").replace(b"early .", b"early . ")
    saved = mark + saved.replace(b"\n", end)
    bad, good = treebank.stream(io.BytesIO(saved))
    assert (bad.unchanged() + treebank.write(good, good.heads, good.deprels)).encode() == saved


def test_stale_deps_gets_a_note_only_when_the_tree_changes():
    sentence = tremula.read(OTHER / "stale-deps.conllu")[1]
    with notes.collected() as said:
        treebank.write(sentence, sentence.heads)
        assert not said
        text = treebank.write(sentence, [2, 3, 0, 3, 3])
    assert treebank.cells_of(read(text)[0], treebank.DEPS) == ("0:root", *["1:dep"] * 4)
    assert "DEPS" in said[0]


def test_a_token_of_white_space_is_a_word():
    [sentence] = tremula.read(OTHER / "space-token.conllu")
    assert sentence.forms == ("Rain", " ", "fell", ".")
    assert not treebank.foreign_tags(sentence)


def test_a_historical_corpus_has_only_its_text():
    with notes.collected() as said:
        first, second = const.read(OTHER / "historical.psd")
    assert first.words == ("The", "miller", "sold", "flour", ".")
    assert str(second) == (
        "(TOP (IP (CONJ and) (VBD said) (CP (IP (NP (PRO it)) (BED was) (ADJP (ADJ good)))) (. .)))"
    )
    assert len(said) == 1
    text = "( (CODE <P_1>))\n( (FRAG (WNP-1 0) (NP *T*-1) (VB *) (NUM 0)) (ID A,1))"
    with notes.collected():
        assert [str(tree) for tree in brackets.from_lines([text])] == ["(TOP (FRAG (NUM 0)))"]
    [modern] = brackets.from_lines(["(S (SYM *) (CD 0) (UH *hugs*) (NN ID))"])
    assert len(modern) == 4


@pytest.mark.parametrize("bad", ["(S (NP (N b)) (V c)", "(S (NP (N b))) (V c))", "(S (NP b c))"])
def test_a_faulty_tree_in_an_upload_is_left_out(bad):
    text = f"(S (N a)\n  (V a))\n{bad}\n(S (N d) (V d))\n"
    trees, [fault] = brackets.read_skipping(io.BytesIO(text.encode()), 1000)
    assert ([tree.words for tree in trees], fault.line) == ([("a", "a"), ("d", "d")], 3)


def zipped(*names):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        for name in names:
            file.writestr(name, b"\xff\n")
    return stream.getvalue()


KINDS = {
    "a Tremula model": zipped("header.npy"),
    "a Word document": zipped("[Content_Types].xml", "word/document.xml"),
    "an Excel workbook": zipped("[Content_Types].xml", "xl/workbook.xml"),
    "a PDF": b"%PDF-1.7\n%\xe2\xe3\n",
    "a Python pickle": pickle.dumps([1]),
    "a bzip2 archive": bz2.compress(CLEAN),
    "CoNLL-U": CLEAN,
    "phrase structure in brackets": (OTHER / "historical.psd").read_bytes(),
    "JSON": b'{"sent_id": "s1", "heads": [[0]]}\n',
    "plain text": "Où est-il?\tLà.\n\nIl pleut.\n".encode(),
}
READERS = {
    "CoNLL-U": tremula.read,
    "phrase structure in brackets": const.read,
    "a Tremula model": lambda file: tremula.load(file),
}


@pytest.mark.parametrize(
    ("wanted", "kind"), [(wanted, kind) for wanted in READERS for kind in KINDS if kind != wanted]
)
def test_a_file_of_another_kind_is_called_that(wanted, kind):
    untagged = (READERS[wanted], kind) == (const.read, "plain text")
    with pytest.raises(InputError, match="has no tag" if untagged else f"This is {kind}, not "):
        READERS[wanted](io.BytesIO(KINDS[kind]))


def test_a_title_above_the_sentences_does_not_make_the_file_plain_text():
    title, *sentences = treebank.stream(io.BytesIO(b"My corpus\n\n" + CLEAN))
    assert (title.error.line, content(sentences)) == (1, content(read(CLEAN)))


@pytest.mark.parametrize(("module", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz")])
def test_an_open_file_that_decompresses_itself(tmp_path, module, suffix):
    path = tmp_path / f"a.conllu.{suffix}"
    path.write_bytes(module.compress(CLEAN))
    with module.open(path) as file:
        assert content(tremula.read(file)) == content(read(CLEAN))
        assert not file.closed
    with module.open(path, "rt") as file, pytest.raises(InputError, match="binary mode"):
        tremula.read(file)
    path.write_bytes(path.read_bytes()[:-20])
    with module.open(path) as file, pytest.raises(InputError, match="cut short"):
        tremula.read(file)


def test_other_open_files(tmp_path):
    file = io.BytesIO(gzip.compress(CLEAN))
    assert content(tremula.read(file)) == content(read(CLEAN))
    assert not file.closed
    with tarfile.open(tmp_path / "ud.tar.gz", "w:gz") as tar:
        tar.add(CASES / "clean.conllu", "a")
    with tarfile.open(tmp_path / "ud.tar.gz") as tar:
        assert content(tremula.read(tar.extractfile("a"))) == content(read(CLEAN))
    with pytest.raises(InputError, match="a tar archive"):
        tremula.read(tmp_path / "ud.tar.gz")


@pytest.mark.parametrize(
    "source", [None, 3, CLEAN, CLEAN.decode(), [CASES], np.zeros(2), Sentence.from_words(["a"])]
)
def test_what_is_not_a_file_is_refused(source):
    with pytest.raises(InputError, match="path"):
        tremula.read(source)
