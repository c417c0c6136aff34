"""What the LaTeX exports share: words that stay mere text, their fonts, and fitting the page."""

from collections.abc import Iterable

import regex

from tremula.figures.text import right_to_left

_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",  # The text fonts may lack it, and babel makes it a command.
        "✕": r"$\times$",
        "★": r"$\star$",
        "𝜎": r"$\sigma$",
    }
)
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_UNPRINTABLE = regex.compile(r"[\s\p{Cc}\p{Cs}\ufffe\uffff]+")
_LIGATURE = regex.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=[!?])(?=`)")
_FOR_PDFLATEX = regex.compile(r"[ -~¡-ž–—‘’‚“”„…‹›€ȘșȚț✕★𝜎]*(?<![ĦħĸĿŀŉŦŧ].*)")

_SCRIPTS = (
    "Cyrillic Greek Arabic Hebrew Devanagari Armenian Georgian Ethiopic Thai Tamil Telugu Bengali "
    "Gujarati Malayalam Oriya Sinhala Coptic Syriac Gothic"
)
_LETTERS = {script: rf"\p{{scx={script}}}" for script in _SCRIPTS.split()}
_LETTERS["CJK"] = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\uff00-\uffef"
# A piece of a word is a run of one of those scripts, a Latin word or a number, or one character.
_PIECE = regex.compile(
    "|".join(
        rf"(?!\p{{scx=Latin}})(?P<{script}>[{letters}][{letters}\p{{M}}\u200c\u200d]*)"
        for script, letters in _LETTERS.items()
    )
    + r"|[\p{Latin}0-9]+(?:[.,:/][0-9]+)*|."
)


def escape_latex(text: str, mirrored: bool = False) -> str:
    """Text on one line, which asks for the font of each script if the document has set one.

    XeTeX turns a run of right-to-left letters, but does not order the runs, and does not turn the
    brackets of a `mirrored` sentence.
    """
    text = _one_line(text)
    backwards = right_to_left([text])
    if backwards or (mirrored and not any(map(str.isalnum, text))):
        text = text.translate(_MIRRORED)
    pieces = [
        rf"{{\csname {piece.lastgroup.lower()}font\endcsname {piece[0]}}}"
        if piece.lastgroup
        else piece[0].translate(_ESCAPES)
        for piece in _PIECE.finditer(text)
    ]
    return _LIGATURE.sub(r"\\kern0pt", "".join(reversed(pieces) if backwards else pieces))


def figure(package: str, texts: Iterable[str], lines: Iterable[str]) -> str:
    """A drawing that shrinks to the line's width, after a comment on what its `texts` need."""
    text = _one_line(" ".join(texts))
    engine, preamble = "pdfLaTeX", [rf"\usepackage{{{package}}}"]
    if not _FOR_PDFLATEX.fullmatch(text):
        scripts = sorted({piece.lastgroup or "" for piece in _PIECE.finditer(text)} - {""})
        engine = "XeLaTeX"
        preamble += [r"\usepackage{fontspec}", *(_font(script, text) for script in scripts)]
    elif regex.search("[^ -~✕★𝜎]", text):
        preamble.append(r"\usepackage[T1]{fontenc}")
    return "\n".join(
        [
            f"% Compile with {engine}, and with this in the preamble:",
            *(f"%   {line}" for line in preamble),
            r"\noindent{\sbox0{%",
            "\n".join(lines) + "}%",
            r"\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}",
            "",
        ]
    )


def _one_line(text: str) -> str:
    return _UNPRINTABLE.sub(" ", text).strip()


def _font(script: str, text: str) -> str:
    """The command has the name that polyglossia uses. Noto is scaled to match Latin Modern."""
    font = f"{{Noto Sans {script}}}[Script={script}, Scale=0.85]"
    if script in ("Cyrillic", "Greek"):
        font = "{Noto Serif}[Scale=0.85]"
    elif script == "Arabic":
        font = "{Noto Naskh Arabic}[Script=Arabic]"
    elif script == "CJK":
        korean, japanese = (regex.search(rf"\p{{{name}}}", text) for name in ("Hangul", "Hiragana"))
        font = f"{{Noto Serif CJK {'KR' if korean else 'JP' if japanese else 'SC'}}}"
    return rf"\setfontfamily\{script.lower()}font{font}"
