"""The terms that the viewer explains. The app's glossary takes these, and adds its own."""

TERMS = {
    "perturbation": "Parsing K times, each time with fresh noise on the model’s weights.",
    "sigma": "The strength of the noise. At 0 every sample is the parser’s best tree, "
    "or, in a mixed list, that of one of its parsers.",
    "K": "How many trees a list holds.",
    "K-best": "The K distinct trees that the parser scores highest, with no noise.",
    "1-best": "The one tree that the parser gives with no noise.",
    "marginal": "The share of a list’s trees that hold an arc.",
    "MOM": "Max over marginals: the tree whose arcs have the greatest product of marginals. "
    "It need not be in the list.",
    "reading": "The trees that make the same choices, leaving aside punctuation and any head that "
    "under a tenth of the list has.",
    "fixed arc": "An arc that every tree must have, drawn as a double line. "
    "To fix one, click an arc below the words or an answer, or drag a word to its head.",
    "HeadProb": "The estimated chance that a head is right, which saved CoNLL-U gives. "
    "It is not the marginal, as the samples share the model’s blind spots.",
    "gold": "The tree that the corpus gives, against which the others are scored.",
    "UAS": "Unlabelled attachment score: the percentage of words that have the gold head.",
    "oracle": "The list’s best tree, picked by looking at the gold tree: "
    "the most that choosing from the list could reach.",
    "distinct trees": "How many different trees the list holds.",
    "pairwise distance": "The percentage of words on whose heads two of the list’s trees differ, "
    "averaged over all pairs.",
}
