"""The web edition's panels: exam practice, explain, concept questions and answer boxes."""

import json
import re
import shutil
from functools import partial

import numpy as np
import pytest

from helpers.exercises import TOPICS, mark, new_problem
from helpers.exercises.catalog import EXERCISES
from helpers.exercises.marking import Calculation
from helpers.exercises.working.forms import FORMS
from tests.browser.legible import MATH_ERRORS
from tests.browser.waiting import assert_becomes
from tests.browser.web import PHONE, assert_fits_its_window, reading
from tools.course import ROOT

sync_api = pytest.importorskip("playwright.sync_api")
pytest.importorskip("myst_nb")
from tools.site import panels, replies  # noqa: E402

pytestmark = pytest.mark.browser
needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="the site then has no Python")
expect = sync_api.expect

EXAM = "notebooks/exam_practice.html"
SAME_SEEDS = "{ let count = 0; Math.random = () => (++count * 0.618) % 1; }"
TYPESET_UNSEEN = """async ([html, errors]) => {
  const place = Object.assign(document.createElement('div'), {innerHTML: html});
  await typeset(place);
  const found = selector => [...place.querySelectorAll(selector)];
  return [found('.katex').length, found(errors).map(error => error.textContent)];
}"""
CALCULATIONS = [number for number, make in EXERCISES.items() if isinstance(make(), Calculation)]


def typed(answer):
    """Each part as a student would type it."""
    return {name: ", ".join(map(str, np.ravel(part))) for name, part in answer.items()}


def press(panel, name):
    panel.get_by_role("button", name=name, exact=True).click()


def fill(panel, texts):
    for label, text in texts.items():
        panel.get_by_label(label, exact=True).fill(text)


def reads_well(page):
    assert page.locator(MATH_ERRORS).all_text_contents() == []
    assert_fits_its_window(page)


@pytest.fixture(scope="module")
def exam(chromium, address):
    """Python takes seconds to start, so the tests share a tab. A phone gives them the least room."""
    with reading(chromium, address, PHONE) as page:
        page.add_init_script(SAME_SEEDS)
        page.goto(EXAM)
        press(page, "New problem")
        page.locator(".practice").get_by_role("button", name="Hint").wait_for()
        yield page


def pose(page, topic):
    """Choose the topic. Returns the panel, and the problem that it says it shows."""
    panel, before = page.locator(".practice"), page.url
    panel.get_by_label("Topic").select_option(topic)
    expect(page).not_to_have_url(before)  # the last problem may have had the same topic
    call = panel.get_by_role("link", name=f'new_problem("{topic}"').inner_text()
    return panel, new_problem(topic, int(re.search(r"seed=(\d+)", call)[1]))


@needs_npm
def test_a_drill_answered_wrongly_and_then_rightly(exam):
    panel, problem = pose(exam, "mle-map")
    fill(panel, dict.fromkeys(problem.answer, "77"))
    press(panel, "Check")
    expect(panel.locator(".reply")).to_contain_text("✗ Not yet.")
    expect(panel.locator(".reply")).to_be_in_viewport()
    fill(panel, typed(problem.answer))
    exam.keyboard.press("Enter")
    expect(panel.locator(".reply")).to_have_text("✓ Right.")
    reads_well(exam)
    exam.keyboard.type("1")
    expect(panel.locator(".reply")).to_have_text(
        "You have changed your answer since the last check."
    )


@needs_npm
def test_a_new_problem_is_in_sight_and_back_restores_the_last(exam):
    panel, _ = pose(exam, "gain")
    statement, box = panel.locator(".statement"), panel.get_by_role("textbox").first
    box.fill("0.25")
    first = statement.text_content()
    panel.get_by_role("button", name="New problem").evaluate("button => button.scrollIntoView()")
    press(panel, "New problem")
    expect(box).to_have_value("")
    expect(statement.locator("p").first).to_be_in_viewport(ratio=1)
    exam.go_back()
    expect(box).to_have_value("0.25")
    assert statement.text_content() == first


@needs_npm
def test_hints_give_more_each_time_and_keep_what_was_typed(exam):
    panel, problem = pose(exam, "gain")
    box, reply, hints = (
        panel.get_by_role("textbox").first,
        panel.locator(".help"),
        len(problem.hints),
    )
    box.fill("0.5")
    for level in range(1, hints + 1):
        press(panel, "Hint")
        given = [f"Hint {n} of {hints}." for n in range(1, level + 1)]
        expect(reply.get_by_text(re.compile(r"^Hint \d of \d\.$"))).to_have_text(given)
    press(panel, "Check")
    expect(panel.locator(".reply")).not_to_be_empty()
    expect(reply).to_contain_text("Hint 1")
    press(panel, "Show solution")
    expect(reply).to_contain_text("Answer.")
    expect(box).to_have_value("0.5")
    reads_well(exam)
    press(panel, "New problem")
    expect(box).to_have_value("")
    expect(reply).to_be_empty()


def explain(page, method, table):
    panel = page.locator(".explainer")
    panel.get_by_label("Method").select_option(method)
    panel.get_by_label(FORMS[method].fields["table"].label).fill(table)
    press(panel, "Explain")
    panel.locator(".reply", has_text="Answer.").wait_for()
    return panel


@needs_npm
def test_a_chinese_table_is_explained_and_outlasts_other_methods(exam):
    melons = (ROOT / "tests/cases/watermelon_2_0.zh.csv").read_text("utf-8")
    panel = explain(exam, "6. ID3 tree", melons)
    texture = panel.locator(".reply li", has_text="纹理").filter(has_text="0.3806")  # Zhou: 0.381
    expect(texture.first).to_be_visible()
    reads_well(exam)
    panel.get_by_label("Method").select_option("3. Naive Bayes")
    expect(panel.locator(".reply")).to_be_empty()
    press(panel, "Show an example")
    expect(panel.locator(".reply")).to_contain_text("An example.")
    expect(panel.locator("textarea")).to_have_value(melons)


@needs_npm
def test_an_option_that_is_set_stays_in_view(exam):
    panel = exam.locator(".explainer")
    panel.get_by_label("Method").select_option("6. ID3 tree")
    panel.get_by_text("More options").click()
    panel.get_by_label("[count]").fill("n")
    panel.get_by_text("More options").click()
    expect(panel.locator(".in-use")).to_contain_text("[count]: n")
    panel.get_by_text("More options").click()
    panel.get_by_label("[count]").fill("")
    expect(panel.locator(".in-use")).to_be_hidden()
    panel.get_by_text("More options").click()


@needs_npm
def test_the_cells_of_a_table_stay_text(exam):
    cells = ["<b>old</b>", "$5", "$6 or $7", "<img src=x>", "[a](b)", "a *b* c", r"\(x\)"]
    rows = [f"{cell},{'yes' if i % 2 else 'no'}" for i, cell in enumerate(cells)]
    reply = explain(exam, "6. ID3 tree", "\n".join(["<i>price</i>,buy", *rows])).locator(".reply")
    assert {*cells, "<i>price</i>"} <= set(reply.locator("code").all_inner_texts())
    assert reply.locator("b, i, img, a").count() == 0
    reads_well(exam)


def scrolls_by_key(box):
    box.press("ArrowRight")
    return box.evaluate("box => box.scrollLeft > 0")


@needs_npm
def test_wide_tables_and_formulas_scroll_in_their_boxes(exam):
    numbers = np.random.default_rng(0).integers(-99_999, 0, (8, 15)) / 1e9
    rows = [[f"x{j}" for j in range(15)], *([f"{x:.9f}" for x in row] for row in numbers)]
    for method, wide in {
        "2. kd-tree": ".table-box.wide",
        "4. Least squares and ridge": ".scrolls",
    }.items():
        box = explain(exam, method, "\n".join(map(",".join, rows))).locator(wide).first
        assert_becomes(partial(scrolls_by_key, box))  # a font that arrives puts it back
        reads_well(exam)


def mistaken(changed):
    return {part.name: [getattr(v, "value", v) for v in values] for part, values in changed.items()}


def every_request():
    for topic in TOPICS:
        for seed in range(3):
            about = {"topic": topic, "seed": seed}
            yield from ({"action": action, **about} for action in ("problem", "solution"))
            yield {"action": "hint", "level": 9, **about}
            yield {"action": "check", "typed": typed(new_problem(**about).answer), **about}
    yield from ({"action": "example", "method": method} for method in FORMS)
    large = "x, y\n" + "".join(f"{3_000_000_000 + i}, {i**3}\n" for i in range(5))  # over 32 bits
    for method in (name for name in FORMS if name.startswith(("4.", "6. Regression"))):
        typed_in = {"table": large, "query": "3000000002", "degree": "3"}
        yield {"action": "explain", "method": method, "typed": typed_in}
    for exercise in (EXERCISES[number]() for number in CALCULATIONS):
        for answer in [exercise.answer, *map(mistaken, exercise.changes.values())]:
            yield {
                "action": "calculation",
                "exercise": panels.sent(exercise),
                "typed": typed(answer),
            }


@needs_npm
def test_the_browser_says_what_native_python_says(exam):
    requests = list(every_request())
    answers = exam.evaluate("all => Promise.all(all.map(python.ask))", requests)
    for request, answer in zip(requests, answers, strict=True):
        assert answer == json.loads(replies.answer(json.dumps(request))), request
    html = "".join(a if isinstance(a, str) else a["statement"] for a in answers)
    assert "Could not" not in html and "$" not in html and "**" not in html
    formulas, errors = exam.evaluate(TYPESET_UNSEEN, [html, MATH_ERRORS])
    assert formulas > 1000 and errors == []


def test_a_concept_question_by_pointer_and_by_keyboard(page):
    page.goto("notebooks/02_knn_kdtree.html")
    choices, reply = page.locator(".choices").first, page.locator(".question .reply").first
    choices.get_by_role("button", name="(b)").click()
    expect(reply).to_have_text(mark("2Q1", "b").markdown.replace("**", ""))
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(reply).to_contain_text("✓ Right. Each example is its own nearest neighbour")
    expect(choices.get_by_role("button", pressed=True)).to_contain_text("(c)")


@needs_npm
def test_a_hand_calculation_is_checked_once_python_has_loaded(page):
    page.goto("notebooks/03_bayes_decision.html")
    panel, held = page.locator(".calculation").first, []
    page.context.route("**/files.json", lambda route: held.append(route))
    fill(panel, {"the posterior": "0.9"})
    page.keyboard.press("Enter")
    expect(panel.get_by_role("status")).to_contain_text("Loading Python")
    expect(panel.locator("progress")).to_be_visible()
    fill(panel, {"the least cost": "11"})  # the page is alive meanwhile
    assert_becomes(lambda: page.title() and len(held), 1)  # any call lets Playwright see routes
    held[0].continue_()
    panel.locator(".reply", has_text="✗ Not yet.").wait_for()
    fill(panel, {"the posterior": "1/12"})
    press(panel, "Check")
    expect(panel.locator(".reply")).to_have_text("✓ Right.")
    page.reload()
    expect(panel.get_by_label("the posterior")).to_have_value("1/12")


@needs_npm
def test_a_link_to_a_problem_after_a_broken_download_and_a_retry(page):
    page.context.route("**/*.wasm.*", lambda route: route.fulfill(body="cut short"), times=1)
    page.goto(f"{EXAM}?topic=risk&seed=4")
    panel = page.locator(".practice")
    expect(panel.get_by_role("status")).to_contain_text("Python could not be loaded.")
    page.locator(".explainer textarea").fill("x, y\n1, 2")
    press(panel, "Try again")
    panel.locator(".statement", has_text='("risk", seed=4)').wait_for()
    expect(panel.get_by_role("status")).to_be_empty()
    fill(panel, typed(new_problem("risk", 4).answer))
    press(panel, "Check")
    expect(panel.locator(".reply")).to_have_text("✓ Right.")
    page.reload()
    expect(page.locator(".explainer textarea")).to_have_value("x, y\n1, 2")


@needs_npm
def test_a_page_opened_as_a_file_says_why_python_cannot_start(chromium, site):
    with reading(chromium, f"{site.as_uri()}/") as page:
        page.goto(EXAM)
        press(page, "New problem")
        expect(page.locator(".practice").get_by_role("status")).to_contain_text("opened as a file")
