"""Learning a splitter's lexicon, expansions and weights from a treebank."""

from collections.abc import Sequence

import numpy as np

from tremula.base.parallel import Progress
from tremula.text.sentence import Sentence
from tremula.text.splitter import contractions, lexicon, patterns, sentences, tokens
from tremula.text.splitter.characters import (
    LOWER,
    SPACE,
    UPPER,
    Characters,
    characters,
    is_letter,
    is_unspaced,
)
from tremula.text.splitter.features import hashes, paired, string_hashes
from tremula.text.splitter.gold import Gold, gold_text
from tremula.text.splitter.knowledge import Knowledge
from tremula.text.splitter.lattice import Learner
from tremula.text.splitter.lexicon import Lexicon
from tremula.text.splitter.multiword import Seen, learn_expansions
from tremula.text.splitter.passage import Passage, Tokens, tokens_at

EPOCHS = 8
_RATE = 0.1
_MOST_WEIGHTS = 120_000
# Foreign treebanks differ in genre as well as in conventions, and users type in every genre.
_FOREIGN_SHARE = 0.3


def learn(
    own: Sequence[Sentence], foreign: Sequence[Sentence], seed: int, progress: Progress | None
) -> Knowledge:
    gold = gold_text(own, foreign)
    text = characters(gold.text, gold.paragraph_starts)
    sentence = np.searchsorted(gold.sentence_starts, text.starts, "right") - 1
    cuts = _marked(text, gold.token_starts)
    is_own = ~gold.foreign[sentence]
    conventions = _conventions(text, cuts, is_own)
    first_foreign = gold.sentence_starts[gold.foreign].min(initial=len(gold.text))
    implied = contractions.implied_by(s for at, s in gold.multiwords.items() if at < first_foreign)
    gold = gold._replace(multiwords={at: implied.get(s[0], s) for at, s in gold.multiwords.items()})
    expansions, numbers = learn_expansions([*gold.multiwords.values(), *implied.values()])

    style = patterns.style_for([form for each in own for form in each.forms])
    fixed = patterns.cuts(text, style)
    passage = Passage(text, fixed, lexicon.lexicon({}), gold.folds[sentence], ~is_own)
    cuts = cuts & ~passage.cuts.never | tokens.settled_places(passage, conventions)

    found = tokens_at(passage, cuts)
    opens = _marked(text, gold.sentence_starts)
    multiwords = [gold.multiwords.get(start) for start in text.starts[found.starts].tolist()]
    expanded = np.array([numbers.get(seen, -1) if seen else -1 for seen in multiwords], np.int64)
    sure = {seen: numbers[seen] for seen in implied.values()}
    passage = passage._replace(lexicon=_lexicon(passage, gold, found, opens, expanded, sure))
    found = tokens_at(passage, cuts)
    lessons = [
        tokens.examples(passage, conventions, cuts),
        sentences.examples(passage, found, opens[found.stops + found.spaced]),
    ]
    if expansions.rules:
        lessons.append(expansions.examples(passage, found, expanded))

    learner = Learner(seed)
    for epoch in range(EPOCHS):
        for examples in lessons:
            learner.epoch(examples, _RATE)
        if progress:
            progress(epoch + 1, EPOCHS)
    weights = learner.weights(_MOST_WEIGHTS, _FOREIGN_SHARE * gold.foreign.any())
    variants, known = str.maketrans(gold.variants), passage.lexicon.without_folds()
    return Knowledge(style, conventions, variants, known, expansions, weights)


def _marked(text: Characters, typed_places: Sequence[int] | np.ndarray) -> np.ndarray:
    """For each plain character and the end, whether something starts there."""
    marked = np.zeros(len(text.starts) + 1, bool)
    marked[np.searchsorted(text.starts, typed_places)] = marked[-1] = True
    return marked


def _conventions(text: Characters, cuts: np.ndarray, is_own: np.ndarray) -> tokens.Conventions:
    kinds = text.kinds
    unspaced, letters = is_unspaced(kinds), is_letter(kinds)
    between_words = letters[:-2] & (kinds[1:-1] == SPACE) & letters[2:] & is_own[2:]
    return tokens.Conventions(
        cuts_unspaced=bool((unspaced[:-1] & unspaced[1:] & cuts[1:-1]).any()),
        spaces_in_words=bool((between_words & ~cuts[2:-1]).sum() > 0.02 * between_words.sum()),
    )


def _lexicon(
    passage: Passage,
    gold: Gold,
    found: Tokens,
    opens: np.ndarray,
    expanded: np.ndarray,
    implied: dict[Seen, int],
) -> Lexicon:
    """The `implied` multiword tokens, with their expansions, count as met in every fold."""
    text, starts = passage.text, found.starts
    kinds, folds, foreign = text.kinds[starts], passage.folds[starts], passage.foreign[starts]
    which = {
        lexicon.OWN_TOKEN: ~foreign,
        lexicon.FOREIGN_TOKEN: foreign,
        lexicon.IN_LOWER_CASE: kinds == LOWER,
        lexicon.CAPITALISED: (kinds == UPPER) & ~opens[starts],
    }
    tags = gold.tags[np.searchsorted(gold.token_starts, text.starts[starts], "right") - 1]
    which |= {role: np.isin(tags, names) for role, names in lexicon.TAGS_OF_ROLE.items()}
    met = {role: (found.words[chosen], folds[chosen]) for role, chosen in which.items()}

    several = expanded >= 0
    unmet = paired(string_hashes(token for token, _ in implied), np.array([*implied.values()]))
    met[lexicon.EXPANDED] = (
        np.append(paired(found.words[several], expanded[several]), unmet),
        np.append(folds[several], np.full(len(unmet), lexicon.EVERY_FOLD, np.uint8)),
    )
    parts = [gold.multiwords[start][1] for start in text.starts[starts[several]].tolist()]
    met[lexicon.WORD] = (
        np.append(found.words[~several], string_hashes(word for words in parts for word in words)),
        np.append(folds[~several], np.repeat(folds[several], np.fromiter(map(len, parts), int))),
    )

    inside = tokens.inside_words(text.kinds)
    places = starts[inside[starts] & ~foreign]
    before, after = tokens.runs_around(inside, places)
    met[lexicon.HEAD] = hashes(text.codes, before, places), passage.folds[places]
    met[lexicon.TAIL] = hashes(text.codes, places, after), passage.folds[places]
    return lexicon.lexicon(met)
