"""The graph parser's feature templates, after McDonald et al. (2005).

A part is `h` (head) or `d` (dependent), then perhaps one of `features.PLACES`, then a letter of
`attributes.ATTRIBUTES`: `d-t` is the tag of the word before the dependent. A template may end
with one of `features.SPANS`, which describe the two words together.
"""

from tremula.text.attributes import with_neat_words


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for line in text.strip().split("\n") for name in line.split(","))


# Templates that leave out one of the two words matter most when there is little to train on.
_OF_TAGS = _listed("""
    ht, dt, ht dt
    ht h-t, ht h+t, dt d-t, dt d+t, ht d-t, ht d+t, h-t dt, h+t dt, h+t d-t, h-t d+t
    ht h-t dt, ht h+t dt, ht d-t dt, ht d+t dt
    ht h+t d-t dt, ht h-t d-t dt, ht h+t d+t dt, ht h-t d+t dt
    ht h-t h+t dt, ht d-t d+t dt, ht h-t h--t dt, ht h+t h++t dt, ht dt d-t d--t, ht dt d+t d++t
    dt d<t, ht h<t, ht h>t, ht h<t dt, ht h>t dt, ht d<t dt, ht d>t dt
    ht h<t dt d<t, ht h>t dt d>t, ht dt d<<t, ht dt h<<t, ht dt h>>t, ht dt d<<t verbs
    dt verbs, dt stops, dt nouns, ht likeh, dt liked, ht clause, dt clause, ht beyond
    ht dt verbs, ht dt stops, ht dt nouns, ht dt likeh, ht dt liked, ht dt clause, ht dt beyond
    ht dt d<t likeh, ht dt d+t likeh, ht dt d-t likeh, ht dt h<t clause, ht dt d<t clause
""")

_OF_WORDS = _listed("""
    hw, dw, hw ht dt, ht dw dt, hw dw, hp, hp dt, ht dp, hp dp
    hx, dx, hx dt, ht dx, hx ht dt, ht dx dt, hx dx, hx ht dx dt
    hy, dy, hy ht dt, ht dy dt, hy dy
    hm, dm, hm ht dt, ht dm dt, hm dm, hm ht dm dt, hx dm, hm dx, agree, ht dt agree
    dt d-w, dt d+w, ht h-w, ht h+w, ht dt d-w, ht dt d+w, ht dt h-w, ht dt h+w
    dt d<w, ht dt d<w, ht dt h<w, ht dt d>w, ht dt h>w, hp dt d<w, ht h<w dt d<w
    ht dt d<<w, ht dt h<<w, ht h<<w
    dx d+t, dx d-t, hx h+t, hx h-t, dx d+x, hx h-x, dm d+m, hm h-m
    ht dx dt d+t, ht dm dt d+t, hx ht h+t dt, hm ht h-t dt
    dw verbs, dx verbs, dm verbs, dw stops, hx clause, hm clause, hx beyond, hm beyond
    ht dw likeh, ht dx dt likeh, ht dm dt likeh, ht dw clause, ht dw beyond, hx ht dt clause
""")

_OF_INFLECTIONS = _listed("""
    hf ht, df dt, hf ht dt, ht df dt, hf ht df dt, ht dt agree
    ht df dt likeh, ht df dt clause, ht hf dt clause, ht hf dt d<t, ht hf dt h<t
""")

DELEXICALISED = (*_OF_INFLECTIONS, *_OF_TAGS, "ht dt between")
LEXICALISED = (*_OF_WORDS, *_OF_TAGS, "ht dt between")
FOR_TEXT = with_neat_words(LEXICALISED)

# See `attributes.Borrowed`.
BY_SOURCE = _listed("""
    do ht, do dt, do ht dt, do hW, do dW, do hW dt, do ht dW, do ht dX dt, do hX ht dt
    do ht d-t dt, do ht d+t dt, do ht h+t dt, do ht h-t dt
    do ht dt verbs, do ht dt stops, do ht dt likeh, do ht dt beyond, do ht dt clause
""")
