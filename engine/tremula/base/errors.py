"""The one error that Tremula raises for input that it cannot use."""

from typing import Self

_LONGEST_CAUSE = 300


class InputError(ValueError):
    """Bad input. The message names the file, the line and the cause, as far as they are known.

    `command_hint` names a flag that would help. Only commands add it, since the app has no flags.
    """

    command_hint = ""

    def __init__(self, cause: str, source: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def inside(self, source: str) -> "InputError":
        """The same fault, found in a file whose values it may quote, whatever their length."""
        cause = " ".join(self.cause[: _LONGEST_CAUSE + 1].split())
        return InputError(cause + "…" * (len(self.cause) > _LONGEST_CAUSE), source)

    def hinted(self, command_hint: str) -> Self:
        self.command_hint = command_hint
        return self

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else ""]))
        return f"{place}: {self.cause}" if place else self.cause
