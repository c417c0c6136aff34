import pytest

from tremula.models import corpora
from tremula.text.scripts import Mismatch, mismatch


@pytest.mark.parametrize(
    ("text", "chosen", "script", "likely"),
    [
        ("学生在图书馆看书。", "English", "Han", "Chinese"),
        ("学生は図書館で本を読む。", "English", "Han", "Japanese"),
        ("학생이 책을 읽는다.", "Chinese", "Hangul", "Korean"),
        ("Дети играют в футбол.", "German", "Cyrillic", "Russian"),
        ("Діти грають у футбол.", "German", "Cyrillic", "Ukrainian"),
        ("يلعب الأطفال كرة القدم.", "French", "Arabic", "Arabic"),
        ("بچه‌ها در پارک بازی می‌کنند.", "French", "Arabic", "Persian"),
        ("Die Kinder spielen Fußball.", "Russian", "Latin", "German"),
        ("Los niños juegan con el perro.", "Arabic", "Latin", "Spanish"),
        ("Dogs bark.", "Chinese", "Latin", "English"),
        ("Дети/NOUN играют/VERB https://example.org/a/long/path", "English", "Cyrillic", "Russian"),
    ],
)
def test_another_script_is_noticed_and_its_language_guessed(text, chosen, script, likely):
    assert mismatch(text, chosen) == Mismatch(script, likely)


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("Die Kinder spielen Fußball.", "English"),  # Only the script is judged.
        ("The word 图书馆 means library.", "English"),
        ("我用 Microsoft Windows 工作。", "Chinese"),
        ("Я/PRON сплю/VERB ./PUNCT", "Russian"),
        ("Деца се играју.", "Serbian"),
        ("Deca se igraju.", "Serbian"),
        ("12 + 30 = 42 🎉", "Arabic"),
        ("", "Russian"),
        ("Дети играют.", ""),
    ],
)
def test_text_that_the_language_could_hold_gets_no_hint(text, chosen):
    assert mismatch(text, chosen) is None


def test_no_demo_sentence_gets_a_hint_in_its_own_language():
    for demo in corpora.demos():
        for sentence in demo.read():
            assert mismatch(" ".join(sentence.forms), demo.language) is None
