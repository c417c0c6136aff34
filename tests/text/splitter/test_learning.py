"""Each treebank here is made up to show one thing, which must then hold of text that it lacks."""

from itertools import product

import numpy as np
import pytest

from tremula.base.errors import InputError
from tremula.measure import conll18
from tremula.text import raw, treebank
from tremula.text.sentence import Sentence
from tremula.text.splitter import Splitter
from tremula.text.splitter.variants import without_repeats


def sentence(written):
    """`|` is a cut with no space, `_` a space in a word, and `du=de+le` a multiword token."""
    lines, number = [], 0
    for chunk in written.split():
        tokens = chunk.replace("_", " ").split("|")
        for place, token in enumerate(tokens, 1):
            form, _, words = token.partition("=")
            words = words.split("+") if words else [form]
            misc = "SpaceAfter=No" if place < len(tokens) else "_"
            if len(words) > 1:
                lines.append([f"{number + 1}-{number + len(words)}", form, *"_______", misc])
                misc = "_"
            lines += [[str(number + i), word, *"_______", misc] for i, word in enumerate(words, 1)]
            number += len(words)
    return treebank.from_conllu(["\t".join(line) for line in lines], "", 1)


def corpus(template, *choices):
    return [sentence(template.format(*words)) for words in product(*map(str.split, choices))]


def split(text, splitter):
    return "||".join("|".join(each.forms) for each in raw.read(text, splitter))


PEOPLE, COLOURS = "Ana Bo Cy Di Ed Flo", "red blue dark pale"


@pytest.mark.parametrize(("cut", "words"), [("", "sea-green"), ("|", "sea|-|green")])
def test_its_own_treebank_decides_where_others_differ(cut, words):
    own, other = (
        corpus(f"{{}} likes {{}}{mark}-{mark}{{}} hats|.", PEOPLE, COLOURS, colours)
        for mark, colours in ((cut, "grey pink"), ("" if cut else "|", "brown white black tan"))
    )
    splitter = Splitter.train(own, others=other)
    assert split("Gus likes sea-green hats.", splitter) == f"Gus|likes|{words}|hats|."


def test_other_treebanks_add_words():
    own = corpus("{}|{}|{}|。", "我 你 他们 老师", "喜欢 看 买", "书 苹果 茶 衣服")
    other = corpus("{}|{}|{}|。", "她 学生 我", "喜欢 看 买", "马铃薯 鱼")
    assert split("老师买马铃薯。你看书。", Splitter.train(own, others=other)) == (
        "老师|买|马铃薯|。||你|看|书|。"
    )


def test_words_may_hold_spaces():
    own = corpus("{} {} {}|.", "Sinh_viên Tôi Bác_sĩ Mẹ", "đọc mua tìm_thấy", "sách tạp_chí báo")
    splitter = Splitter.train(own[1:])
    assert split("Sinh viên đọc sách.", splitter) == "Sinh viên|đọc|sách|."
    for gap in ("\t", "  "):
        assert split(f"Sinh{gap}viên đọc sách.", splitter).startswith("Sinh|viên")


def test_endings_are_cut_from_verbs_that_it_never_saw():
    own = corpus("Quiere {0}{1}={0}+{1} hoy|.", "comer mirar abrir tomar", "lo la me se")
    own += corpus("Va {}ándo{}={}ando+{} ya|.".format(*("{0}", "{1}") * 2), "mir tom", "lo me")
    own += corpus("Quiere {} {} hoy|.", "un otro", "pelo vuelo regalo pétalo")
    splitter = Splitter.train(own)
    assert split("Quiere dibujarlo hoy.", splitter) == "Quiere|dibujar|lo|hoy|."
    assert split("Va cantándomelo ya.", splitter) == "Va|cantando|me|lo|ya|."
    assert split("Quiere un pétalo hoy.", splitter) == "Quiere|un|pétalo|hoy|."


def test_a_contraction_brings_its_family_and_keeps_its_case():
    splitter = Splitter.train(corpus("{} geht ins=in+das {}|.", PEOPLE, "Haus Bett Kino"))
    assert split("Ins Bett, INS BETT, übers Feld.", splitter) == (
        "In|das|Bett|,|IN|DAS|BETT|,|über|das|Feld|."
    )
    whole = Splitter.train(corpus("{} geht ins {}|.", PEOPLE, "Haus Bett Kino"))
    assert split("Bo geht übers Feld.", whole) == "Bo|geht|übers|Feld|."


def test_a_word_that_looks_like_an_abbreviation_can_end_a_sentence():
    own = corpus("{} går {}|.", PEOPLE, "ud hjem ind") + corpus("{} ser ud over os|.", PEOPLE)
    assert split("Gus går ud. Sr. Bo går hjem.", Splitter.train(own)) == (
        "Gus|går|ud|.||Sr.|Bo|går|hjem|."
    )


def test_a_treebank_that_marks_no_spaces_still_teaches_typed_text():
    words = [f"{name} ( so ) left , sadly .".split() for name in PEOPLE.split()]
    splitter = Splitter.train(map(Sentence.from_words, words))
    assert (
        split("Gus (so) left, sadly. Bo left.", splitter) == "Gus|(|so|)|left|,|sadly|.||Bo|left|."
    )


def test_two_scripts_of_one_text_teach_which_characters_are_the_same():
    template = "{}|在|家|里|和|我|{}|{}|。"
    simplified = corpus(template, "学生 老师傅", "看 喜欢", "书 电影 图画书")
    traditional = corpus(template, "學生 老師傅", "看 喜歡", "書 電影 圖畫書")
    kept, variants = without_repeats(simplified + traditional)
    assert kept == simplified
    assert variants == dict(zip("學師歡書電圖畫", "学师欢书电图画", strict=True))
    assert (
        split("學生喜歡電影。", Splitter.train(simplified, others=traditional))
        == "學生|喜歡|電影|。"
    )


def test_a_few_sentences_from_one_template_teach_no_variants():
    alike = corpus("他|住|在|这|个|城|的|{}|边|。", "东 西")
    assert without_repeats(alike + corpus("{} saw {}|.", PEOPLE, PEOPLE))[1] == {}


@pytest.mark.parametrize("written", ["a", ".", "好", "du=de+le", "\u200b", "a_b"])
def test_one_word_is_enough_to_train_on(written):
    assert split("Dogs bark. So?", Splitter.train([sentence(written)])) == "Dogs|bark|.||So|?"


def test_no_sentences_are_not():
    with pytest.raises(InputError, match="no sentences"):
        Splitter.train([])


def test_the_seed_alone_decides_the_weights(demo):
    first, again, other = (Splitter.train(demo, seed=seed).stored()[1] for seed in (1, 1, 2))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["weights"], other["weights"])


@pytest.mark.parametrize(
    ("name", "words", "sentences"),
    [("Hebrew-HTB", 84, 95), ("Japanese-GSD", 92, 95), ("Vietnamese-VTB", 79, 94)],
)
def test_a_language_that_it_was_not_built_for(treebanks, name, words, sentences):
    folder = treebanks / "ud-2.16" / f"UD_{name}"
    train, dev = (treebank.read(*folder.glob(f"*-{part}.*")) for part in ("train", "dev"))
    scores = conll18.score(dev, raw.read(conll18.raw_text(dev), Splitter.train(train[:300])))
    assert scores.words >= words
    assert scores.sentences >= sentences
