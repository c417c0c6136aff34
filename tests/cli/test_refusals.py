"""Bad settings and outputs are refused alike by every command and function that takes them."""

import io
import re
import shutil
from functools import partial

import numpy as np
import pytest
from typer.main import get_command

import tremula
from tests.conftest import ROOT, STORED
from tremula import InputError, KList, const, tagger
from tremula.cli import cli
from tremula.measure.sigma import learn_sigma

CLEAN, TREES = ROOT / "tests" / "cases" / "clean.conllu", ROOT / "data" / "demo" / "en.mrg"
PARSER, TAGGER, PHRASES = (STORED / f"{k}-v1.npz" for k in ("graph", "tagger", "constituency"))
COMMANDS = {
    "parse": [CLEAN, "-m", PARSER],
    "evaluate": [CLEAN, "-m", PARSER],
    "show": [CLEAN, "-m", PARSER, "-o", "out"],
    "learn-sigma": [CLEAN, "-m", PARSER, "-o", "out"],
    "compare": [CLEAN, "--system", f"model={PARSER}"],
    "review": [CLEAN, "-m", PARSER],
    "train": [CLEAN, "-o", "out"],
    "tagger train": [CLEAN, "-o", "out"],
    "tagger tag": [CLEAN, "-m", TAGGER],
    "tagger evaluate": [CLEAN, "-m", TAGGER],
    "const train": [TREES, "-o", "out"],
    "const parse": [TREES, "-m", PHRASES],
}
BAD = {
    "--sigma": (["nan", "inf", "-inf", "-0.1", "21"], "Sigma must be a number from 0 to 20"),
    "-k": ([0, -1, 10_001], "K must be a whole number from 1 to 10,000"),
    "--seed": ([-1, 2**32], "The seed must be a whole number"),
    "--noise": (["loud"], "The noise must be"),
    "--epochs": ([0], "The number of epochs must be"),
    "--threads": ([0], "The number of threads must be"),
}


def commands_with(option, command=None, name=""):
    command = command or get_command(cli)
    if any(option in parameter.opts for parameter in command.params):
        yield name
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands_with(option, inner, f"{name} {word}".strip())


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "option"), [(name, option) for option in BAD for name in commands_with(option)]
)
def test_every_command_refuses_a_bad_setting(run, tmp_path, name, option):
    values, cause = BAD[option]
    # Even where the method has no use for the setting.
    method = ["--method", "1best"] if name.endswith(("parse", "evaluate", "tag")) else []
    for value in values:
        ran = run(*name.split(), *COMMANDS[name], *method, option, value)
        assert (ran.status, ran.out) == (1, "")
        assert ran.err.startswith(f"tremula: {cause}") and "\n" not in ran.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", sorted(COMMANDS.keys() & set(commands_with("-o"))))
def test_an_output_that_cannot_be_is_refused_before_anything_is_read(run, tmp_path, name):
    (tmp_path / "file").touch()
    words = [
        *name.split(),
        "missing",
        *(w for w in COMMANDS[name][1:] if w not in ("-o", "out")),
        "-o",
    ]
    assert run(*words, ".").err == "tremula: .: This is a folder. Give a file's name"
    assert run(*words, "file/out").err.endswith("file is not a folder that you can write to")


@pytest.mark.parametrize(
    "command",
    [
        "train kept -o link",
        "train other --dev kept -o kept",
        "tagger train kept -o kept",
        "const train kept -o kept",
        "const train other --dev kept -o kept",
        "learn-sigma kept -m other -o kept",
        "parse other -m kept -o kept",
        "parse kept --save-lists kept",
        "parse other --scores kept --save-lists kept",
        "evaluate kept -o kept",
        "review other -m kept -o kept",
        "review other -m kept --csv kept",
        "const parse other -m kept -o kept",
    ],
)
def test_no_output_replaces_an_input_of_another_kind(run, tmp_path, command):
    shutil.copy(CLEAN, "kept")
    (tmp_path / "link").symlink_to("kept")
    assert "would replace the input" in run(*command.split()).err
    assert (tmp_path / "kept").read_bytes() == CLEAN.read_bytes()


def test_standard_output_takes_one_result_and_no_model(run):
    assert "a file each" in run("parse", CLEAN, "--save-lists", "-").err
    assert "cannot go to standard output" in run("train", CLEAN, "-o", "-").err


def test_every_function_refuses_a_bad_k_or_sigma():
    sentence = tremula.read(CLEAN)[0]
    parser = tremula.load(PARSER)
    models = [
        *((tremula.load(STORED / f"{k}-v1.npz"), sentence) for k in ("shift-reduce", "mixed")),
        (parser, sentence),
        (tagger.load(TAGGER), sentence.forms),
        (const.load(PHRASES), [("Dogs", "NNS")]),
    ]
    samplers = [partial(model.sample, words) for model, words in models]
    others = [partial(model.kbest, words) for model, words in models]
    others += [partial(parser.gibbs, sentence), partial(learn_sigma, parser, [sentence])]
    for call in samplers + others:
        for k in (0, -1, 2.5, np.nan, "3", None):
            with pytest.raises(InputError, match=r"K .*must be a whole number"):
                call(k=k)
    for call in samplers:
        for sigma in (np.nan, np.inf, -np.inf, -1e-9, np.float32("nan"), [np.nan], "0.5"):
            with pytest.raises(InputError, match="Sigma must be a number"):
                call(sigma=sigma)


@pytest.mark.parametrize(
    ("heads", "cause"),
    [
        (np.zeros((0, 3), int), "needs a tree"),
        ([[]], "needs a word"),
        ([], "list of trees"),
        ([2, 0, 2], "list of trees"),
        ([[0], [0, 1]], "same number of heads"),
        ([[0, 3]], "from 0 to 2"),
        ([[0, -1]], "from 0 to 2"),
    ],
)
def test_a_list_must_hold_heads(heads, cause):
    with pytest.raises(InputError, match=cause):
        KList(heads)


def test_a_list_must_be_the_sentences_own():
    with pytest.raises(InputError, match="2 words, not 7"):
        tremula.load(PARSER).confidence(tremula.read(CLEAN)[0], KList([[0, 1]]))


def test_a_file_that_is_open_as_text():
    with pytest.raises(InputError, match="binary mode"):
        tremula.read(io.StringIO("text"))
    with CLEAN.open() as file, pytest.raises(InputError, match="binary mode"):
        tremula.load(file)


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("parse missing --scores a --scores b", "b"),
        ("evaluate missing -m a --model=b", "b"),
        ("parse missing -k1 -k0", "0"),
        ("const parse missing -m a -m b", "b"),
    ],
)
def test_a_repeated_option_says_which_value_is_used(run, line, last):
    assert f"Of the 2 given, only the last, {last}, is used" in run(*line.split()).err


@pytest.mark.parametrize(
    ("name", "options", "idle"),
    [
        ("const parse", "--sigma 0.3 -k 2 --beam 5", ["--sigma", "-k"]),
        ("const parse", "--sigma 0.3 -k 2 --method perturb", []),
        ("evaluate", "--method kbest -k 2 --noise additive --seed 1", ["--noise", "--seed"]),
        ("parse", "--sigma 1 --seed 1 --method gibbs", ["--sigma"]),
        ("parse", "--sigma 1 --seed 1", []),
        ("tagger tag", "--method=1best --sigma 1", ["--sigma"]),
        ("review", "--parser graph", ["--parser"]),
    ],
)
def test_an_option_that_goes_unused_is_named(run, name, options, idle):
    file, model = {
        "const parse": (ROOT / "tests" / "release" / "recorded" / "phrases.mrg", "constituency"),
        "tagger tag": (CLEAN, "tagger"),
    }.get(name, (CLEAN, "graph"))
    ran = run(*name.split(), file, "-m", STORED / f"{model}-v1.npz", *options.split())
    assert (ran.status, re.findall(r"(\S+) has no effect", ran.err)) == (0, idle)


@pytest.mark.parametrize(
    ("options", "notes"),
    [
        ("", 0),
        ("-k 7 --seed 2 --noise multiplicative", 0),
        ("--method 1best", 0),
        ("--sigma 3", 1),
        ("--noise additive", 1),
        ("--method kbest", 1),
    ],
)
def test_head_prob_of_lists_that_it_was_not_calibrated_for_gets_a_note(run, options, notes):
    ran = run("parse", CLEAN, "-m", PARSER, *options.split())
    assert (ran.status, ran.err.count("HeadProb was calibrated for another")) == (0, notes)


def test_flags_and_lists_may_be_repeated(run):
    words = ["evaluate", CLEAN, *("--lists", CLEAN, "--json") * 2]
    assert run(*words)[::2] == (0, "")
