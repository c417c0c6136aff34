import doctest
import io
import re
import textwrap
import unicodedata
from itertools import accumulate

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.base.limits import MAX_WORDS
from tremula.text import raw, treebank, typed_tags
from tremula.text.sentence import Invalid, tokens_of
from tremula.text.splitter import Splitter, characters

pytestmark = pytest.mark.filterwarnings("ignore::tremula.base.notes.Note")

ENGLISH = Splitter.untrained("English")
WORDS = ["del", "Du", "can't", "it’s", "l'", "Dr.", "10 000", "dámelo", "وبيته", "بِهِ", "学生", "看"]
CLUSTERS = [
    "🇧🇷",
    "👨‍👩‍👧",
    "👍🏽",
    "3️⃣",
    "#️⃣",
    "❤️",
    "e\u0301",
    "क्षि",
    "\u1112\u1161\u11ab",
    "กำ",
    "葛\U000e0100",
]
SIGNS = [*".,!?。“”\"'’-/@:()…#_|=1aAİßﬁ½ﷺ，\u0301\u0640\u200d\u200c\xad\u0600🇧", "n't", "。”"]
BLANKS = [" ", " ", " ", "  ", "\t", "\xa0", "\u3000", "\u2028", "\n", "\n\n"]
ADDRESSES = [
    "s3://bucket/key.parquet",
    "https://example.org/users/{id}/^A?tags[]=a&tags[]=b",
    "https://example.org/a_(b)/c.html?x=1&y=%20#top",
    "http://localhost:8501/?text=it's",
    "HTTP://EXAMPLE.ORG/A",
    "https://zh.example.org/wiki/图书馆",
    "https://example.org/wiki/كتابها",
    "ftp://user@example.org/del/NOUN",
    "https://example.org/a,b;c/",
    "www.example.co.uk",
    "example.de",
    "example.org/du-jour",
    "пример.рф",
    "mailto:ana@example.org",
    "ana.o'neil+del@mail.example.org",
    "jörg_1@bücher-haus.example",
]


def texts(*groups):
    return st.lists(st.sampled_from([part for group in groups for part in group]), max_size=25).map(
        "".join
    )


def split(text, splitter=ENGLISH, **options):
    return "||".join("|".join(each.forms) for each in raw.read(text, splitter, **options))


def tokens(sentences):
    """Each token's form and the white space after it, by its CoNLL-U line."""
    for sentence in sentences:
        covered = 0
        for line in treebank.write(sentence).split("\n")[2:-2]:
            number, form, *_, misc = line.split("\t")
            if int(number.split("-")[0]) > covered:
                covered = int(number.split("-")[-1])
                space = {"_": " ", "SpaceAfter=No": ""}.get(misc, misc.partition("=")[2])
                yield form, space.replace(r"\s", " ").encode().decode("unicode_escape")


def said(text, **options):
    with notes.collected() as heard:
        raw.read(text, ENGLISH, **options)
    return heard


@pytest.mark.parametrize("module", [raw, typed_tags, characters])
def test_the_examples_in_docstrings(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


@given(texts(WORDS, CLUSTERS, SIGNS, BLANKS[:-2]))
def test_tokens_give_the_text_back_and_cut_no_cluster(splitters, middle):
    text = f"x{middle}x"
    # Unicode joins a mark to a space, but a form cannot start or end with one.
    edges = {*accumulate(map(len, regex.findall(r"\X", text)))}
    edges |= {place for blank in re.finditer(r"\s", text) for place in blank.span()}
    for splitter in splitters.values():
        found = list(tokens(raw.read(text, splitter, tags=())))
        assert "".join(form + space for form, space in found) == text + " "
        assert {*accumulate(len(part) for token in found for part in token)} <= edges | {
            len(text) + 1
        }


@settings(max_examples=50)
@given(
    texts(WORDS, CLUSTERS, SIGNS, BLANKS, ["\0", "\r", "\u2029", "\x85", "\ufeff", "/NOUN", "/X"])
)
def test_any_text_gives_conllu_that_reads_back(splitters, text):
    for splitter in splitters.values():
        for sentence in raw.read(text, splitter):
            [back] = treebank.read(io.BytesIO(treebank.write(sentence).encode()))
            assert (back.forms, back.tags, back.text) == (
                sentence.forms,
                sentence.tags,
                sentence.text,
            )
            spelt = "".join(token.form + " " * token.space_after for token in tokens_of(back))
            assert spelt.split() == sentence.text.split()


@settings(max_examples=30)
@given(texts(WORDS, CLUSTERS, [*".!?。", " ", " ", "  ", "\xa0"]))
def test_the_text_line_is_what_was_typed(splitters, middle):
    for splitter in splitters.values():
        [sentence] = raw.read(f"x{middle}x", splitter, lines=True)
        assert sentence.text == f"x{middle}x"


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_is_one_word(splitters, address):
    frames = ["{}", "See {}.", "({}), so", "“{}”?", "<{}>", "请看{}。", "انظر {}، ثم", "«{}»…"]
    for splitter in splitters.values():
        for frame in frames:
            assert address in raw.read(frame.format(address), splitter)[0].forms


@pytest.mark.parametrize("cluster", CLUSTERS[:6])
def test_each_emoji_in_a_row_is_a_word(splitters, cluster):
    for splitter in splitters.values():
        assert split(f"Go{cluster * 3}now", splitter, lines=True).split("|")[1:4] == [cluster] * 3


def test_typography_changes_no_cut(splitters):
    plain = "\"L'été n'est pas fini.\" It's the final one. Él vino del río."
    fancy = "“L’été n’est pas fini.” It’s the ﬁ\xadnal one. Él vino del río."
    for splitter in splitters.values():
        for text in (fancy, unicodedata.normalize("NFD", fancy)):
            assert characters.plain_form(split(text, splitter)) == split(plain, splitter)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("A title\n\nthe rest", "A|title||the|rest"),
        ("A title\r\n \t\r\nThe rest", "A|title||The|rest"),
        ("A title\u2029The rest", "A|title||The|rest"),
        ("One line\ngoes on.\nTwo.", "One|line|goes|on|.||Two|."),
        ("See Fig. 2 on p. 14. Then stop.", "See|Fig.|2|on|p.|14|.||Then|stop|."),
        ("1. Sit down. 2. Eat.", "1|.|Sit|down|.||2|.|Eat|."),
        ('"Why?" he asked. (No.) So?! Yes', '"|Why|?|"|he|asked|.||(|No|.|)||So|?!||Yes'),
        ('"Go!" Ann said. "Why?" Bo left.', '"|Go|!|"|Ann|said|.||"|Why|?|"||Bo|left|.'),
        ("it rains. we stay.", "it|rains|.||we|stay|."),
        (" \n\u200b\n", ""),
    ],
)
def test_where_sentences_end(text, words):
    assert split(text) == words


def test_with_lines_each_line_is_one_sentence():
    assert split("Go. Now\nand\n\n\nstay", lines=True) == "Go|.|Now||and||stay"


def test_wrapping_changes_no_word(splitters, demo):
    text = " ".join(sentence.text for sentence in demo)
    for width in (12, 40, 72):
        wrapped = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        assert split(wrapped, splitters["en"]) == split(text, splitters["en"])
    chinese = "学生在图书馆看书。老师说：“你好！”我们去学校。"
    for width in range(1, 9):
        assert split(textwrap.fill(chinese, width), splitters["zh"]) == split(
            chinese, splitters["zh"]
        )


@pytest.mark.parametrize(
    "text", ["I saw her duck\nTime flies", "My day\nIt rained.", "我看书\n他喝茶"]
)
def test_lines_that_were_joined_against_their_look_get_a_note(text):
    [message] = said(text)
    assert "leave a blank line" in message
    assert not said(text, lines=True) + said(text.replace("\n", "\n\n"))


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("The sign 水\nmeans water.", "The sign 水 means water."),
        ("He lives in\n北京 now.", "He lives in 北京 now."),
        ("我们都喜欢\nPython语言。", "我们都喜欢Python语言。"),
        ("请看https://example.org/\n这里有答案。", "请看https://example.org/ 这里有答案。"),
    ],
)
def test_a_line_break_beside_a_word_of_another_script_follows_the_text(text, joined):
    assert [sentence.text for sentence in raw.read(text, ENGLISH)] == [joined]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("我们都喜欢Python/PROPN语言。", "Python"),
        ("我有3/NUM本书。", "3"),
        ("好，喜欢/VERB 猫。", "喜欢"),
    ],
)
def test_a_tag_in_text_without_spaces_takes_one_word(splitters, text, word):
    [sentence] = raw.read(text, splitters["zh"])
    pairs = zip(sentence.forms, sentence.tags, strict=True)
    assert [form for form, tag in pairs if tag != "_"] == [word]


def test_in_a_file_the_first_tag_among_untagged_words_gets_a_note():
    text = "Dogs/NOUN bark/VERB .\n\nIt has a USB/AUX socket.\n\nI saw her duck/VERB."
    with notes.collected() as heard:
        list(raw.stream(io.BytesIO(text.encode()), ENGLISH))
    [message] = heard
    assert message.startswith("On line 3, /AUX was read as a tag") and not said(text)
    assert raw.read("It has a USB/ AUX socket.", ENGLISH)[0].text == "It has a USB/ AUX socket."


def test_wrapped_text_and_punctuated_lines_get_none():
    assert not said(f"It was a {'very ' * 10}long way to\nTipperary.\nWe went\nby bus.")


@pytest.mark.parametrize(
    "content", [b"\x1b[32mDogs\x1b[0m bark.", "Dogs bark.".encode("utf-16-le")]
)
def test_colour_codes_and_utf_16_without_its_mark_get_a_note(content):
    with notes.collected() as said:
        list(raw.stream(io.BytesIO(content), ENGLISH))
    assert len(said) == 1 and "control characters" in said[0]


def test_conllu_that_is_read_as_text_gets_a_note(demo):
    assert any("looks like CoNLL-U" in message for message in said(treebank.write(demo[0])))


@pytest.mark.parametrize("window", [150, 333, 1000])
@pytest.mark.parametrize("joint", [" ", "\n", "\n\n"])
def test_windows_leave_no_trace(splitters, demo, monkeypatch, window, joint):
    text = joint.join(f"{sentence.text} Ducks duck/VERB." for sentence in demo)

    def read():
        found = raw.read(text, splitters["en"])
        return [(treebank.write(sentence), treebank.line_of(sentence)) for sentence in found]

    whole = read()
    monkeypatch.setattr(raw, "_WINDOW", window)
    assert read() == whole


def test_a_file_is_read_no_further_than_is_needed():
    file = io.BytesIO(b"Dogs bark at night.\n" * 50_000)
    assert next(raw.stream(file, ENGLISH)).text == "Dogs bark at night."
    assert file.tell() < 200_000


@pytest.mark.parametrize(
    ("code", "unit"), [("en", "cats sleep "), ("es", "del "), ("zh", "我看书")]
)
def test_a_stretch_with_no_end_is_cut_with_a_note(splitters, code, unit):
    with notes.collected() as heard:
        found = raw.read("So " + unit * 1100, splitters[code])
    assert heard == [
        "A stretch of text had no sentence end within 1,000 words, so it was cut there."
    ]
    assert all(MAX_WORDS - 1 <= len(sentence) <= MAX_WORDS for sentence in found[:-1])
    assert "".join(map("".join, tokens(found))).strip() == ("So " + unit * 1100).strip()


def test_a_sentence_at_the_limit_is_not_cut():
    assert not said("so " * (MAX_WORDS - 1) + "on")


@pytest.mark.parametrize("unit", ["a", "e\u0301", ".", "a" * 70 + " ", "a" + " " * 900])
def test_the_splitter_never_sees_more_than_the_widest_window(monkeypatch, unit):
    monkeypatch.setattr(raw, "_WINDOW", 101)
    monkeypatch.setattr(raw, "_WIDEST", 404)
    text = "Go. " + unit * (3000 // len(unit)) + " end"
    with notes.collected() as heard:
        found = raw.read(text, ENGLISH)
    assert any("characters, so it was cut" in message for message in heard)
    assert max(len(sentence.text) for sentence in found) <= 404
    assert "".join(form for form, _ in tokens(found)) == text.replace(" ", "")
    assert not any(form.startswith("\u0301") for form, _ in tokens(found))


@pytest.mark.parametrize("lines", [False, True])
def test_a_long_gap_cuts_nothing(monkeypatch, lines):
    monkeypatch.setattr(raw, "_WINDOW", 101)
    monkeypatch.setattr(raw, "_WIDEST", 404)
    for gap in range(380, 420, 5):
        text = "Dogs bark" + "\n" * gap + "Cats sleep all day"
        assert split(text, lines=lines) == "Dogs|bark||Cats|sleep|all|day"
        assert not said(text, lines=lines)


def test_a_line_over_a_limit_is_invalid_and_the_others_are_read():
    file = io.BytesIO(f"One\n\n{'a ' * 1001}\n{'a' * 20_001}\nTwo".encode())
    one, words, letters, two = raw.stream(file, ENGLISH, lines=True)
    assert (one.forms, two.forms, treebank.line_of(two)) == (("One",), ("Two",), 5)
    assert isinstance(words, Invalid) and re.search("line 3: .*1,000 words", str(words.error))
    assert isinstance(letters, Invalid) and re.search("line 4: .*20,000 char", str(letters.error))


def test_a_file_with_no_words_is_refused():
    with pytest.raises(InputError, match="no sentences"):
        list(raw.stream(io.BytesIO(b"\xef\xbb\xbf \r\n"), ENGLISH))


@pytest.mark.parametrize(
    ("code", "text", "word", "tag"),
    [
        ("es", "Vengo del/ADP río.", "del", "ADP"),
        ("en", "Go. I can't/AUX go.", "can't", "AUX"),
        ("en", "A well-known/ADJ duck.", "well-known", "ADJ"),
        ("fr", "Il l’aide/VERB bien.", "aide", "VERB"),
        ("zh", "我在 图书馆/NOUN 看书。", "图书馆", "NOUN"),
        ("zh", "我们的老师喜欢猫/NOUN。", "猫", "NOUN"),
        ("zh", "我们的老师喜欢/VERB猫。", "喜欢", "VERB"),
        ("zh", "我们的老师喜欢/VERB 猫。", "喜欢", "VERB"),
        ("ar", "ذهب/NOUN الولد.", "ذهب", "NOUN"),
        ("ar", "هذا ذهب/NOUN، نعم؟", "ذهب", "NOUN"),
    ],
)
def test_a_tagged_word_is_taken_as_typed(splitters, code, text, word, tag):
    found = raw.read(text, splitters[code])
    pairs = [pair for s in found for pair in zip(s.forms, s.tags, strict=True) if pair[1] != "_"]
    assert pairs == [(word, tag)]
    assert " ".join(s.text for s in found) == text.replace(f"/{tag}", "")


def test_text_without_spaces_may_have_several_tags(splitters):
    with notes.collected() as heard:
        [sentence] = raw.read("我/PRON喜欢/VERB猫，她/PRON也喜欢。", splitters["zh"])
    tagged = [pair for pair in zip(sentence.forms, sentence.tags, strict=True) if pair[1] != "_"]
    assert tagged == [("我", "PRON"), ("喜欢", "VERB"), ("她", "PRON")]
    assert sentence.text == "我喜欢猫，她也喜欢。"
    assert ["a tag goes to the last word" in message for message in heard] == [True]
