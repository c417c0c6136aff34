"""python with_stanza.py LANGUAGE WORDS.conllu TREES.conllu SCORES.npz [MODEL.pt]

Writes Stanza's own tree for each sentence, and its arc scores. It reads the file's tags and lemmas.
"""

import sys

import numpy as np
import stanza
from stanza.utils.conll import CoNLL

language, source, trees_file, scores_file, *model = sys.argv[1:]
own = {"depparse_model_path": model[0], "download_method": None} if model else {}
nlp = stanza.Pipeline(language, processors="depparse", depparse_pretagged=True, **own)

# The pipeline keeps only the tree, so take the scores as they leave the network.
matrices = []
network = nlp.processors["depparse"].trainer.model
network.register_forward_hook(lambda _, inputs, output: matrices.append(output[1][0][0]))

document = CoNLL.conll2doc(source)
for sentence in document.sentences:  # One at a time, so that nothing is sorted or padded.
    parsed = nlp(stanza.Document([[word.to_dict() | {"head": None} for word in sentence.words]]))
    for word, result in zip(sentence.words, parsed.sentences[0].words, strict=True):
        word.head, word.deprel, word.deps = result.head, result.deprel, None

CoNLL.write_doc2conll(document, trees_file)
np.savez(scores_file, *matrices)
