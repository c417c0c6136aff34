"""The multilingual model: the shipped head, beside the best linear parsers for a language."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from tremula.base import archive
from tremula.lists.calibration import Calibration
from tremula.models.model import Model, Training, with_head
from tremula.parsers.encoder import reader
from tremula.parsers.encoder.blend import Blend
from tremula.parsers.encoder.multilingual import Multilingual
from tremula.parsers.encoder.parser import EncoderParser
from tremula.parsers.encoder.reader import Reader
from tremula.parsers.labeller.labeller import Labeller
from tremula.parsers.labeller.scheme import UNIVERSAL
from tremula.parsers.mixed.parser import Mixed
from tremula.text.splitter import Splitter
from tremula.text.treebank import UNIVERSAL_TAGS, Sentence

SETTINGS_FILE, SPLITTER_FILE = "settings.json", "splitter.npz"
_SPLITTER_KIND = "splitter"

OWN, SEEN, UNSEEN = GROUPS = ("own", "seen", "unseen")
"""Languages that the head has seen, with and without linear parsers of their own, and the rest."""


@dataclass(frozen=True)
class Tuning:
    """What dev data chose for one group of languages."""

    temperature: float
    blend: Blend
    calibration: Calibration
    alone: Calibration  # For the encoder parser without the others.

    @classmethod
    def restore(cls, meta: dict[str, Any]) -> Self:
        fitted = (meta["calibration"], meta["alone"])
        calibrations = (Calibration(tuple(fit["powers"]), fit["prior"]) for fit in fitted)
        return cls(meta["temperature"], Blend(**meta["blend"]), *calibrations)


class Settings(NamedTuple):
    training: Training
    tunings: dict[str, Tuning]  # By group.
    sigmas: dict[str, float]  # Of the encoder parser alone.

    def text(self) -> str:
        tunings = {group: asdict(tuning) for group, tuning in self.tunings.items()}
        meta = {"version": 1, "tunings": tunings, "sigmas": self.sigmas}
        return json.dumps(meta | {"training": asdict(self.training)}, indent=1) + "\n"

    def group(self, language: str, has_own: bool) -> str:
        """A language that is not named counts as seen, as most text is in one of those."""
        if language and language not in self.training.languages:
            return UNSEEN
        return OWN if has_own else SEEN

    def description(self, language: str, has_own: bool, parser: str) -> str:
        """Which members and settings apply, in words for the user."""
        linear = language if has_own else "cross-lingual"
        members = {
            "multilingual": f"The list mixes the encoder with the {linear} linear parsers.",
            "encoder": "The encoder parses alone.",
            "mixed": f"The {linear} linear parsers work alone, on the encoder’s tags.",
        }.get(parser, f"The {linear} {parser} parser works alone, on the encoder’s tags.")
        if not language:
            known = (
                "No language is named, so the confidence is that for the "
                f"{len(self.training.languages)} languages whose trees the encoder has seen, and "
                "is too high for any other."
            )
        elif self.group(language, has_own) == UNSEEN:
            known = "The encoder has seen no trees of this language, and is less sure for that."
        else:
            known = f"The encoder has seen {language} trees."
        return f"{members} {known}"


@cache
def settings(folder: Path) -> Settings:
    meta = json.loads((folder / SETTINGS_FILE).read_bytes())
    facts: dict[str, Any]
    facts = {k: tuple(v) if isinstance(v, list) else v for k, v in meta["training"].items()}
    tunings = {group: Tuning.restore(tuning) for group, tuning in meta["tunings"].items()}
    return Settings(Training(**facts), tunings, meta["sigmas"])


def train_splitter(texts: Mapping[str, Sequence[Sentence]], path: Path) -> None:
    """Save one splitter for the sentences of all these languages."""
    splitter = Splitter.train(sentence for text in texts.values() for sentence in text)
    meta, arrays = splitter.stored()
    own = {language: list(splitter.expansions_in(text)) for language, text in texts.items()}
    english = splitter.expansions_in(texts.get("English", ()))
    own[""] = [number for number, rule in english.items() if "'" in rule.tail]
    archive.save(path, _SPLITTER_KIND, 1, {"splitter": meta, "expansions": own}, arrays)


@lru_cache(10)
def splitter_for(path: Path, language: str) -> Splitter:
    """Multiword tokens are the language's own: French *du* is *de le*, but Danish *du* is not.

    With no language named, they are only English's with an apostrophe, such as *don't*.
    """
    with archive.opened(path, _SPLITTER_KIND, 1) as (meta, arrays):
        own = meta["expansions"].get(language, [])
        return Splitter.restore(meta["splitter"], arrays).expanding(own)


def shipped(linear: Model, language: str, alone: bool = False) -> Model:
    """The shipped head with `linear`'s parsers, or `alone`, as tuned for the language."""
    return of(reader.shipped(), reader.SHIPPED, linear, language, alone)


def of(head: Reader, folder: Path, linear: Model, language: str, alone: bool = False) -> Model:
    known = settings(folder)
    tuning = known.tunings[known.group(language, not linear.training.delex)]
    model = assembled(head, linear, tuning, known.training)
    model = replace(
        model, splitter=linear.splitter or splitter_for(folder / SPLITTER_FILE, language)
    )
    if alone:
        return replace(encoder_of(model, tuning), sigmas=known.sigmas)
    return model


def assembled(head: Reader, linear: Model, tuning: Tuning, training: Training) -> Model:
    assert isinstance(linear.parser, Mixed)
    parser = Multilingual(EncoderParser(head, tuning.temperature), linear.parser, tuning.blend)
    labeller = Labeller(scheme=UNIVERSAL)
    return with_head(Model(parser, training, {}, labeller, calibration=tuning.calibration))


def encoder_of(model: Model, tuning: Tuning) -> Model:
    return replace(model.member("encoder", "encoder"), calibration=tuning.alone)


def training_of(sentences: int, words: int, languages: tuple[str, ...] = ()) -> Training:
    return Training("multilingual", False, sentences, words, 0, UNIVERSAL_TAGS, languages)
