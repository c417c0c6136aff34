"""Correcting a file on Review, and coming back to it."""

import json
import random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import tremula
from pages.parts.review import editor, sheets
from tests.browser.driver import choose, press, save, serve, serve_on, settle, upload
from tests.browser.test_review import reviewed
from tests.conftest import ROOT
from tests.review.test_decisions import errors
from tests.trees import random_sentence
from tremula import InputError
from tremula.figures import geometry
from tremula.review import decisions, judge
from tremula.review.decisions import Cells
from tremula.review.desk import Desk
from tremula.review.draft import Draft
from tremula.text import treebank

BOX = "File to parse"
SCRIPT = editor.SCRIPT.partition("const sheet = new CSS")[0]  # Without its place in the page.
DEMO = (ROOT / "data" / "demo" / "en.conllu").read_bytes()


def own(request, content=DEMO):
    """Tabs share their storage, so each test's file must differ."""
    return f"# note = {request.node.name}\n".encode() + content


def opened(page, content, name="mine.conllu"):
    upload(page, BOX, name, content)
    reviewed(page)
    expect(page.locator(".entry[aria-selected]")).to_be_visible()
    return page


def place(page):
    chosen = page.locator(".entry[aria-selected]").get_attribute("data-place")
    return tuple(map(int, chosen.split(",")))


def checked(page, count):
    expect(page.locator(".progress b")).to_have_text(f"{count} checked")


def typed(page, key, name):
    page.keyboard.press(key)
    page.keyboard.type(name)
    page.keyboard.press("Enter")


def word(page, number):
    return page.locator(f".sheet .word[data-word='{number}']")


def repeated(*sentences):
    """In each, "raw" hangs on "fish"."""
    tags, deprels = ["PRON", "VERB", "NOUN", "ADJ"], ["nsubj", "root", "obj", "amod"]
    made = (
        tremula.Sentence.from_words(text.split(), tags, [2, 0, 2, 3], deprels, id=f"s{i}")
        for i, text in enumerate(sentences, 1)
    )
    return "".join(map(treebank.write, made)).encode()


def test_decisions_outlast_a_reload_and_a_restart_and_are_all_that_changes(
    visit, browser, treebanks, tmp_path
):
    [path] = (treebanks / "ud-2.16" / "UD_English-EWT").glob("*-dev.conllu*")
    text = "".join(map(treebank.write, tremula.read(path)[:30]))
    draft, made = Draft.of_text(text), {}
    assert not errors(text, 3)

    def decide(page, change, accept=None):
        """By keyboard alone. Each change is one that UD allows anywhere."""
        number, at = place(page)
        cells = decisions.cells_of(draft.sentence(number))[at - 1]
        if change and cells.head and cells.deprel not in ("dep", "fixed", "goeswith"):
            typed(page, "r", "dep")
            cells = cells._replace(deprel="dep")
        accept() if accept else page.keyboard.press("Enter")
        made[number, at] = cells
        checked(page, len(made))

    with serve(tmp_path) as first:
        page = opened(visit("review", on=first, corpus="upload", top=10), text.encode())
        for turn in range(6):
            decide(page, turn % 2)
        page.keyboard.press("Enter")
        page.keyboard.press("u")
        page.reload()
        expect(page.get_by_text("holds 6 unsaved decisions about mine.conllu")).to_be_visible()
        checked(opened(page, text.encode(), "renamed.conllu"), 6)
        decide(page, True)
        with browser.new_context() as stranger:
            other = stranger.new_page()
            other.goto(page.url)
            checked(opened(other, text.encode()), 0)
    # With no server at all. Streamlit soon covers the page with a notice, which takes the keys.
    decide(page, False, lambda: page.locator(".accept").dispatch_event("click"))
    with serve_on(urlsplit(first.url).port, tmp_path):
        page.reload()
        checked(opened(page, text.encode()), 8)
        decide(page, True)
        decide(page, False)
        saved = save(page, "Save the file").read_bytes().decode()
        expect(page.locator(".save")).not_to_contain_text("unsaved")
        checked(opened(page, saved.encode(), "saved.conllu"), 10)
        assert place(page) not in made
        page.close()

    assert not errors(saved, 3)
    found = {
        (number, at): cells
        for number, sentence in enumerate(Draft.of_text(saved).items, 1)
        for at, cells in enumerate(decisions.cells_of(sentence), 1)
        if treebank.checked(sentence)[at - 1]
    }
    assert found == made and any(cells.deprel == "dep" for cells in made.values())
    assert sum(a != b for a, b in zip(text.split("\n"), saved.split("\n"), strict=True)) == 10


def test_heads_and_tags_change_by_mouse_and_key_and_the_same_words_are_offered(visit, request):
    content = own(request, repeated("We ate fish raw", "They ate fish raw", "I ate fish raw"))
    page = opened(visit("review", corpus="upload", top=100), content)
    number, _ = place(page)
    word(page, 4).drag_to(word(page, 2))
    typed(page, "r", "xc")
    expect(page.locator(".offers")).to_contain_text("the old way in 2 other places")
    page.keyboard.press("e")
    checked(page, 3)
    expect(page.locator(".offers")).to_be_hidden()

    word(page, 2).drag_to(word(page, 4))
    expect(page.locator(".remarks")).to_contain_text("a cycle with “raw”")
    word(page, 3).click()
    page.locator(".acts .tag").click()
    page.get_by_role("option", name="VERB").first.click()
    typed(page, "r", "det")
    expect(page.locator(".remarks")).to_contain_text("“fish” cannot be both VERB and det")
    press(page, "button", "Undo")
    for key in ("ArrowLeft", "ArrowLeft", "h", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    checked(page, 5)

    press(page, "link", "Learn")
    press(page, "link", "Review")
    checked(page, 5)
    expect(page.locator(".word.chosen")).to_be_focused()  # Enter must not stay with the link.
    saved = tremula.read(save(page, "Save the file"))
    assert [decisions.cells_of(s)[3] for s in saved] == [(2, "xcomp", "ADJ")] * 3
    first, second, third, _ = decisions.cells_of(saved[number - 1])
    assert (first, second, third) == ((0, "root", "PRON"), (1, "dep", "VERB"), (2, "obj", "VERB"))
    assert save(page, "CoNLL-U").read_text("utf-8").count("Checked=Yes") == 5


def test_two_tabs_on_one_file_share_their_decisions(visit, request):
    one, other = (opened(visit("review", corpus="upload"), own(request)) for _ in range(2))
    one.keyboard.press("Enter")
    checked(other, 1)
    other.keyboard.press("j")
    other.keyboard.press("Enter")
    checked(one, 2)
    assert save(one, "Save the file").read_bytes().count(b"Checked=Yes") == 2


def test_the_list_scrolls_to_the_chosen_row(visit):
    page = visit("review", top=50, arc=90)
    reviewed(page)
    expect(page.locator(".sheet .title")).to_contain_text("rank 90")
    page.locator(".queue").evaluate("list => list.scrollIntoView()")
    expect(page.locator(".entry[aria-selected]")).to_be_in_viewport(ratio=0.9)
    assert page.locator(".rows").evaluate("rows => rows.scrollTop") > 0


def test_unsaved_work_is_not_replaced_unasked_and_an_upload_can_be_removed(visit, request):
    page = opened(visit("review", corpus="upload"), own(request))
    page.get_by_role("button", name="Accept").dblclick()  # The second click is not a decision.
    checked(page, 1)
    upload(page, BOX, "other.conllu", repeated("We ate fish raw"))
    expect(page.get_by_text("has decisions that you have not saved")).to_be_visible()
    press(page, "button", "Keep it open")
    checked(page, 1)
    upload(page, BOX, "mine.conllu", repeated("We ate fish cold"))
    press(page, "button", "Replace it")
    checked(page, 0)
    expect(page.locator(".notices")).to_contain_text("a file of this name whose content differs")
    checked(opened(page, own(request)), 1)
    press(page, "link", "Learn")
    press(page, "link", "Review")
    save(page, "Save the file")
    settle(page)
    press(page, "button", "Remove")
    expect(page.get_by_text("Upload a CoNLL-U file or plain text")).to_be_visible()


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        ("Storage.prototype.setItem = () => { throw new DOMException('full') }", "will not store"),
        ("localStorage.setItem(KEY, '{\"version\": 1')", "is damaged"),
        (
            "localStorage.setItem(KEY, JSON.stringify({version: 1, saved: {}, history: [], "
            "decisions: {1: {1: [2, 'a\\tb', 'X']}, 2: {1: [99, 'obj', 'X']}, 999: {1: null}}}))",
            "3 sentences do not fit",
        ),
    ],
    ids=["full", "damaged", "unfit"],
)
def test_faulty_storage_is_reported_and_spoils_nothing(visit, request, spoil, said):
    page, content = visit("review", corpus="upload"), own(request)
    key = json.dumps(f"tremula decisions {Draft.of_text(content.decode()).key}")
    page.evaluate(f"() => {{ {spoil.replace('KEY', key)} }}")
    opened(page, content)
    if "setItem =" not in spoil:
        expect(page.locator(".notices")).to_contain_text(said)
    page.get_by_role("button", name="Accept").click()
    checked(page, 1)
    if "setItem =" in spoil:
        expect(page.locator(".notices")).to_contain_text(said)
    saved = save(page, "Save the file").read_bytes()
    assert saved.count(b"Checked=Yes") == 1 and len(saved) <= len(content) + len("|Checked=Yes")


def test_a_parsed_text_is_retrained_and_its_model_is_loaded_again(visit, demo):
    text = "\n\n".join(sentence.text for sentence in demo[:8]).encode()
    page = visit("review", corpus="upload", top=20)
    upload(page, BOX, "a.txt", text)
    choose(page, "Its language", "English")  # The keys must not stay with this box.
    reviewed(page)
    for count in (1, 2, 3):
        page.keyboard.press("s" if page.locator(".suggestion").is_visible() else "a")
        checked(page, count)
    before = tremula.read(save(page, "Save the file"))
    press(page, "button", "Retrain")
    expect(page.get_by_text("Retrained on 3 checked words")).to_be_visible()
    settle(page)
    checked(page, 3)
    expect(page.locator(".word.chosen")).to_be_focused()  # Or Enter would retrain again.
    after = tremula.read(save(page, "Save the file"))
    assert all(sentence.heads is not None for sentence in before + after)
    assert list(map(tremula.Fixed.checked, after)) == list(map(tremula.Fixed.checked, before))

    model = save(page, "Save the model").read_bytes()
    press(page, "button", "Take it back")
    expect(page.get_by_text("Retrained on")).to_have_count(0)
    reviewed(page)
    assert save(page, "Save the file").read_text("utf-8") == "".join(map(treebank.write, before))
    choose(page, "Model", "A model that you saved")
    upload(page, "Saved model", "mine.npz", model)
    expect(page.get_by_text("parser in mine.npz")).to_be_visible()
    reviewed(page)
    checked(page, 3)


def test_decisions_stay_when_the_file_is_tagged(visit, request):
    page = visit("review", corpus="upload", language="English", top=100)
    rows = (f"{i}\t{form}" + "\t_" * 8 + "\n" for i, form in enumerate(["We", "ate", "fish"], 1))
    opened(page, own(request, f"{''.join(rows)}\n".encode()))
    typed(page, "t", "SYM")
    checked(page, 1)
    press(page, "button", "Tag the file")
    expect(page.get_by_role("button", name="predicted tags")).to_be_visible()
    reviewed(page)
    saved = save(page, "Save the file").read_text("utf-8")
    assert saved.count("\tSYM\t") == saved.count("Checked=Yes") == 1


def test_a_remark_is_in_sight_and_sets_right_to_left_words_apart(visit, request):
    page = visit("review", corpus="upload", top=100)
    opened(page, own(request, repeated("אנחנו אכלנו דג חי")))
    word(page, 3).click()
    typed(page, "t", "VERB")
    typed(page, "r", "det")
    expect(page.locator(".remarks bdi").first).to_have_text("דג")
    page.locator(".stMain").evaluate("main => main.scrollTo(0, 0)")
    page.set_viewport_size({"width": 1440, "height": 450})
    expect(page.locator(".remarks")).to_be_in_viewport(ratio=0.9)


def test_a_new_ranking_keeps_the_place_and_what_is_done(visit):
    draft = Draft.of_text(repeated(*["We ate fish raw"] * 4).decode())
    data = sheets.of_queue(Desk(draft, judge.review(draft.items)), 100, None)
    doubts = dict(data["queue"])

    def ranking(basis, *numbers):
        queue = [(number, doubts[number][:2]) for number in numbers]
        return data | {"key": "ranked twice", "basis": basis, "queue": queue}

    before, after, order, left = visit("review", corpus="upload").evaluate(
        f"""rankings => {{ {SCRIPT}
            const [early, full] = JSON.parse(rankings);
            const work = new Work(early, {{ onChange() {{}}, send() {{}} }});
            work.load(early);
            for (const _ of [1, 2]) {{
                const [number, word] = work.place;
                const cells = work.view(number).tree[word - 1];
                work.decide([{{ place: work.place, cells }}], {{ onward: true }});
            }}
            const before = work.place;
            work.load(full);
            work.ledger.forget();
            return [before, work.place, [...work.queue.keys()], work.progress()];
        }}""",
        json.dumps([ranking("early", 1, 2, 3), ranking("full", 4, 1)]),
    )
    assert before == after == [2, doubts[2][0]["word"]]
    assert order == [1, 2, 4] and left == {"done": 2, "left": 3}


def test_the_script_settles_and_lays_out_a_tree_as_the_engine_does(context):
    chance, cases, expected = random.Random(0), [], []
    for seed in range(400):
        sentence = random_sentence(n := chance.randint(2, 12), seed)
        tree = [
            Cells(h, f"r{i}" if h else "root", "X") for i, h in enumerate(sentence.heads.tolist())
        ]
        heads = {word: chance.randint(0, n) for word in chance.choices(range(1, n + 1), k=3)}
        decided = {word: Cells(h, "obj" if h else "root", "X") for word, h in heads.items()}
        cases.append([tree, decided])
        try:
            decisions.check(sentence, tree, decided)
            settled = decisions.settled(tree, decided, set(decided))
        except InputError:
            settled = None
        shape = [f(sentence.heads[None])[0].tolist() for f in (geometry.heights, geometry.insets)]
        expected.append([settled and list(map(list, settled)), *shape])
    page = context.new_page()
    found = page.evaluate(
        f"""cases => {{ {SCRIPT}
            return JSON.parse(cases).map(([tree, decided]) => {{
                const [sentence, heads] = [{{ tree, checked: [] }}, tree.map(([head]) => head)];
                const checked = checkedWords(sentence, decided);
                const now = conflict(sentence, decided) ? null : settled(tree, decided, checked);
                return [now, heightsOf(heads), insetsOf(heads)];
            }});
        }}""",
        json.dumps(cases),
    )
    page.close()
    for (tree, *shape), (wanted, *exact) in zip(found, expected, strict=True):
        assert tree == wanted
        assert shape == [pytest.approx(row, abs=0.51) for row in exact]
