"""The tables under "What is public" in docs/commands.md name exactly what the code offers."""

import re
import subprocess
import sys
from collections import defaultdict
from inspect import signature
from operator import attrgetter

from typer.main import get_command

import tremula
from tests.conftest import ROOT, STORED
from tremula.cli import cli

PUBLIC = (ROOT / "docs" / "commands.md").read_text("utf-8").partition("## What is public")[2]
NAMES, OPTIONS = (
    dict(re.findall(r"^\| `(\w+)` \| (.*)", PUBLIC.partition("### Options")[0], re.MULTILINE)),
    re.findall(r"^\| (`.*`) \| `(-.*)` \|", PUBLIC, re.MULTILINE),
)
MODULES = ("const", "tagger")


def quoted(row):
    return set(re.findall(r"`(\w+)`", row))


def test_the_names():
    assert sorted(NAMES) == sorted([*tremula.__all__, *MODULES]) == dir(tremula)
    for module in MODULES:
        assert quoted(NAMES[module]) == set(getattr(tremula, module).__all__)


def test_each_name_is_there_after_a_bare_import():
    script = "import tremula; tremula.tagger.train, tremula.const.train; from tremula import *"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT / "engine")


def test_the_attributes(demo):
    model = tremula.load(STORED / "graph-v1.npz")
    values = demo[0], model, tremula.KList([[0]]), tremula.System("A"), tremula.InputError("cause")
    for value in values:
        assert quoted(NAMES[type(value).__name__]) <= set(dir(value))


def test_the_arguments():
    calls = dict(re.findall(r"`([\w.]+)\(([^)]+)\)`", "\n".join(NAMES.values())))
    assert set(tremula.__all__) - set(calls) == {"InputError", "Model", "Sentence"}
    for name, promised in calls.items():
        parameters = signature(attrgetter(name)(tremula)).parameters.values()
        assert promised.split(", ") == [
            p.name + "=" * (p.default is not p.empty) for p in parameters
        ]


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join([*path, name]), command


def test_the_commands_and_their_options():
    promised, twins = defaultdict(set), {"-m": "--model", "-o": "--output"}
    for names, options in OPTIONS:
        for name in re.findall(r"`(.+?)`", names):
            promised[name] |= {*options.split(), *(twins.get(o, o) for o in options.split())}
    assert promised == {
        name: {o for p in command.params for o in p.opts if o[0] == "-" and not p.hidden}
        for name, command in commands(get_command(cli))
    }
