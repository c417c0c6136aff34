"""Raw text with the shipped models."""

import csv
from functools import cache

import pytest

import tremula
from tests.conftest import ROOT
from tremula.text.sentence import tokens_of

with (ROOT / "tests" / "cases" / "text.tsv").open(encoding="utf-8", newline="") as file:
    CASES = [row[:3] for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)][1:]

OF_THE_SAME_KINDS = [
    (
        "English",
        "It does I/O on UNIX/X and/or CI/CD.",
        "It|does|I|/|O|on|UNIX|/|X|and|/|or|CI|/|CD|.",
    ),
    ("English", "Try Vue.js 3.4.21 or v2.0.0-rc.1.", "Try|Vue.js|3.4.21|or|v2.0.0-rc.1|."),
    ("English", "Bravo🇰🇪🇧🇷 2️⃣👍🏽!", "Bravo|🇰🇪|🇧🇷|2️⃣|👍🏽|!"),
    ("English", "“We’ll go—won’t we?”", "“|We|’ll|go|—|wo|n’t|we|?|”"),
    ("English", "Ask Mrs. J. Ito. She knows.", "Ask|Mrs.|J.|Ito|.||She|knows|."),
    ("English", "(1) Dogs bark. (Alas) I fell.", "(|1|)|Dogs|bark|.||(|Alas|)|I|fell|."),
    ("English", "We met at 8 a.m. They slept.", "We|met|at|8|a.m.||They|slept|."),
    ("French", "Il gagne 1\u202f250\u202f000 euros.", "Il|gagne|1\u202f250\u202f000|euros|."),
    (
        "French",
        "Va-t-elle aux fêtes ? M. Roy l’a dit.",
        "Va|-t-elle|à|les|fêtes|?||M.|Roy|l’|a|dit|.",
    ),
    (
        "German",
        "Er ist u. a. im Laden, d.h. beim Chef.",
        "Er|ist|u.|a.|in|dem|Laden|,|d.h.|bei|dem|Chef|.",
    ),
    ("German", "Er kam am 1. Mai. Es regnete.", "Er|kam|an|dem|1.|Mai|.||Es|regnete|."),
    ("Spanish", "¡Tráemelo! Voy al río a lavarlo.", "¡|Trae|me|lo|!||Voy|a|el|río|a|lavar|lo|."),
    ("Spanish", "Quiero freírlo.", "Quiero|freír|lo|."),
    ("Spanish", "El Sr. Gil vende cuadernos.", "El|Sr.|Gil|vende|cuadernos|."),
    ("Russian", "А. П. Чехов жил в г. Ялте. Мы тоже.", "А.|П.|Чехов|жил|в|г.|Ялте|.||Мы|тоже|."),
    ("Finnish", "Toivon, etten erehdy EU:n asiassa.", "Toivon|,|että|en|erehdy|EU:n|asiassa|."),
    ("Turkish", "Annem doktordur. İzmir’de yaşıyor.", "Annem|doktor|dur|.||İzmir’de|yaşıyor|."),
    ("Chinese", "我喜欢音乐。他們學習歷史！", "我|喜欢|音乐|。||他們|學習|歷史|！"),
    ("Arabic", "قَرَأَتِ البِنْتُ كتابها. هل وصل؟", "قَرَأَتِ|البِنْتُ|كتاب|ها|.||هل|وصل|؟"),
]

model_of = cache(tremula.load)


@pytest.mark.parametrize(("language", "text", "words"), CASES + OF_THE_SAME_KINDS)
def test_words_and_sentences(language, text, words):
    found = model_of(language).read_text(text)
    right = {words, words.replace("图书|馆", "图书馆")}
    right |= {each.replace("看|书", "看书") for each in right}
    assert "||".join("|".join(sentence.forms) for sentence in found) in right
    assert ("" if language == "Chinese" else " ").join(s.text for s in found) == text


@pytest.mark.parametrize(
    ("language", "text", "token"),
    [
        ("French", "Quelqu'un a-t-il parlé du projet ?", "du"),
        ("German", "Wir gehen z.B. zum Markt.", "zum"),
        ("Spanish", "Vengo del mercado.", "del"),
    ],
)
def test_a_contraction_is_a_multiword_token(language, text, token):
    [sentence] = model_of(language).read_text(text)
    assert [each.form for each in tokens_of(sentence) if len(each.words) > 1] == [token]


@pytest.mark.parametrize(
    ("language", "text", "verb"),
    [
        ("German", "Die Kinder spielen Fußball.", "spielen"),
        ("German", "Die Nachbarn trinken Kaffee.", "trinken"),
        ("Arabic", "ذهب الولد إلى المدرسة.", "ذهب"),
        ("Arabic", "وصل الرجل إلى المدينة.", "وصل"),
    ],
)
def test_the_verb_is_the_root(language, text, verb):
    [sentence] = model_of(language).read_text(text)
    root = model_of(language).parse(sentence).tolist().index(0)
    assert (sentence.forms[root], sentence.tags[root]) == (verb, "VERB")
