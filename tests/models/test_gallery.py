import pytest

import tremula
from tremula.models import corpora, gallery
from tremula.models.tag_doubt import with_tag_doubt


def test_every_demo_language_has_examples():
    languages = [example.language for example in gallery.examples()]
    assert set(languages) == {demo.language for demo in corpora.demos()}


@pytest.mark.parametrize("example", gallery.examples(), ids=lambda e: f"{e.language} {e.kind}")
def test_the_shipped_model_samples_both_readings(example):
    """After a rebuild, an example that fails needs another sentence."""
    model = tremula.load(example.language)
    [sentence] = model.read_text(example.text)
    trees = model.sample(sentence)
    if example.tag_doubt:
        sequences = model.tagger.taglist(sentence.forms, trees.method)
        trees = with_tag_doubt(model, sentence, sequences, trees.method)
    word, heads = example.contest(sentence)
    assert trees.marginals[heads, word].min() >= 0.05
