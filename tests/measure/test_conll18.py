import io
import json
import random
from itertools import pairwise

import pytest
from udtools import udeval

import tremula
from tremula.base.errors import InputError
from tremula.base.folders import DATA
from tremula.measure import conll18
from tremula.text import treebank

METRICS = ("Tokens", "Sentences", "Words", "UPOS", "UAS", "LAS", "CLAS")


def read(text):
    return treebank.read(io.BytesIO(text.encode()))


def official(gold, system):
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(t), "", {}) for t in (gold, system)))
    return pytest.approx([100 * scores[name].f1 for name in METRICS])


def pieces(text, rng, chance):
    cuts = [place for place in range(1, len(text)) if rng.random() < chance]
    return [text[a:b] for a, b in pairwise([0, *cuts, len(text)])]


def annotated(text, rng):
    """CoNLL-U with random sentences, tokens and trees. Few choices make two agree often."""
    lines = []
    for sentence in pieces(text, rng, 0.1):
        number = 0
        for token in pieces(sentence, rng, 0.6):
            words = [" ".join(token) if rng.random() < 0.1 else token]
            if rng.random() < 0.3:
                words = rng.choices(["a", "A", "b", "ab", "a b"], k=rng.randint(2, 3))
                lines.append(f"{number + 1}-{number + len(words)}\t{token}" + "\t_" * 8)
            for word in words:
                head = rng.choice([1, number]) if number else 0
                relation = rng.choice(["obl", "obl:tmod", "det"]) if head else "root"
                number += 1
                tag = rng.choice(["NOUN", "DET"])
                lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def test_scores_equal_udevals_on_random_splits():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices("ab", k=rng.randint(1, 14)))
        gold, system = annotated(text, rng), annotated(text, rng)
        assert conll18.score(read(gold), read(system)) == official(gold, system)


def test_different_texts_are_refused(demo):
    with pytest.raises(InputError, match="The texts differ"):
        conll18.score(demo[:2], demo[1:3])


@pytest.mark.parametrize(("code", "joint"), [("en", " "), ("zh", "")])
def test_raw_text_gives_no_sentence_end_away(code, joint):
    gold = tremula.read(DATA / "demo" / f"{code}.conllu")
    assert conll18.raw_text(gold) == joint.join(sentence.text for sentence in gold)


def test_a_missing_or_wrong_text_line_is_made_from_the_tokens():
    rows = "1\tGo" + "\t_" * 7 + "\tSpaceAfter=No\n2\t!" + "\t_" * 8 + "\n"
    assert conll18.raw_text(read(f"{rows}\n# text = Stop!\n{rows}")) == "Go! Go!"


@pytest.mark.parametrize(("code", "flags"), [("ar", []), ("zh", []), ("fr", ["--lines"])])
def test_evaluate_text_agrees_with_udeval(run, tmp_path, code, flags):
    gold, model, parsed = (
        DATA / "demo" / f"{code}.conllu",
        tmp_path / "model.npz",
        tmp_path / "out.conllu",
    )
    tremula.train(tremula.read(gold)[:6], parser="shift-reduce", epochs=2).save(model)
    ran = run("evaluate", gold, "--text", *flags, "-m", model, "-k", 5, "-o", parsed, "--json")
    assert ran.status == 0, ran.err
    ours = json.loads(ran.out)
    names = ("tokens_f1", "sentences_f1", "words_f1", "upos", "uas", "las", "clas")
    assert [ours[name] for name in names] == official(
        *(p.read_text("utf-8") for p in (gold, parsed))
    )
    assert 0 < ours["las"] < ours["words_f1"] < 100
