"""Saying that a repeated option lost a value. It is no error, as scripts override defaults so."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from tremula.base.notes import note


class NotingRepeats(TyperGroup):
    """The group of all the commands, which so covers those of its subgroups too."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        command: Any = self
        words = list(args)
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        lenient = command.context_class(command, resilient_parsing=True)
        values, _, given = command.make_parser(lenient).parse_args(words)
        for option, times in Counter(given).items():
            if times > 1 and not (option.multiple or option.is_flag):
                name, last = " or ".join(option.opts), values[option.name]
                used = f"Of the {times} given, only the last, {last}, is used."
                note(f"{name} takes one value. {used}")
        return super().resolve_command(ctx, args)
