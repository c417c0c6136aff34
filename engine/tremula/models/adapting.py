"""Teaching a trained model what a person has checked, without losing what it knows."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from tremula.base.notes import note
from tremula.base.parallel import Progress
from tremula.models.model import Model, with_head
from tremula.parsers.labeller.relations import without_subtype
from tremula.parsers.parser import TrainingSet
from tremula.parsers.partial import completed
from tremula.tagger import Tagger
from tremula.tagger import adapting as tagging
from tremula.tagger.head_tagger import HeadTagger
from tremula.text import treebank
from tremula.text.heads import listed
from tremula.text.treebank import Sentence
from tremula.text.writer import with_only


def adapted(
    model: Model, sentences: Sequence[Sentence], seed: int = 0, progress: Progress | None = None
) -> Model:
    """A copy that has learned the heads, relations and tags of the words with `Checked=Yes`.

    Each sentence has a checked head. Its other words give the context, and teach nothing.
    """
    partial = [
        replace(with_only(s, treebank.checked(s)), tags=model.tagged(s).tags) for s in sentences
    ]
    parser = model.parser.adapted(
        TrainingSet(partial, seed=seed, progress=progress or TrainingSet.progress)
    )
    known = {"_", *(name for family in model.labeller.scheme.members for name in family)}
    _note_unknown("relation", {name for s in partial for name in s.deprels} - known)
    whole = [_with_known_relations(completed(parser, s), known) for s in partial]
    seen = replace(
        model.training,
        sentences=model.training.sentences + len(sentences),
        words=model.training.words + sum(sum(treebank.checked(s)) for s in sentences),
    )
    labeller, tagger = model.labeller.adapted(whole, seed), _tagger(model, partial, seed)
    return with_head(replace(model, parser=parser, training=seen, labeller=labeller, tagger=tagger))


def _with_known_relations(sentence: Sentence, known: Collection[str]) -> Sentence:
    """A subtype that the model lacks still teaches it the relation."""
    deprels = (name if name in known else without_subtype(name) for name in sentence.deprels)
    return replace(sentence, deprels=tuple(deprels))


def _tagger(model: Model, partial: Sequence[Sentence], seed: int) -> Tagger | None:
    if not (tagger := model.tagger):
        return None
    checked = {tag for s in partial for tag in treebank.cells_of(s, treebank.UPOS)}
    _note_unknown("tag", checked - {"_", *tagger.tags})
    if isinstance(tagger, HeadTagger):  # It learns with the parser, if they share the head.
        return None if model.parser.needs_encoder else tagger
    return tagging.adapted(tagger, partial, seed)


def _note_unknown(kind: str, names: Collection[str]) -> None:
    if names:
        note(
            f"Retraining cannot give the model a new {kind}, so it will never choose "
            f"{listed(sorted(names))}. A model from `tremula train` on the saved file can."
        )
