"""The terms that the pages use. Pass one as a widget's `help`, or set it in text with `term`."""

from tremula.figures.text import escape_xml
from tremula.viewer import terms

TERMS = terms.TERMS | {
    "noise": "Each weight w becomes w·(1 + σz) if multiplicative, or w + σz if additive. "
    "z is standard normal, drawn anew for each weight and tree. "
    "Gumbel and Gaussian noise, where offered, are added to each arc’s score instead.",
    "arc noise": "Each arc’s score s becomes s + σz, where z is a Gumbel or a Gaussian draw. "
    "Gumbel noise at sigma 1 comes near to the parser’s own distribution.",
    "exact": "Each arc’s true probability under the parser, summed over every possible tree. "
    "The Gibbs list approaches it as K grows.",
    "given": "The trees of the uploaded file, in its order.",
    "model": "What the parser learned from. A language’s own model knows its words. "
    "A cross-lingual model never saw the language, and reads only the tags. "
    "The multilingual model is the most accurate, in any language, but needs a large download.",
    "parser": "Shift-reduce, the paper’s parser, builds a tree word by word. Graph scores every "
    "possible arc. Mixed, the most accurate, deals its lists from the graph parser and two "
    "shift-reduce parsers that read in opposite directions.",
    "seed": "Fixes the noise: the same seed gives the same trees.",
    "Gibbs": "Trees drawn from the parser’s own probability distribution, with no noise.",
    "doubt": "The share of the list’s arcs that differ from the MOM tree’s. It needs no gold tree.",
    "head entropy": "How spread a word’s marginals are, in bits, averaged over the words.",
    "MOM gain": "The UAS of the MOM tree less that of the 1-best tree.",
    "distinct arcs": "How many different arcs the list’s trees hold.",
    "95% interval": "From a paired bootstrap: the sentences are redrawn 2,000 times, the same for "
    "both sides, and 95% of the gains fall in this range. If it holds 0, the gain may be chance.",
    "p": "How often chance alone would give so great a difference, by a paired permutation test "
    "over sentences. Holm’s correction allows for all the gains in the table.",
    "LAS": "The percentage of words with both the right head and the right relation.",
    "calibration error": "The gap between confidence and accuracy, averaged over ten equal bins "
    "of confidence by their arcs. 0 is perfect.",
    "AUROC": "The chance that a right arc has more confidence than a wrong one. "
    "0.5 is guessing, and 1 is perfect.",
    "F1": "The harmonic mean of the percentage of gold phrases found and the percentage of found "
    "phrases that are gold. Label and words must both match; punctuation does not count.",
    "phrase marginal": "The share of a list’s trees that have this label over these words.",
    "phrase MOM": "Max over marginals: the tree made of the phrases that the list agrees on most. "
    "It need not be in the list.",
    "phrase reading": "The trees whose phrases attach in the same places, leaving aside "
    "punctuation and any place that under a tenth of the list has.",
    "distinct phrases": "How many different labelled phrases the list’s trees hold.",
    "phrase distance": "The percentage of two trees’ phrases that only one of them has, "
    "over all pairs in the list.",
    "phrase entropy": "The doubt over each phrase’s being in or out, summed, in bits a word.",
    "gold tags": "The tags that the corpus gives, against which the others are scored.",
    "best tags": "The one sequence that the tagger gives with no noise.",
    "perturbed tags": "Tagging K times, each time with fresh noise on the tagger’s weights.",
    "K-best tags": "Exactly the K sequences that the tagger scores highest, with no noise.",
    "tag marginal": "The share of a list’s sequences that give this tag to this word.",
    "vote": "Each word’s commonest tag in the list.",
    "oracle accuracy": "That of the list’s best sequence, picked by looking at the gold tags.",
    "tag distance": "The percentage of words on whose tags two sequences differ, over all pairs.",
    "model-labelled": "Written by a language model for this project; no linguist checked it.",
}


def term(name: str, shown: str | None = None) -> str:
    """HTML for `st.html`: the term, or `shown` in its place, explained on hovering."""
    return f'<abbr title="{escape_xml(TERMS[name])}">{escape_xml(shown or name)}</abbr>'


def explain(*names: str) -> str:
    """Markdown that defines several terms, for a `help`."""
    return "\n\n".join(f"**{name}**. {TERMS[name]}" for name in names)
