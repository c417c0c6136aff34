"""python -m benchmarks DATA [--only NAME]..."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

# Each has a `measure` that takes this folder of DATA, and yields (what, figure, unit).
SUITES = {
    "parsing": "ud",
    "spanning": "",
    "growth": "ud",
    "waits": "ud",
    "splitting": "",
    "constituency": "",
    "app": "ud",
    "viewer": "ud",
    "correcting": "ud",
    "hall": "ud",
    "first_doubts": "ud-2.16",
    "text": "ud-2.16",
    "validity": "ud-2.16",
    "encoder": "ud-2.16",
    "retraining": "ud-2.16",
    "fixed": "ud-2.16",
}


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="Holds ud/, ud-2.16/ and const/.")],
    only: Annotated[list[str] | None, typer.Option(help=", ".join(SUITES))] = None,
) -> None:
    """Print a Markdown table for each suite. Run it on a quiet machine."""
    if unknown := set(only or []) - set(SUITES):
        raise typer.BadParameter(f"No suite is called {', '.join(unknown)}")
    for name in only or SUITES:
        print(f"\n| {name} | |\n| --- | --- |")
        suite = import_module(f"benchmarks.{name}")
        for what, figure, unit in suite.measure(data.resolve() / SUITES[name]):
            number = f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"
            print(f"| {what} | {number} {unit} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
