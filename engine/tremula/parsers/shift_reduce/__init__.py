"""The shift-reduce parser of Huang and Sagae (2010), and its sampler."""
