"""A model or a fit with any one part made odd either works, or is refused in one message."""

import io
import json
import random
from functools import partial, reduce
from operator import getitem

import numpy as np
import pytest

import tremula
from tests.conftest import ROOT, STORED
from tests.trees import is_tree
from tremula import InputError, const, tagger
from tremula.models import fits, given, multilingual
from tremula.text import treebank
from tremula.text.writer import with_cells

pytestmark = pytest.mark.filterwarnings("ignore::tremula.base.notes.Note")

SENTENCES = tremula.read(ROOT / "tests" / "cases" / "clean.conllu")
TEXT = "Dogs don't bark. Vamos al mar del sur a darle 学生."

ODD_VALUES = [None, True, -1, 0, 7, 10**30, 10**400, 0.5, np.nan, [], [[]], [1], {}]
ODD_VALUES += ["", " ", "x", "a\tb", "a\nb", "\ud800"]
ODD_ARRAYS = {
    "empty": lambda array: array[:0],
    "short": lambda array: array[:-1],
    "nested": lambda array: array[None],
    "one number": lambda array: array.flat[0],
    "reversed": lambda array: array[::-1],
    "big-endian": lambda array: array.astype(">i8"),
    "text": lambda array: array.astype("S1"),
    "NaN": lambda array: np.full(array.shape, np.nan),
    "high": lambda array: np.full_like(array, 127),
    "zero": np.zeros_like,
}


def assert_writes(sentence, **cells):
    """What a model puts into a file must leave it CoNLL-U."""
    for column, values in cells.items():
        sentence = with_cells(sentence, {getattr(treebank, column): values})
    [again] = tremula.read(io.BytesIO(treebank.write(sentence).encode()))
    assert again.forms == sentence.forms


def use_model(model, sentence=SENTENCES[1]):
    trees = model.sample(sentence, 6)
    assert is_tree(trees.mom().tolist()) and is_tree(model.kbest(sentence, 2)[0].tolist())
    assert np.isfinite(model.confidence(sentence, trees)).all()
    assert_writes(sentence, DEPREL=model.label(sentence, trees[0]))


def use_parser(file):
    model = tremula.load(file)
    use_model(model)
    if model.tagger:
        for sentence in model.read_text(TEXT):
            assert_writes(sentence)


def use_tagger(file):
    assert_writes(SENTENCES[1], XPOS=tagger.load(file).sample(SENTENCES[1].forms, 3).vote())


def use_constituency(file):
    tree = const.load(file).sample([("Dogs", "NNS"), ("bark", "VBP")], 2).mom()
    assert str(tree).endswith(")") and tree.words == ("Dogs", "bark")


def use_fit(file):
    use_model(fits.with_fit(given.read_scores(STORED / "scores-v1.npz", SENTENCES), file))


USES = {
    **dict.fromkeys(["shift-reduce-v1", "graph-v1", "mixed-v1", "mixed-v2"], use_parser),
    **dict.fromkeys(["graph-v3", "splitter", "encoder"], use_parser),
    **dict.fromkeys(["tagger-v1", "tagger-v2"], use_tagger),
    "constituency-v1": use_constituency,
}


def unpacked(path):
    with np.load(path) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("header").tobytes()), arrays


def packed(header, arrays):
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return file


def contents(kind, folder=None):
    """A sound file's header and arrays. Two kinds are parts, put into a model of version 2."""
    if kind == "encoder":
        linear = tremula.load(STORED / "mixed-v2.npz")
        multilingual.shipped(linear, "English").save(folder / "model.npz")
        return unpacked(folder / "model.npz")
    header, arrays = unpacked(STORED / f"{'mixed-v2' if kind == 'splitter' else kind}.npz")
    if kind == "splitter":
        own, weights = unpacked(STORED / "splitter-v1.npz")
        header["meta"]["splitter"] = own["meta"]
        arrays |= {f"splitter.{key}": array for key, array in weights.items()}
    return header, arrays


def keys_in(value, path=()):
    """The way to each part of a JSON value; in a list, to the first parts."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in list(keys)[: 2 if len(keys) > (20 if isinstance(value, dict) else 5) else None]:
        yield (*path, key)
        yield from keys_in(value[key], (*path, key))


def odd_headers(header):
    """The way to each part, with each odd value for it. A text or a list may also be vast."""
    for keys in keys_in(header):
        old = reduce(getitem, keys, header)
        vast = []
        if old and isinstance(old, str | list):
            vast = [(old if type(old) is list else f"{old} ") * (5_000_000 // len(json.dumps(old)))]
        yield from ((keys, value) for value in ODD_VALUES + vast)


def with_value(header, keys, value):
    header = json.loads(json.dumps(header))
    reduce(getitem, keys[:-1], header)[keys[-1]] = value
    return header


def odd_models(kind, header, arrays):
    """Each change by its name, with a function that makes the file."""
    odd = {}
    for keys, value in odd_headers(header):
        make = partial(with_value, header, keys, value)
        odd[f"{keys} = {value!r:.20}"] = lambda make=make: packed(make(), arrays)
    for key, array in arrays.items():
        for name, change in ODD_ARRAYS.items():
            make = partial(change, array)
            odd[f"{key}: {name}"] = lambda k=key, make=make: packed(header, arrays | {k: make()})
    part = {"splitter": "splitter", "encoder": "encoder|blend|calibration"}.get(kind, "")
    return {name: make for name, make in odd.items() if any(p in name for p in part.split("|"))}


def use_or_refuse(use, file):
    try:
        use(file)
    except InputError as error:
        assert "\n" not in str(error) and len(str(error).encode(errors="replace")) < 500


@pytest.mark.parametrize("kind", USES)
def test_a_model_with_an_odd_part_works_or_is_refused(kind, tiny_encoder, tmp_path):
    header, arrays = contents(kind, tmp_path)
    USES[kind](packed(header, arrays))
    odd = odd_models(kind, header, arrays)
    for name in random.Random(0).sample(sorted(odd), 25):
        print(name)
        use_or_refuse(USES[kind], odd[name]())


@pytest.mark.parametrize(
    ("kind", "keys", "value"),
    [
        ("splitter", ("splitter", "expansions", 0, 3, 0), "\ud800"),
        ("graph-v3", ("labeller", "scheme", "roots", 0), "\ud800"),
        ("graph-v3", ("labeller", "scheme", "roots"), ["root"] * 10_000),
        ("tagger-v2", ("tags", 1), "a\tb"),
        ("graph-v3", ("training", "parser"), "a\n" * 10_000),
        ("mixed-v2", ("parser", "forward", "templates", 0), "s0t " * 10_000),
        ("constituency-v1", ("labels", 0, 0), "\ud800"),
        ("splitter", ("splitter", "expansions", 0, 3, 0), "a" * 501),
    ],
    ids=["word", "relation", "relations", "tag", "parser", "template", "label", "long word"],
)
def test_what_could_spoil_the_output_or_take_hours_is_refused_on_loading(kind, keys, value):
    header, arrays = contents(kind)
    with pytest.raises(InputError, match=r"^input: .{,400}$"):
        loader(kind)(packed(with_value(header, ("meta", *keys), value), arrays))


def loader(kind):
    return {"tagger": tagger, "constituency": const}.get(kind.partition("-")[0], tremula).load


@pytest.mark.parametrize(
    ("kind", "keys"),
    [
        ("graph-v3", ("labeller", "scheme", "roots", 0)),
        ("graph-v3", ("labeller", "scheme", "families", 0, 0)),
        ("graph-v1", ("training", "tags", 0)),
        ("mixed-v2", ("tagger", "tags", 0)),
        ("tagger-v1", ("tags", 0)),
        ("constituency-v1", ("labels", 0, 0)),
    ],
)
def test_a_models_labels_may_have_500_characters_and_no_more(kind, keys):
    header, arrays = contents(kind)
    old = reduce(getitem, keys, header["meta"])

    def load(length):
        label = f"{old}:".ljust(length, "x")
        return loader(kind)(packed(with_value(header, ("meta", *keys), label), arrays))

    load(500)
    with pytest.raises(InputError, match=r"^input: The .{,70} over the limit of 500 characters$"):
        load(501)


@pytest.mark.parametrize(
    ("command", "old"),
    [
        ("train --parser graph --delex", "det"),
        ("train --parser graph --delex", "DET"),
        ("tagger train", "DET"),
        ("const train --hidden 4", "NP"),
        ("const train --hidden 4", "DT"),
    ],
)
def test_training_refuses_the_labels_that_loading_would(run, command, old, cases, tmp_path):
    is_const, data, model = "const" in command, tmp_path / "data", tmp_path / "model.npz"
    brackets = "(S (NP (DT The) (NNS dogs)) (VP (VBP bark)))"
    text = brackets if is_const else (cases / "clean.conllu").read_text("utf-8")

    def train(length):
        data.write_text(text.replace(old, "X" * length, 1), "utf-8")
        return run(*command.split(), data, "--epochs", 1, "-o", model)

    refused = train(501)
    assert refused.status == 1 and "over the limit of 500 characters" in refused.err
    assert (is_const or "line 5" in refused.err) and not model.exists()
    assert train(500).status == 0
    loader("constituency" if is_const else command.split()[0])(model)


def test_a_fit_with_an_odd_part_works_or_is_refused():
    fit = json.loads((STORED / "fit-v1.json").read_bytes())
    for keys, value in odd_headers(fit):
        use_or_refuse(use_fit, io.BytesIO(json.dumps(with_value(fit, keys, value)).encode()))
