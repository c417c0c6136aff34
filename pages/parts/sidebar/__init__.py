"""The sidebar: choosing a corpus, a model and the noise."""
