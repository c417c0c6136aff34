"""The feature templates. Each is joined with the action.

A template is atoms with spaces between. An atom is a place and an attribute: `s0 s1 s2` are the
stack tops, `q0 q1 q2` the next words and `lc rc` the outermost children; `t` is the tag, `w` the
lower-cased word, `x` its ending, `m` its morphology and `f` the gist of that. `s0t+1` is the tag of
the word after s0. The numbers are `d` (from s1 to s0), `dq` (from s0 to q0), and `vl vr`
(children on each side).
"""

from tremula.text.attributes import with_neat_words

DELEXICALISED = (
    *("s0t", "s1t", "s2t", "q0t", "q1t", "q2t", "s0lct", "s0rct", "s1lct", "s1rct"),
    *("s2t s1t", "s1t s0t", "s0t q0t", "q0t q1t", "q1t q2t"),
    *("s2t s1t s0t", "s1t s0t q0t", "s0t q0t q1t", "q0t q1t q2t"),
    *("s0t q1t", "s1rct s0lct", "s2t s1lct", "s1rct s0t", "s1t s0lct", "s0rct q0t"),
    *("s1t s0t s0lct", "s1t s0t s0rct", "s1t s0t s1lct", "s1t s0t s1rct"),
)

LEXICALISED = (
    *DELEXICALISED,
    *("s0w", "s1w", "q0w", "q1w", "s0w s0t", "s1w s1t", "q0w q0t", "q1w q1t"),
    *("s1w s0w", "s0w q0w", "q0w q1w"),
    *("s0t s1w s1t", "s0w s1w s1t", "s0w s0t s1t", "s0w s0t s1w", "s0w s0t s1w s1t"),
    *("s0w q0t q1t", "s0w s1t q0t", "s0w s1t s0lct", "s0w s1t s1lct", "s0w s1t s1rct"),
)

# The mixed parser's richer sets, after Zhang and Nivre (2011).
_RICH = (
    *DELEXICALISED,
    *("d", "s1t s0t d", "s0t d", "s1t d", "s0t q0t dq", "s1t s0t q0t d"),
    *("s0t s0vl", "s0t s0vr", "s1t s1vl", "s1t s1vr", "s1t s0t s0vl", "s1t s0t s1vr"),
    *("s1t s0t s0t-1", "s1t s1t+1 s0t", "s1t-1 s1t s0t", "s1t s0t s0t+1"),
    *("s1t s0t q0t q1t", "s1t s0t s0lct q0t", "s1t s1lct s0t s0lct", "s0t s0lct q0t"),
    *("s0t q0t q1t q2t", "s1t s1rct s0t s0lct", "s2t s1t s0t q0t", "s0t s0rct q0t"),
)

RICH_DELEXICALISED = (
    *_RICH,
    *("s0t s0f", "s1t s1f", "q0t q0f", "s1t s0t s0f", "s1t s1f s0t", "s1t s1f s0t s0f"),
    *("s0t s0f q0t q0f", "s0t s0f q0t", "s0t q0t q0f", "s0t q0t q1t q1f"),
)

RICH_LEXICALISED = (
    *_RICH,
    *("s0w", "s1w", "q0w", "q1w", "s1w s0w", "s0w q0w"),
    *("s1t s0w", "s1w s0t", "s0w q0t", "s0t q0w", "s1t s0t q0w"),
    *("s1t s0t s0lcw", "s1t s0t s1lcw", "s1t s0t s0rcw", "s1t s0t s1rcw", "s1w s0lcw"),
    *("s0t s0x", "s1t s1x", "q0t q0x", "q1t q1x", "s0t s0y", "s1t s1y", "q0t q0y"),
    *("s1t s0t s0x", "s1t s1x s0t", "s0t s0x q0t", "s0t q0t q0x", "s1x s0x", "s0x q0x"),
    *("s0t s0p", "s1t s1p"),
    *("s0t s0m", "s1t s1m", "q0t q0m", "q1t q1m", "s1t s0t s0m", "s1t s1m s0t"),
    *("s1t s1m s0t s0m", "s0t s0m q0t q0m", "s0t s0m q0t", "s0t q0t q0m"),
)

FOR_TEXT = with_neat_words(RICH_LEXICALISED)

# See `attributes.Borrowed`.
BY_SOURCE = tuple(
    f"{template} s0o"
    for template in (
        *("s0t", "s1t", "s1t s0t", "s0t q0t", "s1t s0t q0t", "s2t s1t s0t", "s1t s0t d"),
        *("s1t s0t s0lct", "s1t s0t s1rct", "s0W", "s1W", "q0W", "s1t s0W", "s1W s0t"),
        *("s1t s0t s0X", "s1t s1X s0t"),
    )
)
