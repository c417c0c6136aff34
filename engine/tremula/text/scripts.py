"""Noticing text in a script that its supposed language does not use, and guessing the language."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

# The languages that each script is used for, the likeliest first. A language of Universal
# Dependencies that is not listed uses the Latin script alone.
_LANGUAGES = {
    "Latin": "English,German,French,Spanish,Finnish,Turkish,Sanskrit,Serbian,Uzbek,Ottoman Turkish",
    "Cyrillic": "Russian,Ukrainian,Belarusian,Bulgarian,Macedonian,Serbian,Kazakh,Kyrgyz,Uzbek,"
    "Old Church Slavonic,Old East Slavic,Abaza,Abkhaz,Buryat,Erzya,Komi Permyak,Komi Zyrian,"
    "Moksha,Nenets,Tatar,Yakut,Chukchi",
    "Arabic": "Arabic,Persian,Urdu,Uyghur,Pashto,Sindhi,Ottoman Turkish,South Levantine Arabic",
    "Han": "Chinese,Japanese,Korean,Cantonese,Classical Chinese",
    "Hiragana": "Japanese",
    "Katakana": "Japanese",
    "Hangul": "Korean",
    "Greek": "Greek,Ancient Greek,Cappadocian,Phrygian",
    "Hebrew": "Hebrew,Ancient Hebrew,Yiddish",
    "Devanagari": "Hindi,Marathi,Sanskrit,Bhojpuri,Kangri",
    "Armenian": "Armenian,Western Armenian,Classical Armenian",
    "Georgian": "Georgian",
    "Ethiopic": "Amharic",
    "Thai": "Thai",
    "Tamil": "Tamil",
    "Telugu": "Telugu",
    "Bengali": "Bengali",
    "Gujarati": "Gujarati",
    "Malayalam": "Malayalam",
    "Oriya": "Odia",
    "Sinhala": "Sinhala",
    "Coptic": "Coptic",
    "Syriac": "Assyrian",
}
_USERS = {script: names.split(",") for script, names in _LANGUAGES.items()}

# Letters and short words that tell a language from the others of its script.
_CLUES = {
    "English": r"\b(the|and|is|of|to|with|i|you|it|that)\b",
    "German": r"[ßäöü]|\b(der|die|das|und|ist|nicht|mit|ein|eine|ich|wir|den|im)\b",
    "French": r"[àâçèéêîôœ]|\b(le|la|les|et|est|une?|des|du|je|il|elle|avec|dans)\b|\b[cdjl]['’]",
    "Spanish": r"[ñ¿¡áéíóú]|\b(el|la|los|las|y|es|una?|con|que|por|del)\b",
    "Finnish": r"ä|ö|yy|\b(ja|ei|hän|että|oli|minä)\b|(ss|ll|st)[aä]\b",
    "Turkish": r"[çöü]|[ğşı]|\b(bir|ve|bu|ile)\b",
    "Ukrainian": "[іїєґ]",
    "Belarusian": "[ўі]",
    "Serbian": "[ђћјљњџ]",
    "Macedonian": "[ѓќѕјљњџ]",
    "Kazakh": "[әғқңұһі]",
    "Persian": "[پچژگکی]",
    "Urdu": "[پچژگکیٹڈڑںہھے]",
    "Uyghur": "[پچژگڭۆۇۈۋېە]",
    "Japanese": r"[\p{Hiragana}\p{Katakana}]",
    "Korean": r"\p{Hangul}",
}
_NOT_WORDS = regex.compile(r"/[A-Z]+\b|\S+://\S+|\S+@\S+")  # Typed tags and addresses are Latin.
_SYLLABIC = ("Han", "Hiragana", "Katakana", "Hangul")  # A character is worth about three letters.
_SAMPLE = 2000  # Characters that are looked at.


class Mismatch(NamedTuple):
    script: str  # As Unicode names it: "Cyrillic".
    language: str  # The likeliest one. This is only a guess.


def mismatch(text: str, language: str, own: Sequence[str] = ()) -> Mismatch | None:
    """What a text seems to be, if under a quarter of it is in a script that `language` uses.

    `language` is an English name. Without one, its `own` scripts are used, if they are known.

    >>> mismatch("Діти грають у футбол.", "English")
    Mismatch(script='Cyrillic', language='Ukrainian')
    >>> mismatch("The word 图书馆 means library.", "English")
    """
    text = _NOT_WORDS.sub("", text[:_SAMPLE]).lower()
    letters = _letters(text)
    if language:
        own = [script for script, users in _USERS.items() if language in users] or ["Latin"]
    in_own = sum(letters[script] for script in own)
    if not own or letters.total() < 2 or 4 * in_own >= letters.total():
        return None
    [(script, _)] = letters.most_common(1)
    return Mismatch(script, max(_USERS[script], key=lambda name: _clues(name, text)))


def used_in(text: str) -> tuple[str, ...]:
    """The scripts that each have a twentieth of a text's letters."""
    letters = _letters(text)
    return tuple(script for script, count in letters.items() if count > letters.total() / 20)


def _letters(text: str) -> Counter[str]:
    letters: Counter[str] = Counter()
    for script in _USERS:
        count = len(regex.findall(rf"(?=\p{{L}})\p{{Script={script}}}", text))
        letters[script] = count * (3 if script in _SYLLABIC else 1)
    return letters


def _clues(language: str, text: str) -> int:
    return len(regex.findall(_CLUES[language], text)) if language in _CLUES else 0
