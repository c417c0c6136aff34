"""UDPipe 1.4's parser with its default settings, on words and gold UPOS."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ufal import udpipe

from tremula.text.treebank import Sentence


def converted(sentences: Sequence[Sentence]) -> Any:
    result = udpipe.Sentences()
    for sentence in sentences:
        theirs = udpipe.Sentence()
        for form, tag in zip(sentence.forms, sentence.tags, strict=True):
            theirs.addWord(form).upostag = tag
        for word, head in enumerate(sentence.gold().tolist(), 1):
            theirs.setHead(word, head, sentence.deprels[word - 1])
        result.push_back(theirs)
    return result


def train(sentences: Any) -> bytes:
    trainer, error = udpipe.Trainer, udpipe.ProcessingError()
    model = trainer.train(
        "morphodita_parsito", sentences, udpipe.Sentences(), "none", "none", "", error
    )
    if error.occurred():
        raise RuntimeError(error.message)
    return bytes(model)


def load(model: bytes) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.udpipe")
        path.write_bytes(model)
        return udpipe.Model.load(str(path))
