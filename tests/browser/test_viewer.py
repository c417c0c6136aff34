"""The viewer with no server: as a saved file, and in a notebook."""

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

import tremula
from tests.browser.contrast import illegible
from tests.browser.viewing import assert_shows, shares, tree
from tests.conftest import ROOT
from tremula.figures.arcs import percent
from tremula.models import shipped

AWKWARD = ["</script>", "<img src=x onerror=alert(1)>", "<!--", "&amp;", "${1}", "\u2028\"'`\\"]


@pytest.fixture(scope="module")
def model():
    return shipped.cross_lingual("English")


@pytest.fixture(scope="module")
def lists(model, demo):
    return [model.sample(sentence, 50, seed=2) for sentence in demo[:2]]


@pytest.fixture(scope="module")
def lesson(lists, tmp_path_factory):
    path = tmp_path_factory.mktemp("viewer") / "lesson.html"
    tremula.show(lists).save(path)
    return path


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def column(page, table, number):
    return page.locator(f".{table} tbody tr > :nth-child({number})").all_inner_texts()


def test_words_lists_and_relations_show_the_engines_numbers(open_file, lesson, lists, model):
    page, trees = open_file(lesson), lists[0]
    picture, kbest = page.locator(".picture"), model.kbest(trees.sentence, 50)
    assert_shows(picture, trees)
    assert tree(picture) == trees.mom().tolist()
    expect(page.locator(".settings")).to_contain_text(str(trees.method)[1:])
    oracles = [f"{each.oracle_uas():.1f}" for each in (trees, kbest)]
    assert [column(page, "scores", number)[1] for number in (2, 3)] == oracles

    picture.locator('.word[data-word="12"]').click()
    top = trees.marginals[:, 12].argmax()
    assert column(page, "shares", 1)[0].startswith(trees.sentence.forms[top - 1])
    firsts = [column(page, "shares", number)[0].strip() for number in (2, 3)]
    assert firsts == [percent(each.marginals[top, 12]) for each in (trees, kbest)]
    chance = model.confidence(trees.sentence, trees)[trees.mom()[11], 12]
    expect(page.locator(".heads p")).to_contain_text(f"{chance:.2f}, which is saved as HeadProb")

    click(page, "Relations")
    for word, relation in enumerate(model.label(trees.sentence, trees.mom()), 1):
        label = f'.label[data-word="{word}"][data-head="{trees.mom()[word - 1]}"]'
        expect(picture.locator(label)).to_contain_text(relation)
    click(page, "K-best")
    assert_shows(picture, kbest)
    click(page, "Next sentence")
    assert_shows(picture, model.kbest(lists[1].sentence, 50))


def test_answers_readings_and_samples_narrow_the_list_and_the_link_follows(
    open_file, lesson, lists
):
    page, trees = open_file(lesson), lists[0]
    picture, readings = page.locator(".picture"), trees.readings()
    click(page, "Readings", "tab")
    for number, (reading, share) in enumerate(zip(readings, readings.percentages(), strict=False)):
        button = page.locator(".reading").nth(number)
        expect(button).to_have_text(f"{share}% {reading.text}")
        assert tree(page.locator(".card").nth(number)) == reading.heads.tolist()
        button.click()
        assert_shows(picture, trees.take(reading.places))
    assert number > 0

    click(page, "Show the whole list")
    choice = readings.choices[0]
    word, head = choice.words[0], choice.answers[1].head
    page.locator(".readings .choice").first.get_by_role("button").nth(1).click()
    agreeing = trees.take(np.flatnonzero(trees.heads[:, word - 1] == head))
    assert_shows(picture, agreeing)
    expect(page.get_by_text(f"{len(agreeing)} of 50 trees agree")).to_be_visible()

    click(page, "Samples", "tab")
    distinct, counts = agreeing.distinct()
    assert column(page, "members", 2) == list(map(str, counts))
    assert column(page, "members", 3) == [f"{uas:.1f}" for uas in distinct.uas()]
    page.locator(".members tbody tr").nth(1).click()
    assert tree(picture) == distinct[1].tolist()

    again = open_file(lesson, "#" + page.url.partition("#")[2]).locator(".picture")
    assert (tree(again), shares(again)) == (tree(picture), shares(picture))
    click(page, "Show all that agree")
    page.locator(".chip").click()
    assert_shows(picture, trees)
    expect(open_file(lesson, "#sample=999").get_by_text("The link’s sample could")).to_be_visible()


def test_each_step_of_shaking_is_a_real_list(open_file, lesson, lists, model):
    page, sentence = open_file(lesson), lists[0].sentence
    picture, slider = page.locator(".picture"), page.get_by_role("slider")
    click(page, "Shake it")
    expect(page.get_by_role("button", name="Play")).to_be_visible()  # Motion is reduced.
    assert_shows(picture, lists[0])
    for key in ("Home", "ArrowRight", "End"):
        slider.press(key)
        sigma = float(page.locator(".value").inner_text().split()[1])
        trees = model.sample(sentence, 50, sigma=sigma, seed=2)
        assert_shows(picture, trees)
        assert tree(picture) == trees.mom().tolist()
        assert page.locator('[data-score="oracle_uas"] b').all_inner_texts() == [
            f"{each.oracle_uas():.1f}" for each in (trees, model.kbest(sentence, 50))
        ]
        opacities = page.locator("canvas").first.evaluate(
            "c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
        )[3::4]
        np.testing.assert_allclose(opacities, 255 * trees.marginals[:, 1:].ravel() ** 0.6, atol=1.5)
    assert sigma > lists[0].method.sigma

    click(page, "K")
    for key in ("Home", "ArrowRight", "ArrowRight"):
        slider.press(key)
    assert_shows(picture, model.sample(sentence, 3, seed=2))
    click(page, "K-best")
    assert_shows(picture, model.kbest(sentence, 3))


def test_shaking_plays_from_no_noise_to_the_end(open_file, lesson):
    page = open_file(lesson, reduced_motion="no-preference")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    click(page, "Shake it")
    expect(page.locator(".value")).to_have_text("Sigma 0")
    page.clock.run_for(2000)
    slider = page.get_by_role("slider")
    assert 0 < int(slider.input_value()) < int(slider.get_attribute("max"))
    page.clock.run_for(3100)
    assert slider.input_value() == slider.get_attribute("max")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_the_keyboard_reaches_words_tabs_and_samples(open_file, lesson, lists):
    page, trees = open_file(lesson, "#word=4"), lists[0]
    for key in ("Tab", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    chosen = page.get_by_role("radio", checked=True)
    expect(chosen).to_be_focused()
    form, head = trees.sentence.forms[4], trees.sentence.forms[trees.mom()[4] - 1]
    assert chosen.get_attribute("aria-label").startswith(f"{form} NOUN: depends on {head} (")
    page.get_by_role("button", name="Terms").press("Enter")
    expect(page.get_by_text("Max over marginals")).to_be_visible()
    for key in ("Escape", "Tab", "End", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    assert tree(page.locator(".picture")) == trees.distinct()[0][1].tolist()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_phone_can_read_and_tap_everything(open_file, lesson, scheme):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    page = open_file(lesson, "#relations=on", color_scheme=scheme, **phone)
    page.locator('.picture .word[data-word="2"]').tap()
    expect(page.get_by_role("combobox", name="Word")).to_have_value("2 · keeper")
    for role, name in [("tab", "Summary"), ("tab", "Readings"), ("tab", "Samples")] * 2:
        page.get_by_role(role, name=name).tap()
        assert not illegible(page.locator(".alone"), least=9)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("button", name="Shake it").tap()
    assert page.locator(".picture .form").first.bounding_box()["height"] > 14


def test_a_drawing_has_its_size_from_the_first_frame(open_file, lesson):
    page = open_file(lesson, viewport={"width": 390, "height": 800})
    page.evaluate("void (window.requestAnimationFrame = () => 0)")  # No later frame can mend it.
    click(page, "Readings", "tab")
    assert page.get_by_role("tabpanel").locator(".form").first.bounding_box()["height"] > 14


def test_words_stay_text(open_file, model, tmp_path):
    sentence = tremula.Sentence.from_words(AWKWARD, ["NOUN"] * len(AWKWARD))
    tremula.show([model.sample(sentence, 20, sigma=3)] * 2).save(tmp_path / "odd.html")
    for scripts in (False, True):  # Without them, there is a still picture.
        page = open_file(tmp_path / "odd.html", java_script_enabled=scripts)
        assert page.locator(".form:visible").all_text_contents() == AWKWARD
    for tab in ("Summary", "Readings", "Samples"):
        click(page, tab, "tab")
        assert not page.locator("img").count()


def test_the_example_notebook_runs_and_its_viewers_work_apart(open_file, tmp_path):
    notebook = nbformat.read(ROOT / "docs" / "readings.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output["data"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert "“with a red umbrella” goes with" in outputs[1]["text/plain"]
    assert (tmp_path / "lesson.html").exists()
    path = tmp_path / "notebook.html"
    path.write_text('<meta charset="utf-8">' + "".join(o.get("text/html", "") for o in outputs))
    first, second = open_file(path).locator(".alone").all()
    before = shares(second)
    first.get_by_role("button", name="K-best").click()
    assert len(shares(first)) > 20 and shares(second) == before


def test_namesakes_and_a_list_of_one_tree_are_explained(open_file, tmp_path):
    sentence = tremula.Sentence.from_words(["ran", "and", "ran", "home"])
    trees = tremula.KList([[0, 3, 1, 1], [0, 3, 1, 3]], sentence)
    tremula.show([trees, trees.first(1)]).save(tmp_path / "ran.html")
    page = open_file(tmp_path / "ran.html", "#tab=Readings")
    answers = page.locator(".readings .choice button").all_text_contents()
    assert answers == ["ran (word 1) 50%", "ran (word 3) 50%"]
    click(page, "Next sentence")
    assert "one tree says nothing about doubt" in page.locator(".readings").inner_text()


def test_shares_follow_the_chosen_reading_and_say_so(open_file, tmp_path):
    sentence = tremula.Sentence.from_words(["saw", "men", "with", "hats", "today"])
    heads = [[0, 1, 4, head, 1] for head in (1, 2)] * 3
    tremula.show(tremula.KList(heads, sentence)).save(tmp_path / "tie.html")
    page = open_file(tmp_path / "tie.html", "#tab=Readings&fixed=5:1&word=4")
    for number, expected in enumerate([["100%", "0%"], ["0%", "100%"]]):
        page.locator(".reading").nth(number).click()
        assert page.locator(".oneChoice b").all_text_contents() == expected
    page.locator(".chip").click()
    page.locator(".reading").first.click()
    click(page, "Summary", "tab")
    assert "chosen reading’s trees alone" in page.locator(".heads p").inner_text()


def test_the_legend_counts_the_arcs_that_a_step_leaves_out(open_file, model, demo, tmp_path):
    forms, tags = ([x for s in demo for x in getattr(s, name)][:110] for name in ("forms", "tags"))
    sentence = tremula.Sentence.from_words(forms, tags)
    tremula.show(model.sample(sentence)).save(tmp_path / "long.html")
    page = open_file(tmp_path / "long.html", "#shake=sigma")
    page.get_by_role("slider").press("End")
    sigma = float(page.locator(".value").inner_text().split()[1])
    arcs = np.count_nonzero(model.sample(sentence, sigma=sigma).marginals)
    missing = arcs - sum(share > 0 for share in shares(page.locator(".picture")).values())
    assert missing > 0 and f"less the {missing} rarest" in page.locator(".legend").inner_text()


def test_the_same_text_in_other_words_is_another_sentence(open_file, tmp_path):
    cuts = [["in", "New York"], ["in", "New", "York"]]
    lists = [tremula.KList([range(len(cut))], tremula.Sentence.from_words(cut)) for cut in cuts]
    tremula.show(lists).save(tmp_path / "cuts.html")
    page = open_file(tmp_path / "cuts.html")
    click(page, "Next sentence")
    assert page.locator(".picture .form").all_text_contents() == cuts[1]


def test_a_link_to_a_missing_sentence_fixes_nothing_in_another(open_file, lesson, lists):
    page = open_file(lesson, "#sentence=99&fixed=1:3")
    assert "The link’s sentence could not be found" in page.locator(".legend").inner_text()
    assert_shows(page.locator(".picture"), lists[0])
