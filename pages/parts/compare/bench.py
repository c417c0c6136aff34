"""The page's choices as the arguments of `tremula compare`. The table is made from these alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pages.parts.compare import added, files
from pages.parts.compare.choosing import Chosen
from pages.parts.compare.scope import Scope
from pages.parts.measuring import lists
from pages.parts.sidebar import given, languages, own_model, saved
from pages.parts.sidebar.settings import Settings
from tremula.base.errors import InputError
from tremula.base.notes import note
from tremula.experiments.compare import corpus_names
from tremula.experiments.plan import Gold
from tremula.figures import marks
from tremula.figures.palette import COLOURS
from tremula.lists.methods import PERTURB, Method
from tremula.measure.systems import PREDICTED, System
from tremula.models import lookup, trained
from tremula.models.corpora import Corpus, find_language
from tremula.models.model import Model
from tremula.parsers.parser import NO_NOISE

_EACH_LANGUAGE = "{language}"
_WITHOUT_TAGGER = (lookup.CROSS, lookup.ALL)


class Bench:
    def __init__(self, settings: Settings, chosen: Chosen, scope: Scope) -> None:
        self.settings, self.scope, self.methods = settings, scope, chosen.methods
        self.held: dict[str, Corpus | Model] = {}
        self._language = own_model.name_of(settings.corpus.language)
        if len({corpus.language for corpus in scope.corpora}) > 1:
            self._language = _EACH_LANGUAGE
        paths = list(map(self._path, scope.corpora))
        self.corpora = dict(zip(corpus_names(paths), scope.corpora, strict=True))
        self.golds = {
            name: Gold(path, languages.items(corpus))
            for path, (name, corpus) in zip(paths, self.corpora.items(), strict=True)
        }
        sidebars = self._sidebars()
        if any(system.model == added.OWN for system in (sidebars, *chosen.systems)):
            _note_flattered(
                scope.corpora[sidebars.model == added.OWN :]
            )  # The sidebar says its own.
        self._unplaced = [replace(sidebars, name=next(iter(self.methods))), *chosen.systems]
        own = self._placed(sidebars)
        self.systems = [_with_method(own, name, method) for name, method in self.methods.items()]
        self.systems += [self._placed(self._added(system)) for system in chosen.systems]
        colours = {name: lists.colour(method) for name, method in self.methods.items()}
        self.looks = marks.looks(colours | {s.name: _colour(s) for s in chosen.systems})

    def needing_own_model(self) -> System | None:
        """The first system that parses with each corpus's language's own model, or tags with it."""
        for system in self._unplaced:
            predicts = self.scope.predicted or system.tags == PREDICTED
            if system.model == added.OWN or (predicts and system.model in _WITHOUT_TAGGER):
                return system
        return None

    def _path(self, corpus: Corpus) -> str:
        """A corpus that is not one file on disk is given a name to be saved under."""
        paths = [path.absolute() for split, path in corpus.files if split == corpus.shown_split]
        by_name = self._language == _EACH_LANGUAGE
        if len(paths) != 1:
            label = f"{corpus.code}_" * by_name + corpus.label
            return files.hold(self.held, f"{corpus.code}_all.conllu" if paths else label, corpus)
        if by_name and find_language(corpus.code).name != corpus.language:
            cause = f"The name must begin with the code of {corpus.language}, to find its model"
            raise InputError(cause, paths[0].name)
        return str(paths[0])

    def _sidebars(self) -> System:
        choice, system = self.settings.choice, partial(System, "sidebar")
        if choice.upload and choice.source in given.SOURCES:
            sent, layout, fit = given.parts(choice.upload)
            names = list(map(self._hold, sent))
            if choice.source == "lists":
                return system(lists=names)
            return system(scores=names[0], layout=layout, fit=self._hold(fit) if fit else None)
        if choice.upload and choice.source == saved.NAME:
            return system(model=self._hold(choice.upload))
        if choice.source in ("light", "upload"):
            return system(model=files.hold(self.held, "trained.npz", self.settings.model))
        is_own = choice.source == own_model.name_of(self.settings.corpus.language)
        parser = None if choice.parser == lookup.MULTILINGUAL else choice.parser
        return system(model=added.OWN if is_own else choice.source, parser=parser)

    def _added(self, system: System) -> System:
        """Its K is the sidebar's, unless it names one or brings its own."""
        uploads = added.uploads()
        brings_k = system.fit or system.lists or system.conllu or system.model in uploads
        if system.k is None and not brings_k and system.method != "1best":
            system = replace(system, k=self.settings.k)
        return system.with_paths(
            lambda path: self._hold(uploads[path]) if path in uploads else path
        )

    def _placed(self, system: System) -> System:
        """With the corpora's language and tags, where they bear on it."""
        model, language = system.model, self._language or None
        if model is None:
            return system
        if model == added.OWN and not language:
            raise InputError(
                f"“{system.name}” needs your file’s language. Choose it in the sidebar"
            )
        if model == lookup.CROSS and not language:  # No language can be held out.
            model = lookup.ALL
        tags = PREDICTED if self.scope.predicted else system.tags
        lacks_tagger = tags == PREDICTED and (model == lookup.ALL or model in self.held)
        needs_language = lacks_tagger or model in (lookup.CROSS, lookup.MULTILINGUAL)
        model = language if model == added.OWN else model
        return replace(
            system, model=model, language=language if needs_language else None, tags=tags
        )

    def _hold(self, upload: Corpus) -> str:
        return files.hold(self.held, upload.label, upload)


def _note_flattered(corpora: Sequence[Corpus]) -> None:
    for corpus in (corpus for corpus in corpora if own_model.exists(corpus.language)):
        if trained.may_have_seen(own_model.looked_up(None, corpus.language, None), corpus):
            note(
                f"The {corpus.language} model may have trained on these sentences of "
                f"{corpus.label}, which would flatter its scores."
            )


def _with_method(system: System, name: str, method: Method) -> System:
    if method.kind != PERTURB:
        return replace(system, name=name, method=method.kind, k=method.k)
    if method.noise == NO_NOISE:
        return replace(system, name=name, k=method.k)
    assert isinstance(method.sigma, float)
    return replace(system, name=name, k=method.k, noise=method.noise, sigma=method.sigma)


def _colour(system: System) -> str:
    if system.lists or system.conllu:
        return COLOURS["given"]
    return lists.colour(Method(system.method or PERTURB, noise=system.noise))
