"""UDPipe 1.4: its parser alone on words and gold UPOS, and its whole pipeline on raw text."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ufal import udpipe

from tremula.text import treebank
from tremula.text.treebank import Sentence

# The tokenizer's, the tagger's and the parser's. Each keeps the pass that is best on dev data.
# An epoch of the tokenizer reads half a million characters, however few there are to train on.
PIPELINE_OPTIONS = ("epochs=12;early_stopping=1", "iterations=10", "iterations=10")
_UPOS_ONLY = ";".join(
    f"{verb}_{column}=0" for verb in ("use", "provide") for column in ("lemma", "xpostag", "feats")
)


def untreed(sentences: Sequence[Sentence]) -> list[Any]:
    result = [udpipe.Sentence() for _ in sentences]
    for sentence, theirs in zip(sentences, result, strict=True):
        for form, tag in zip(sentence.forms, sentence.tags, strict=True):
            theirs.addWord(form).upostag = tag
    return result


def converted(sentences: Sequence[Sentence]) -> Any:
    result = udpipe.Sentences()
    for sentence, theirs in zip(sentences, untreed(sentences), strict=True):
        for word, head in enumerate(sentence.gold().tolist(), 1):
            theirs.setHead(word, head, sentence.deprels[word - 1])
        result.push_back(theirs)
    return result


def train(sentences: Any, options: str = "") -> bytes:
    """The parser alone, with its default settings but for the `options`."""
    return _trained(sentences, udpipe.Sentences(), ("none", "none", options))


def train_pipeline(sentences: Sequence[Sentence], dev: Sequence[Sentence]) -> bytes:
    """A tokenizer, a tagger and a parser, which learn from every column of the treebank."""
    return _trained(_whole(sentences), _whole(dev), PIPELINE_OPTIONS)


def train_upos(pipeline: Path, sentences: Sequence[Sentence], dev: Sequence[Sentence]) -> bytes:
    """The stored pipeline's tokenizer, and a tagger that spends no time on the other columns."""
    options = f"from_model=file:{pipeline}", f"{PIPELINE_OPTIONS[1]};{_UPOS_ONLY}", "none"
    return _trained(_whole(sentences), _whole(dev), options)


def process(model: Any, text: str, parse: bool = True) -> str:
    """The CoNLL-U that a loaded pipeline makes of raw text."""
    default = udpipe.Pipeline.DEFAULT
    parser = default if parse else udpipe.Pipeline.NONE
    return str(udpipe.Pipeline(model, "tokenize", default, parser, "conllu").process(text))


def _whole(sentences: Sequence[Sentence]) -> Any:
    reader, result = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    for sentence in sentences:
        # LAS ignores subtypes, and they would only give the parser more to learn.
        relations = [deprel.partition(":")[0] for deprel in sentence.deprels]
        reader.setText(treebank.write(sentence, deprels=relations))
        theirs = udpipe.Sentence()
        if not reader.nextSentence(theirs):
            raise RuntimeError(f"UDPipe cannot read sentence {sentence.id}")
        result.push_back(theirs)
    return result


def _trained(sentences: Any, dev: Any, options: Sequence[str]) -> bytes:
    error = udpipe.ProcessingError()
    model = udpipe.Trainer.train("morphodita_parsito", sentences, dev, *options, error)
    if error.occurred():
        raise RuntimeError(error.message)
    return bytes(model)


def load(model: bytes) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.udpipe")
        path.write_bytes(model)
        return udpipe.Model.load(str(path))
