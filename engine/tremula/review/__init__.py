"""Ranking a treebank's arcs by doubt, so that an annotator knows where to look first."""
