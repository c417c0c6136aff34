"""Henderson's (2003) left-corner parser for phrase structure, with perturbed K-lists.

model = const.train(const.read("train.mrg"))
trees = model.sample([("Dogs", "NNS"), ("bark", "VBP")], k=100)
print(trees.mom())
"""

from tremula.const.brackets import read
from tremula.const.klist import TreeList
from tremula.const.model import Model, Recipe, load, shipped_model
from tremula.const.scoring import evaluate
from tremula.const.training import train
from tremula.const.tree import Span, Tree

__all__ = [
    "Model",
    "Recipe",
    "Span",
    "Tree",
    "TreeList",
    "evaluate",
    "load",
    "read",
    "shipped_model",
    "train",
]
