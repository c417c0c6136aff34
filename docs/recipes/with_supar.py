"""python with_supar.py MODEL WORDS.conllu TREES.conllu SCORES.npz

Writes SuPar's own tree for each sentence, and its arc probabilities.
"""

import sys

import numpy as np
from supar import Parser

model, source, trees_file, scores_file = sys.argv[1:]
parsed = Parser.load(model).predict(source, trees_file, prob=True, tree=True, verbose=False)
np.savez(scores_file, *(matrix.numpy() for matrix in parsed.probs))
