"""One colour a method, the same in every figure.

The hues follow Okabe and Ito's colour-blind-safe set, at a lightness that shows on white and on
near-black, so that no figure needs to know the theme.
"""

COLOURS = {
    "gold": "#C99400",
    "1-best": "#7D8794",
    "K-best": "#CC6FA5",
    "additive": "#14B4C4",
    "multiplicative": "#3D7BF0",
    "gumbel": "#A8489A",
    "gaussian": "#8A9A2B",
    "Mixed": "#0A9B74",
    "KG": "#A5764F",
    "Gibbs": "#A5764F",
    "given": "#8F6BDB",
    "exact": "#7D8794",
    "MOM": "#0A9B74",
    "oracle": "#8F6BDB",
}
WRONG = "#DD5A1C"  # never alone: a wrong arc also bears a cross
NEUTRAL = "#7D8794"


def noise_colour(noise: str) -> str:
    """A kind of noise with no colour of its own has that of the usual one."""
    return COLOURS.get(noise, COLOURS["multiplicative"])


def translucent(colour: str, opacity: float) -> str:
    """A `#rrggbb` colour as CSS `rgba()`, for fills that must suit either theme."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:g})"
