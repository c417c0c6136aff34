"""Each limit in docs/formats.md, from both sides, in a process with little memory and time."""

import gzip
import io
import json
import multiprocessing
import os
import resource
import struct
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import tremula
from tests.conftest import STORED, need
from tests.models.test_odd_files import contents, packed, use_fit, with_value
from tremula import InputError, const, tagger
from tremula.base import limits
from tremula.measure.systems import System
from tremula.models import corpora
from tremula.models.given import GivenModel
from tremula.parsers.encoder.head import Head, Sizes
from tremula.parsers.given.parser import GivenLists, GivenScores
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter

MB = 1_000_000
MEMORY, SECONDS = 400 * MB, 20
STATUS = Path("/proc/self/statm")
LOADERS = {"mixed": tremula.load, "tagger": tagger.load, "constituency": const.load}


def under_caps(memory, seconds, function, *args):
    held = int(STATUS.read_text().split()[0]) * resource.getpagesize()
    caps = {
        resource.RLIMIT_AS: held + memory,
        resource.RLIMIT_CPU: int(sum(os.times()[:2])) + seconds,
    }
    before = {kind: resource.getrlimit(kind) for kind in caps}
    for kind, cap in caps.items():
        resource.setrlimit(kind, (cap, before[kind][1]))
    try:
        return function(*args)
    finally:
        for kind, old in before.items():
            resource.setrlimit(kind, old)


@pytest.fixture(scope="module")
def capped():
    """Call a function in another process, which may grow by `memory` and work for `seconds`."""
    need(STATUS.exists(), "needs Linux, to cap memory")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(load_the_kernels).result()

        def capped(function, *args, memory=MEMORY, seconds=SECONDS):
            return pool.submit(under_caps, memory, seconds, function, *args).result()

        yield capped


def load_the_kernels():
    """They may have to be compiled, which is not what the caps are about."""
    sampled_shape(2, 3)
    sampled_shape(200, 3)
    phrase_words(io.BytesIO(b"a/DT"))
    split_characters("a b")


def test_the_cap_on_memory_holds(capped):
    with pytest.raises(MemoryError):
        capped(bytearray, 2 * MEMORY)


def bomb(path, piece, start=b"", size=2_000 * MB):
    """A small gzip file that unpacks to `start`, and then `size` bytes of `piece` repeated."""
    path = path / "bomb.gz"
    path.write_bytes(
        gzip.compress(start) + gzip.compress(piece * (MB // len(piece))) * (size // MB)
    )
    return path


def rows(words):
    return "".join(
        f"{i}\tw\t_\tNOUN\t_\t_\t{i - 1}\tdep\t_\t_\n" for i in range(1, words + 1)
    ).encode()


def sentence_of(words):
    return tremula.read(io.BytesIO(rows(words)))[0]


def lengths(source):
    return [len(sentence) for sentence in tremula.read(source)]


def upload_size(path):
    return sum(1 for _ in corpora.uploaded(path.name, path.read_bytes()).stream())


def given_shape(kind, source, words, max_bytes=None):
    sentence = sentence_of(words)
    return GivenModel.read(kind, source, [sentence], max_bytes).parser.array(sentence).shape


def sampled_shape(words, k, sigma=None, seed=0):
    model, sentence = tremula.load(STORED / "mixed-v1.npz"), sentence_of(words)
    trees = model.sample(sentence, k, sigma=sigma, seed=seed)
    assert model.label(sentence, trees.mom()).count("root") == 1
    return trees.heads.shape


def phrase_words(source):
    model = const.load(STORED / "constituency-v1.npz")
    return [len(model.parse(tree, beam=5)) for tree in const.read(source)]


def typed_words(source):
    return [
        item.error.cause if isinstance(item, treebank.Invalid) else len(item)
        for item in raw.stream(source, Splitter.untrained("English"), lines=True)
    ]


def test_words_in_a_sentence(capped):
    assert capped(sampled_shape, 1_000, 3) == (3, 1_000)
    with pytest.raises(InputError, match=r"line 1001: .*limit of 1,000 words"):
        capped(lengths, io.BytesIO(rows(1_001)))


def test_k_sigma_and_seed(capped):
    assert capped(sampled_shape, 5, 10_000, 20, 2**32 - 1) == (10_000, 5)
    for arguments, limit in [
        ((10_001,), "to 10,000"),
        ((1, 20.01), "to 20"),
        ((1, 1, 2**32), "to 4,294,967,295"),
    ]:
        with pytest.raises(InputError, match=limit):
            capped(sampled_shape, 5, *arguments)


def kbest_phrases(k):
    return len(const.load(STORED / "constituency-v1.npz").kbest([("a", "DT")] * 5, k))


def test_kbest_phrase_structures(capped):
    assert 100 < capped(kbest_phrases, 1_000) <= 1_000
    with pytest.raises(InputError, match="from 1 to 1,000"):
        capped(kbest_phrases, 1_001)


def test_lines_in_a_sentence(capped):
    assert capped(lengths, io.BytesIO((b"#\n" * 9_998 + rows(2) + b"\n") * 2)) == [2, 2]
    with pytest.raises(InputError, match=r"line 1: .*limit of 10,000 lines"):
        capped(lengths, io.BytesIO(b"#\n" * 9_999 + rows(2)))


def test_words_and_phrases_in_a_bracketed_tree(capped):
    def tree(words, phrases):
        return io.BytesIO(b"(S " * phrases + b"(DT a)" * words + b")" * phrases)

    assert capped(phrase_words, io.BytesIO(b"a/DT " * 400)) == [400]
    [largest] = capped(const.read, tree(400, 4_000))
    assert (len(largest), len(largest.spans)) == (400, 4_000)
    for larger in (tree(401, 1), tree(1, 4_001), io.BytesIO(b"a/DT " * 401)):
        with pytest.raises(InputError, match=r"line 1: .*limit of 400 words"):
            capped(const.read, larger)


def test_typed_text(capped):
    lines = ["a " * 1_000, "a" * 20_000, "a " * 1_001, "a-" * 10_000, "a" * 20_001]
    lines.append("a/" + "." * 19_000 + "x")
    assert capped(typed_words, io.BytesIO("\n".join(lines).encode())) == [
        *(1_000, 1),
        *["The sentence is over the limit of 1,000 words"] * 2,
        "The sentence is over the limit of 20,000 characters",
        4,
    ]


def test_tags_of_a_tagger():
    tags = [f"T{i}" for i in range(101)]
    assert len(tagger.train([treebank.from_words(tags[1:], tags[1:])], epochs=1).tags) == 100
    with pytest.raises(InputError, match="limit of 100"):
        tagger.train([treebank.from_words(tags, tags)])


def test_an_upload_and_a_line_of_50_mb(capped, tmp_path):
    sentence = (b"# " + b"x" * 9_900).ljust(10_000 - 2 - len(rows(1))) + b"\n" + rows(1) + b"\n"
    assert capped(upload_size, bomb(tmp_path, sentence, size=50 * MB)) == 5_000
    with pytest.raises(InputError, match="text is over the limit of 50 MB"):
        capped(upload_size, bomb(tmp_path, sentence, b"\n", 50 * MB))
    record = b'{"heads": [[0]]}'
    assert capped(given_shape, GivenLists, bomb(tmp_path, b" ", record, 49 * MB), 1) == (1, 1)
    with pytest.raises(InputError, match="line 1: The line is over the limit of 50 MB"):
        capped(given_shape, GivenLists, bomb(tmp_path, b" ", record, 50 * MB), 1)


def test_sentences_in_an_upload(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UPLOAD_SENTENCES", 3)
    assert len(corpora.uploaded("a", rows(1) * 3).read()) == 3
    assert len(const.read(io.BytesIO(b"a/DT\n" * 3), MB)) == 3
    with pytest.raises(InputError, match="a: The file is over the limit of 3 sentences"):
        corpora.uploaded("a", rows(1) * 4).read()
    with pytest.raises(InputError, match="limit of 3 sentences"):
        const.read(io.BytesIO(b"a/DT\n" * 4), MB)


read_lists = partial(given_shape, GivenLists, words=1)


@pytest.mark.parametrize(
    ("read", "start", "piece", "size", "cause"),
    [
        (upload_size, b"", rows(1) + b"\n", 2_000, "limit of 50 MB"),
        (upload_size, b"", b"\n", 2_000, "limit of 50 MB"),
        (partial(const.read, max_bytes=50 * MB), b"", b"(S (DT a))", 2_000, "limit of 50 MB"),
        *(
            (read, b"", b"a", 2_000, "line 1: .*50 MB")
            for read in (lengths, const.read, typed_words)
        ),
        (lengths, b"", b"#\n", 2_000, "limit of 10,000 lines"),
        (lengths, b"", b"#" * (MB - 1) + b"\n", 2_000, "lines or 50 MB"),
        (lengths, b"", b"Plain text\n", 2_000, "This is plain text"),
        (lengths, rows(1_001), b"1002\n", 2_000, "limit of 1,000 words"),
        (lengths, b"1", b"\tab", 49, "columns where 10"),
        (const.read, b"", b"(S\n", 2_000, "4,000 phrases"),
        (const.read, b"", b"a/DT ", 49, "limit of 400 words"),
        (read_lists, b'{"heads": [', b"[0],", 49, "limit of 10,000 trees"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_gzip_bombs(capped, tmp_path, read, start, piece, size, cause):
    with pytest.raises(InputError, match=cause):
        capped(read, bomb(tmp_path, piece, start, size * MB))


def test_trees_in_a_list(capped):
    def line(k):
        return io.BytesIO(json.dumps({"heads": [list(range(50))] * k}).encode())

    assert capped(given_shape, GivenLists, line(10_000), 50) == (10_000, 50)
    with pytest.raises(InputError, match="10,000 trees"):
        capped(given_shape, GivenLists, line(10_001), 50)


def npy_header(shape, kind="|u1"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": kind, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


def with_member(original, key, start, megabytes=0, claimed=None, method=zipfile.ZIP_DEFLATED):
    """An .npz in which one member is `start` and then zeros, and may lie about its size."""
    packer = zlib.compressobj(wbits=-15)
    head, zeros = (
        packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH) for part in (start, bytes(MB))
    )
    size, crc = len(start) + megabytes * MB, zlib.crc32(start)
    for _ in range(megabytes if size <= limits.MAX_UPLOAD_BYTES else 0):
        crc = zlib.crc32(bytes(MB), crc)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as new:
        if original:
            with zipfile.ZipFile(STORED / f"{original}-v1.npz") as old:
                for name in sorted(set(old.namelist()) - {f"{key}.npy"}):
                    new.writestr(name, old.read(name))
        new.writestr(f"{key}.npy", head + zeros * megabytes + packer.flush())
        member = new.filelist[-1]  # The directory is written last, from these.
        member.compress_type, member.CRC, member.file_size = method, crc, claimed or size
    return file


def loads(kind, source):
    return LOADERS[kind](source) is not None


def test_a_models_size(capped):
    def model(megabytes):
        return with_member("constituency", "more", npy_header((megabytes * MB,)), megabytes)

    assert capped(const.load, model(49), limits.MAX_UPLOAD_BYTES).recipe.hidden > 0
    with pytest.raises(InputError, match="limit of 50 MB"):
        capped(const.load, model(50), limits.MAX_UPLOAD_BYTES)
    for kind in LOADERS:
        with pytest.raises(InputError, match="limit of 500 MB"):
            capped(loads, kind, with_member(kind, "more", npy_header((500 * MB,)), 500))


def test_a_models_header_of_10_mb(capped):
    with np.load(STORED / "tagger-v1.npz") as file:
        header = file["header"].tobytes()
    under, over = (
        with_member("tagger", "header", npy_header((size,)) + header.ljust(size))
        for size in (10 * MB - 200, 10 * MB)
    )
    assert capped(loads, "tagger", under)
    with pytest.raises(InputError, match="limit of 10 MB"):
        capped(loads, "tagger", over)


LIES = {
    "small, but a bomb": (npy_header((8,)), 2_000, 136),
    "not an array, and a bomb": (b"text", 2_000, 136),
    "an array header of 4 GB": (b"\x93NUMPY\x02\x00" + struct.pack("<I", 2**32 - 1), 2_000, 136),
    "a vast shape": (npy_header((10**6, 10**6), "<f8"), 0),
    "a vast shape of empty items": (npy_header((10**12,), "|V0"), 0),
    "larger than it is": (npy_header((MB,)), 0, 2 * MB),
}


@pytest.mark.parametrize("lie", LIES)
def test_npz_files_that_lie(capped, lie):
    for kind in LOADERS:
        with pytest.raises(InputError, match="is cut short or damaged"):
            capped(loads, kind, with_member(kind, "header", *LIES[lie]))
    with pytest.raises(InputError, match=r"\(arr_0\) for sentence 1 is damaged"):
        capped(given_shape, GivenScores, with_member(None, "arr_0", *LIES[lie]), 1)


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_compression_that_cannot_be_bounded_is_refused(method):
    with pytest.raises(InputError, match="not a Tremula tagger"):
        tagger.load(with_member("tagger", "more", npy_header((0,)), method=method))


def test_a_matrix_of_scores(capped):
    file = io.BytesIO()
    np.savez_compressed(file, np.zeros((1_001, 1_001)))
    assert capped(given_shape, GivenScores, file, 1_000, 50 * MB) == (1_001, 1_001)
    vast = with_member(None, "arr_0", npy_header((2_000 * MB,)), 2_000)
    for max_bytes, cause in ((None, "limit of 1,000 words"), (50 * MB, "limit of 50 MB")):
        with pytest.raises(InputError, match=cause):
            capped(given_shape, GivenScores, vast, 1_000, max_bytes)


def test_columns_of_conllu_plus(capped):
    def file(columns, words):
        names = " ".join(f"X:{i}" for i in range(columns - 2))
        lines = (f"{i + 1}\t" + "_\t" * (columns - 2) + "w\n" for i in range(words))
        return io.BytesIO(f"# global.columns = ID {names} FORM\n{''.join(lines)}".encode())

    assert capped(lengths, file(100, 1_000)) == [1_000]
    for columns in (101, MB):
        with pytest.raises(InputError, match=r"line 1: .*limit of 100 columns"):
            capped(lengths, file(columns, 1))


def split_characters(text, model=STORED / "mixed-v2.npz"):
    sentences = raw.stream(io.BytesIO(text.encode()), tremula.load(model).splitter)
    return sum(len(form) for sentence in sentences for form in sentence.forms)


@pytest.mark.filterwarnings("ignore::tremula.base.notes.Note")
@pytest.mark.parametrize("unit", ["Dogs bark. ", "a", "a.", "a@", "学", "e\u0301\u0301", "🇧"])
def test_raw_text_that_fills_the_widest_window(capped, unit):
    text = unit * (300_000 // len(unit))
    assert capped(split_characters, text) == len(text.replace(" ", ""))


def test_a_splitter_with_a_vast_number_of_rival_expansions(capped):
    header, arrays = contents("splitter")

    def model(rivals):
        rules = [["", "al", [], ["a", str(i % 10)], True] for i in range(rivals)]
        return packed(with_value(header, ("meta", "splitter", "expansions"), rules), arrays)

    assert capped(split_characters, "al " * 3_000, model(30)) == 6_000
    with pytest.raises(InputError, match="too many ways to expand"):
        capped(split_characters, "al " * 3_000, model(50_000))


def parses_a_long_sentence(file):
    model, sentence = tremula.load(file), sentence_of(200)
    return len(model.label(sentence, model.parse(sentence)))


@pytest.mark.parametrize(("part", "atom"), [("parser", "ht "), ("labeller", "word.t ")])
def test_a_models_templates(capped, part, atom):
    header, arrays = contents("graph-v3")

    def model(count, characters):
        templates = [(atom * (200 // len(atom))).ljust(characters)] * count
        return packed(with_value(header, ("meta", part, "templates"), templates), arrays)

    assert capped(parses_a_long_sentence, model(1_000, 200)) == 200
    for larger in (model(1_001, 200), model(1, 201)):
        with pytest.raises(InputError, match="limit of 1,000 feature templates of 200 characters"):
            capped(parses_a_long_sentence, larger)


def restored_weights(*sizes):
    arrays = {}
    for name, shape in Sizes(*sizes).shapes().items():
        arrays |= {name: np.zeros(shape, np.int8), f"{name}.units": np.ones(shape[0], np.float16)}
    return sum(array.size for array in Head.restore(arrays).weights.values())


def test_the_size_of_a_head(capped):
    assert 19 * MB < capped(restored_weights, 1_536, 1_180, 256, 256) < 20 * MB
    for larger in ((1_536, 1_240, 256, 256), (1_536, 320, 257, 256)):
        with pytest.raises(InputError, match="limit of 20,000,000 weights, or 256 numbers"):
            capped(restored_weights, *larger)


def test_a_fit_of_1_mb(capped, tmp_path):
    fit = (STORED / "fit-v1.json").read_bytes()
    use_fit(io.BytesIO(fit.ljust(MB)))
    with pytest.raises(InputError, match="limit of 1 MB"):
        capped(use_fit, bomb(tmp_path, b" ", fit))


def test_a_system_of_100_000_characters():
    spec = "name=A,model=english"
    assert System.parse(spec.ljust(100_000)) == System.parse(spec)
    with pytest.raises(InputError, match="limit of 100,000 characters"):
        System.parse(spec.ljust(100_001))
