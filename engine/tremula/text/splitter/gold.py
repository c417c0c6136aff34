"""A treebank turned back into running text, with its tokens and sentences marked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from tremula.text.sentence import Sentence, Token, tokens_of
from tremula.text.splitter.characters import is_written_unspaced, spelling
from tremula.text.splitter.lexicon import FOLDS
from tremula.text.splitter.multiword import Seen
from tremula.text.splitter.variants import without_repeats

_MOST_WORDS = 400_000  # More would gain little, and training is to take seconds.
_RUN = 20  # Neighbouring sentences share rare words, so they go into the same fold.
_PARAGRAPH = 10  # Sentences. The splitter must also learn how a text begins and ends.

_CHINESE_OR_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_LEANS_LEFT = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}%…”]+|(?i:n['’]t|['’]\p{L}{1,2})")
_LEANS_RIGHT = regex.compile(r"[\p{Ps}¿¡“$£]|\p{L}+(?<!s|in)['’]")


class Gold(NamedTuple):
    """Places count the characters of `text`."""

    text: str
    variants: dict[str, str]  # The characters that `text` has in another form.
    paragraph_starts: list[int]
    sentence_starts: np.ndarray
    folds: np.ndarray  # For each sentence, the bit of its fold.
    foreign: np.ndarray  # For each sentence.
    token_starts: np.ndarray
    tags: np.ndarray  # Of each token. A multiword token has none.
    multiwords: dict[int, Seen]  # By where each starts.


def gold_text(own: Sequence[Sentence], foreign: Sequence[Sentence]) -> Gold:
    own = _thinned(own, _MOST_WORDS)
    foreign = _thinned(foreign, _MOST_WORDS - sum(map(len, own)))
    sentences, variants = without_repeats([*own, *foreign])
    owned = len(set(own).intersection(sentences))
    words = {form.lower() for sentence in sentences for form in sentence.forms}
    parts, sentence_starts, paragraph_starts, token_starts, multiwords = [], [], [], [], {}
    tags, size = [], 0
    for number, sentence in enumerate(sentences):
        tokens = tokens_of(sentence)
        spaces = spaces_after(sentence, tokens)
        sentence_starts.append(size)
        if number % _PARAGRAPH == 0 or number == owned:
            paragraph_starts.append(size)
        closes_paragraph = (number + 1) % _PARAGRAPH == 0 or number + 1 == owned
        spaces[-1] = closes_paragraph or not joined_without_spaces(sentence.text)
        word = 0
        for token, space in zip(tokens, spaces, strict=True):
            tags.append(sentence.tags[word] if len(token.words) == 1 else "_")
            first, word = word, word + len(token.words)
            if len(token.words) > 1 and not _misleads(token, sentence.feats[first:word], words):
                multiwords[size] = spelling(token.form), tuple(map(spelling, token.words))
            token_starts.append(size)
            parts.append(token.form + " " * space)
            size += len(parts[-1])
    numbers = np.arange(len(sentences))
    run = min(_RUN, 1 + len(sentences) // (4 * FOLDS))
    return Gold(
        text="".join(parts).translate(str.maketrans(variants)),
        variants=variants,
        paragraph_starts=paragraph_starts,
        sentence_starts=np.array(sentence_starts),
        folds=(1 << numbers // run % FOLDS).astype(np.uint8),
        foreign=numbers >= owned,
        token_starts=np.array(token_starts),
        tags=np.array(tags, "U5"),
        multiwords=multiwords,
    )


def joined_without_spaces(text: str) -> bool:
    """Whether the text is in a language that puts no space even between its sentences."""
    return not text.isascii() and 4 * len(_CHINESE_OR_JAPANESE.findall(text)) > len(text)


def spaces_after(sentence: Sentence, tokens: Sequence[Token]) -> list[bool]:
    """Whether a space follows each token, by MISC, or else `# text`, or else the usual custom."""
    spaces = [token.space_after for token in tokens]
    if all(spaces[:-1]):
        spaces = _spaces_in(sentence.text, tokens) or spaces
    # Text with a space after every token was tokenised already, and nobody types like that.
    return _customary_spaces([token.form for token in tokens]) if all(spaces[:-1]) else spaces


def _misleads(token: Token, feats: Sequence[str], words: set[str]) -> bool:
    """Whether a multiword token is better learned as one word.

    One is an abbreviation, such as the "z." of "z. B.". Another is a misspelling that is itself a
    word, such as "its" for "it's", which must not be cut for those who spell it as they mean it.
    """
    misspelt = any("Typo=Yes" in each for each in feats) and token.form.lower() in words
    return misspelt or token.form.endswith(".")


def _spaces_in(text: str, tokens: Sequence[Token]) -> list[bool] | None:
    """None if the text is not made of these tokens."""
    spaces = []
    for token in tokens:
        if not text.startswith(token.form):
            return None
        rest = text.removeprefix(token.form)
        text = rest.lstrip()
        spaces.append(text != rest)
    return spaces


def _customary_spaces(forms: Sequence[str]) -> list[bool]:
    spaces, quoted = [], False
    for left, right in pairwise(forms):
        quoted ^= left == '"'
        attached = (
            (quoted and '"' in (left, right))
            or _LEANS_RIGHT.fullmatch(left)
            or _LEANS_LEFT.fullmatch(right)
            or is_written_unspaced(left[-1])
            or is_written_unspaced(right[0])
        )
        spaces.append(not attached)
    return [*spaces, True]


def _thinned(sentences: Sequence[Sentence], most: int) -> list[Sentence]:
    """Runs of sentences from all over, with about `most` words."""
    share = min(1, max(most, 0) / max(1, sum(map(len, sentences))))
    return [s for i, s in enumerate(sentences) if (i // _RUN * share) % 1 < share]
