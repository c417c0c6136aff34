"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from tremula.base.notes import note
from tremula.cli import encoder

ModelName = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A model file, a language such as english or de, multilingual, all, or cross.",
        show_default="--language's model, or else all",
    ),
]
Language = Annotated[
    str | None, Option("--language", help="A name or an ISO code, such as German or de.")
]
Download = Annotated[
    bool,
    Option(
        "--download",
        help="Allow the download of the encoder (1.1 GB), if the model needs it.",
        callback=encoder.allow_download,
    ),
]
EncoderFolder = Annotated[
    Path | None,
    Option(
        "--encoder",
        help="A folder with the encoder's files, in place of a download.",
        callback=encoder.name_folder,
    ),
]
MethodName = Annotated[
    Literal["1best", "perturb", "kbest", "gibbs"],
    Option("--method", help="How the list of trees is made."),
]
NoiseName = Annotated[str, Option("--noise", help="multiplicative or additive.")]
Sigma = Annotated[
    float | None,
    Option("--sigma", help="The strength of the noise.", show_default="learned, or the usual one"),
]
K = Annotated[int, Option("-k", help="The length of each list.")]
Seed = Annotated[int, Option("--seed", help="The same seed gives the same result.")]
Threads = Annotated[
    int | None, Option("--threads", help="Does not change the result.", show_default="every core")
]
Output = Annotated[Path | None, Option("--output", "-o", help="Write the result to this file.")]
SkipInvalid = Annotated[
    bool, Option("--skip-invalid", help="Go on past sentences that cannot be used, and count them.")
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def assumed_language() -> str:
    """The language of raw text for which neither a language nor a model was named."""
    note("No language was named, so it is taken to be English. Name another with --language.")
    return "English"
