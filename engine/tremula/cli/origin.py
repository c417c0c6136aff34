"""The options that `parse` and `evaluate` share: where the sentences and their trees come from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from tremula.base.errors import InputError
from tremula.base.limits import MAX_K
from tremula.base.notes import note
from tremula.cli import options

if TYPE_CHECKING:
    from tremula.lists.klist import KList
    from tremula.lists.methods import Method
    from tremula.models.given import GivenModel
    from tremula.models.model import Model
    from tremula.text.fixed import Fixed
    from tremula.text.treebank import Invalid, Sentence

Items = Iterator["Sentence | Invalid"]
Holds = Literal["nothing", "checked", "filled"]

_SENTENCES_TO_JUDGE = 20  # More than one, as a title is often in another script.

Scores = Annotated[
    str | None,
    Option("--scores", help="Another parser's arc scores, in place of a model: an .npz file."),
]
ScoresLayout = Annotated[
    str | None,
    Option(
        "--scores-layout",
        help="head-dependent or dependent-head, perhaps with -probabilities after it; "
        "or stanza, trankit, hopsparser, supar or udpipe2.",
        show_default="what the shapes or sums settle, or else head-dependent",
    ),
]
Fit = Annotated[
    str | None,
    Option(
        "--fit", help="The noise, sigma, K and calibration that learn-sigma found for --scores."
    ),
]
Lists = Annotated[
    list[str] | None,
    Option(
        "--lists",
        help="Another parser's trees, in place of a model: CoNLL-U, or as --save-lists writes. "
        "Repeat it to join several files into one list.",
    ),
]
Tagger = Annotated[
    str | None,
    Option("--tagger", help="Tag the words that lack UPOS: a language, or a tagger's file."),
]
SaveLists = Annotated[
    Path | None, Option("--save-lists", help="Write each sentence's trees as a line of JSON.")
]
Lines = Annotated[bool, Option("--lines", help="With --text: each line is exactly one sentence.")]
Keep = Annotated[
    bool,
    Option("--keep", help="Hold every HEAD, DEPREL and UPOS that is filled in. Choose only _."),
]
Noise = Annotated[
    str | None,
    Option(
        "--noise",
        help="multiplicative or additive; on arc scores, also gumbel or gaussian.",
        show_default="multiplicative, or gumbel for --scores",
    ),
]
K = Annotated[
    int | None,
    Option("-k", help="The length of each list.", show_default="100, the chosen K, or all"),
]


@dataclass(frozen=True)
class Origin:
    file: str
    name: str | None  # What -m says.
    language: str | None
    tagger: str | None
    scores: str | None
    lists: list[str] | None
    text: bool
    lines: bool
    holds: Holds = "nothing"  # Which cells stay as they are.
    layout: str | None = None
    fit: str | None = None

    def __post_init__(self) -> None:
        if sum(source is not None for source in (self.name, self.scores, self.lists or None)) > 1:
            raise InputError("Give only one of -m, --scores and --lists")
        if [self.file, *self.files].count("-") > 1:
            raise InputError("Only one of the inputs can be standard input")
        for option, value in (("--scores-layout", self.layout), ("--fit", self.fit)):
            if value is not None and self.scores is None:
                raise InputError(f"{option} is for arc scores, so give --scores too")
        if self.lines and not self.text:
            raise InputError("--lines is for raw text, so give --text too")
        if self.text and (self.scores or self.lists):
            raise InputError("Given scores and lists belong to a CoNLL-U file. Leave out --text")

    @property
    def files(self) -> list[str | None]:
        """The inputs, other than `file`, that no output may replace."""
        return [self.name, self.tagger, self.scores, self.fit, *(self.lists or ())]

    @cached_property
    def model(self) -> "Model":
        from tremula.models import lookup

        language = self.language or ""
        if self.text and not (self.language or self.name):
            language = options.assumed_language()
        found = self._given or lookup.model(self.name, language)
        return lookup.equipped(found, language, self.tagger)

    def method(
        self, kind: str, k: int | None, noise: str | None, sigma: float | None, seed: int
    ) -> "Method":
        """The method, with the model's own defaults for what was left out."""
        from tremula.lists.methods import Method
        from tremula.parsers.parser import NO_NOISE

        fixed = self.model.parser.noises == (NO_NOISE,)
        if fixed and (noise or sigma is not None):
            raise InputError("Given lists take no noise. Leave out --noise and --sigma")
        whole = MAX_K if fixed else self.model.k
        return Method(kind, whole if k is None else k, self.model.checked_noise(noise), sigma, seed)

    def items(self) -> Items:
        """The file's sentences, tagged. Those that the model cannot parse are invalid."""
        from tremula.text import raw, treebank

        model = self.model
        if self.text:
            if not model.tagger:
                note("Neither the model nor the language has a tagger, so each word needs a /TAG.")
            splitter, tags = model.text_splitter(), model.typable_tags()
            items = raw.stream(self.file, splitter, lines=self.lines, tags=tags)
            items = with_script_hint(items, self.language or _only(model.training.languages), model)
        else:
            items = treebank.stream(self.file)
        tag = model.retagged if self.text or self.tagger else model.tagged
        items = treebank.screened(items, self._check_held)
        items = (tag(item) if isinstance(item, treebank.Sentence) else item for item in items)
        if self._given:
            items = self._given.paired(self.scores or self.lists or "", items)
        return treebank.screened(items, lambda s: model.check(s, fixed=self._fixed(s)))

    def klist(self, sentence: "Sentence", method: "Method") -> "KList":
        """The list for one of `items`, around the cells that are held."""
        return self.model.klist(sentence, method, fixed=self._fixed(sentence))

    def _fixed(self, sentence: "Sentence") -> "Fixed":
        """Tags need no fixing: the parser reads the sentence's own, of which some are predicted."""
        from tremula.text.fixed import NOTHING, Fixed

        if self.holds == "nothing":
            return NOTHING
        cells = Fixed.filled(sentence) if self.holds == "filled" else Fixed.checked(sentence)
        return Fixed(cells.heads, cells.deprels)

    def _check_held(self, sentence: "Sentence") -> None:
        """This sees the sentence before it is tagged."""
        from tremula.text import treebank
        from tremula.text.fixed import Fixed

        if self.holds == "nothing":
            return
        cells, count = Fixed.checked(sentence), sum(treebank.checked(sentence))
        if min(map(len, (cells.heads, cells.deprels, cells.tags))) < count:
            note(
                "Some words with Checked=Yes lack a head, relation or tag, so those were predicted."
            )
        will_tag = self.model.tagger and (self.tagger or "_" in sentence.tags)
        known = self.model.training.tags
        if (
            self.holds == "filled"
            and will_tag
            and (words := treebank.foreign_tags(sentence, known))
        ):
            cause = f"The tag {sentence.tags[words[0]]!r:.40} is not UPOS, and --keep would hold it"
            raise treebank.error_at(sentence, f"{cause}. Tag the file again first", words[0])

    @cached_property
    def _given(self) -> "GivenModel | None":
        from tremula.models.fits import with_fit
        from tremula.models.given import GivenModel
        from tremula.parsers.given.parser import GivenLists, GivenScores

        if self.scores is None and not self.lists:
            return None
        model = GivenModel.empty(GivenLists if self.scores is None else GivenScores, self.layout)
        return model if self.fit is None else with_fit(model, self.fit)


def with_script_hint(items: Items, language: str, model: "Model | None" = None) -> Items:
    """The items, with a note if they begin in a script that is not the language's or model's."""
    from tremula.models.corpora import find_language
    from tremula.text import scripts, treebank

    first = list(islice(items, _SENTENCES_TO_JUDGE))
    text = " ".join(item.text for item in first if isinstance(item, treebank.Sentence))
    name = language and find_language(language).name
    if model and not name:
        model.note_other_script(text)
    elif found := scripts.mismatch(text, name):
        note(
            f"The text is in the {found.script} script, which {name} does not use. "
            f"It may be {found.language}: name its language with --language."
        )
    return chain(first, items)


def _only(languages: tuple[str, ...]) -> str:
    return languages[0] if len(languages) == 1 else ""
