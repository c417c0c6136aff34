"""Saying that an option's value goes unused. It is no error, as scripts override defaults so."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup

from tremula.base.notes import note

_IDLE = {
    "1best": ("k", "noise", "sigma", "seed"),
    "kbest": ("noise", "sigma", "seed"),
    "gibbs": ("noise", "sigma"),
}
"""The parameters that bear on nothing under each --method."""


class NotingUnused(TyperGroup):
    """The group of all the commands, which so covers those of its subgroups too."""

    def invoke(self, ctx: Any) -> Any:
        """An idle option is named beside the result, so that a bad value gets only its refusal."""
        ctx.meta[__name__] = []
        result = super().invoke(ctx)
        for text in ctx.meta[__name__]:
            note(text)
        return result

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        command: Any = self
        words = list(args)
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        lenient = command.context_class(command, resilient_parsing=True)
        values, _, given = command.make_parser(lenient).parse_args(words)
        usual = next((option.default for option in command.params if option.name == "method"), "")
        method = values.get("method", usual)
        for option, times in Counter(given).items():
            name = " or ".join(option.opts)
            if option.name in _IDLE.get(method, ()):
                ctx.meta[__name__].append(f"{name} has no effect with --method {method}.")
            elif times > 1 and not (option.multiple or option.is_flag):
                used = f"Of the {times} given, only the last, {values[option.name]}, is used."
                note(f"{name} takes one value. {used}")
        return super().resolve_command(ctx, args)
