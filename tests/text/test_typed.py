from difflib import SequenceMatcher

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tremula.base import notes
from tremula.base.errors import InputError
from tremula.lists.methods import Method
from tremula.models import english
from tremula.models.phrase_input import read_typed
from tremula.models.tag_doubt import with_tag_doubt
from tremula.tagger import TagList
from tremula.text import raw, treebank
from tremula.text.splitter import Splitter


def typed(text, language="English", **options):
    [sentence] = raw.read(text, Splitter.untrained(language), lines=True, **options)
    return sentence


def tokenise(text, language="English"):
    return list(typed(text, language).forms)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("She’s read “O’Brien’s” notes", "She ’s read “ O’Brien ’s ” notes"),
        ("Mr. J. Lee left the U.S. at 5pm.", "Mr. J. Lee left the U.S. at 5 pm ."),
        ("The owls' e-mail is well-known...", "The owls ' e-mail is well - known ..."),
        ("It costs $1,200.50 (up 3%)!!", "It costs $ 1,200.50 ( up 3 % ) !!"),
        (
            "See https://example.org/a?b=1, or a@example.org.",
            "See https://example.org/a?b=1 , or a@example.org .",
        ),
        ("i dont wanna go and/or stay :-)", "i do nt wan na go and / or stay :-)"),
        ("So am I. We'd've won", "So am I . We 'd 've won"),
        ("Nice👩\u200d🔬❤\ufe0f", "Nice 👩\u200d🔬 ❤\ufe0f"),
        ("ca n't 's", "ca n't 's"),
    ],
)
def test_english_is_split_as_ewt_splits_it(text, words):
    assert tokenise(text) == words.split()


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("French", "L'homme qu’il voit aujourd'hui.", "L' homme qu’ il voit aujourd'hui ."),
        ("Turkish", "Ankara'ya gitti mi?", "Ankara'ya gitti mi ?"),
        ("Arabic", "كَتَبَ الولدُ، هنا", "كَتَبَ الولدُ ، هنا"),
        ("Hindi", "मैं हिन्दी पढ़ता हूँ।", "मैं हिन्दी पढ़ता हूँ ।"),
        ("Chinese", "我 看見 她。", "我 看見 她 。"),
    ],
)
def test_other_languages_are_split_at_punctuation(language, text, words):
    assert tokenise(text, language) == words.split()


@given(
    st.text("ab'.-/ 1n,t@&:)é", max_size=30).filter(str.strip),
    st.sampled_from(["English", "French", "Czech"]),
)
def test_tokenising_loses_no_character(text, language):
    assert "".join(tokenise(text, language)).replace(" ", "") == text.replace(" ", "")


def test_tokens_match_those_of_ewt(treebanks):
    matched = tokens = 0
    for sentence in treebank.read(treebanks / "ud" / "UD_English-EWT" / "en_ewt-ud-test.conllu.gz"):
        ours = tokenise(sentence.text)
        blocks = SequenceMatcher(None, ours, sentence.forms, autojunk=False).get_matching_blocks()
        matched += 2 * sum(block.size for block in blocks)
        tokens += len(ours) + len(sentence)
    assert matched / tokens >= 0.985


@pytest.mark.parametrize(
    ("text", "forms", "tags"),
    [
        ("Hunde/NOUN bellen/VERB ./PUNCT", "Hunde bellen .", "NOUN VERB PUNCT"),
        ("dogs/noun bark/verb", "dogs bark", "NOUN VERB"),
        ("I saw her duck/VERB.", "I saw her duck .", "_ _ _ VERB _"),
        ("Dr. Lee/PROPN and/or me", "Dr. Lee and / or me", "_ PROPN _ _ _ _"),
        ("1/2/NUM //SYM", "1/2 /", "NUM SYM"),
        ("It’s – “so” — odd…", "It ’s – “ so ” — odd …", "_ _ _ _ _ _ _ _ _"),
        ('I (really/ADV) saw "duck/NOUN"', 'I ( really ) saw " duck "', "_ _ ADV _ _ _ NOUN _"),
        ("[a duck/NOUN's] quack/VERB…", "[ a duck 's ] quack …", "_ _ NOUN _ _ VERB _"),
        ("(a)/X (/PUNCT 's/PART", "(a) ( 's", "X PUNCT PART"),
        ("12/25 and/or", "12/25 and / or", "_ _ _ _"),
        ("हिन्दी x\u0303y", "हिन्दी x\u0303y", "_ _"),
        ("OS/X runs/VERB TCP/IP", "OS / X runs TCP / IP", "_ _ _ VERB _ _ _"),
        ("NASA/PROPN said blah/X", "NASA said blah", "PROPN _ X"),
        ("OS/X runs/VERB", "OS runs", "X VERB"),
        ("OS/X Twitter/X", "OS / X Twitter / X", "_ _ _ _ _ _"),
        ("a NOUN/VERB puzzle", "a NOUN / VERB puzzle", "_ _ _ _ _"),
        ("see http://a.org/NOUN", "see http://a.org/NOUN", "_ _"),
        ("a\0b/NOUN c\0/NOUN", "a b c / NOUN", "_ NOUN _ _ _"),
        ("see a.org/pos/ADJ", "see a.org/pos/ADJ", "_ _"),
        ("in /usr/NUM", "in / usr / NUM", "_ _ _ _ _"),
        ("Yes/INTJ,/PUNCT cats purr/VERB./PUNCT", "Yes , cats purr .", "INTJ PUNCT _ VERB PUNCT"),
        ("a well/ADV-known/ADJ dog/NOUN's/PART", "a well - known dog 's", "_ ADV _ ADJ NOUN PART"),
        ("we duck/VERB—then run", "we duck — then run", "_ VERB _ _ _"),
        ("a TCP/IP-based/ADJ line", "a TCP/IP-based line", "_ ADJ _"),
        ("a CD/AUX-in socket", "a CD / AUX - in socket", "_ _ _ _ _ _ _"),
        ("AC/DC rock", "AC / DC rock", "_ _ _ _"),
        ("\ufeffI\u00a0saw\u200b\tit\r\n", "I saw it", "_ _ _"),
        ("cafe\u0301 # _", "cafe\u0301 # _", "_ _ _"),
    ],
)
def test_words_and_their_typed_tags(text, forms, tags):
    words = typed(text)
    assert (words.forms, words.tags) == (tuple(forms.split()), tuple(tags.split()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a " * 1001, "1,000 words"),
        ("a" * 20_001, "20,000 characters"),
    ],
    ids=range(2),
)
def test_bad_text_is_named(text, message):
    with pytest.raises(InputError, match=message):
        typed(text)


@pytest.mark.parametrize(
    ("text", "tag"), [("dogs/NOUN bark/VREB loudly", "VREB"), ("dogs/NNS bark/VBP", "NNS")]
)
def test_a_mistyped_tag_is_text_and_is_named(text, tag):
    with notes.collected() as said:
        assert tag in typed(text).forms
        typed("I use/VERB TCP/IP and/or I/O")
    [message] = said
    assert message.startswith(f"{tag} is not a tag")


def test_tags_keep_the_spelling_of_their_tag_set():
    sentence = typed("dogs/n bark/Vi loudly/ADV", tags=("n", "Vi", "adv"), column=treebank.XPOS)
    assert treebank.xpos_of(sentence) == ("n", "Vi", "adv")


def test_typed_xpos_tags_stay_out_of_upos(run, tmp_path):
    english.penn_tagger().save(tmp_path / "penn.npz")
    (tmp_path / "text").write_text("I saw her duck/VB")
    out = run("tagger", "tag", tmp_path / "text", "--text", "-m", tmp_path / "penn.npz").out
    assert "4\tduck\t_\t_\tVB\t" in out


def test_the_tree_follows_a_corrected_tag():
    bird, dodge = (english.tagger().fill(typed(f"I saw her duck{tag}")) for tag in ("", "/VERB"))
    assert bird.tags == ("PRON", "VERB", "PRON", "NOUN")
    assert dodge.tags == ("PRON", "VERB", "PRON", "VERB")
    model = english.parser()
    assert model.parse(bird).tolist() == [2, 0, 4, 2]
    assert (model.sample(bird).marginals != model.sample(dodge).marginals).any()


def test_each_tree_is_parsed_with_its_own_tags():
    model, names = english.parser(), ("ADP", "DET", "NOUN", "VERB")
    sequences = TagList([[2, 3, 0, 1, 2], [2, 2, 3, 1, 2]] * 15, names)
    first = treebank.from_words(["Time", "flies", "like", "an", "arrow"], sequences[0])
    trees = with_tag_doubt(model, first, sequences, Method(sigma=0))
    second = treebank.from_words(first.forms, sequences[1])
    for i, sentence in enumerate((first, second)):
        assert (trees.heads[i::2] == model.sample(sentence, 30, sigma=0).heads[i::2]).all()
    assert np.argmin(trees.heads[:2], axis=1).tolist() == [1, 2]

    noisy = with_tag_doubt(model, first, sequences, Method(sigma=3, seed=4))
    assert (noisy.heads[::2] == model.sample(first, 30, sigma=3, seed=4).heads[::2]).all()
    assert len(np.unique(noisy.heads[1::2], axis=0)) > 3


def test_the_english_parser_on_ewt(treebanks):
    test = treebank.read(treebanks / "ud-2.16" / "UD_English-EWT" / "en_ewt-ud-test.conllu.gz")
    model = english.parser()
    right = sum((model.parse(s) == s.heads).sum() for s in test)
    assert 100 * right / sum(map(len, test)) >= 86


def test_typed_english_gets_penn_tags():
    text = "(Sadly) I can't swim.\n\nI saw her duck/VB\nDogs/NNS bark/ODD"
    remark, partly, whole = read_typed(text, "typed")
    assert remark.tags[:1] + remark.tags[2:] == ("-LRB-", "-RRB-", "PRP", "MD", "RB", "VB", ".")
    assert (partly.tags[:2], partly.tags[3], whole.tags) == (("PRP", "VBD"), "VB", ("NNS", "ODD"))
    assert read_typed("(S (NP (NNS Dogs))\n(VP (VBP bark)))", "typed")[0].spans
    assert read_typed("\ufeff# mine\n(S\n  (NP (NNS Dogs)) (VBP bark))", "typed")[0].spans
    for text in ("(1) Dogs bark (loudly).", "(I think) it works (well)."):
        assert read_typed(text, "typed")[0].tags[0] == "-LRB-"
    assert read_typed("TCP/IP", "typed")[0].words == ("TCP", "/", "IP")
    assert read_typed("a DVD/CD drive", "typed")[0].words == ("a", "DVD", "/", "CD", "drive")
    with pytest.raises(InputError, match=r"line 2: .*400 words"):
        read_typed("Dogs bark\n" + "a " * 1001, "typed")
