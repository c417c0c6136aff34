"""python with_spacy.py PIPELINE WORDS.conllu TREES.conllu BEAMS.jsonl

Writes spaCy's own tree for each sentence, and a list of that tree and then those of its beam.
"""

import json
import sys
from pathlib import Path

import conllu
import spacy
from spacy.pipeline._parser_internals.nonproj import deprojectivize
from spacy.tokens import Doc

BEAM = 16
pipeline, source, trees_file, beams_file = sys.argv[1:]
nlp = spacy.load(pipeline)
parser = nlp.get_pipe("parser")


def heads(doc):
    """Numbered as in CoNLL-U. If spaCy leaves several roots, the first takes the others."""
    root = next(word.i for word in doc if word.head == word)
    return [0 if w.i == root else 1 + (root if w.head == w else w.head.i) for w in doc]


trees, beams = [], []
for sentence in conllu.parse(Path(source).read_text("utf-8")):
    words = [word for word in sentence if isinstance(word["id"], int)]
    starts = [word["id"] == 1 for word in words]  # Or spaCy would split the sentence again.
    doc = Doc(nlp.vocab, [word["form"] for word in words], sent_starts=starts)
    doc = nlp(doc, disable=nlp.pipe_names[nlp.pipe_names.index("parser") :])

    [beam] = parser.beam_parse([doc], beam_width=BEAM)
    found = []
    for _, arcs in parser.moves.get_beam_parses(beam):
        tree = Doc(nlp.vocab, [word.text for word in doc])
        for head, dependent, label in arcs:
            tree[dependent].head, tree[dependent].dep_ = tree[head], label
        found.append(heads(deprojectivize(tree)))

    doc = parser(doc)
    beams.append(json.dumps({"heads": [heads(doc), *found]}) + "\n")
    for word, token, head in zip(words, doc, heads(doc), strict=True):
        word.update(head=head, deprel=token.dep_.lower(), deps=None)
    trees.append(sentence.serialize())

Path(trees_file).write_text("".join(trees), "utf-8")
Path(beams_file).write_text("".join(beams), "utf-8")
