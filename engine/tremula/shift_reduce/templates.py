"""The feature templates. Each is joined with the action.

A template is atoms with spaces between. An atom is a place and an attribute: `s0 s1 s2` are the
stack tops, `q0 q1 q2` the next words and `lc rc` the outermost children; `t` is the tag, `w` the
lower-cased word, `x` its ending and `m` its morphology. `s0t+1` is the tag of the word after s0.
The numbers are `d` (from s1 to s0), `dq` (from s0 to q0), and `vl vr` (children on each side).
"""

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
