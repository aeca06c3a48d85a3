import re

import numpy as np
import pytest

from helpers.exercises import TOPICS, new_problem
from helpers.exercises.working.forms import FORMS
from tests.browser.waiting import assert_becomes
from tools.course import NOTEBOOKS, read

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser.test_lab import assert_no_errors, assert_saves_still_pictures  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect


def cells_of(chapter, *ids):
    return [cell for cell in read(NOTEBOOKS[chapter]).cells if cell.id in ids]


def test_a_wrong_answer_a_hint_and_a_right_answer(tab):
    tab.open("blank.ipynb")
    tab.write(cells_of(3, "imports", "exercise-2"))
    tab.run("imports")
    cell = tab.cell("exercise-2")
    for code, reply in [
        ('check("3.2", [0.9, 1 / 9])', "the prior is missing"),
        ('hint("3.2")', "Hint 1 of 2"),
        ('check("3.2", ["1/12", 11])', "✓ Right"),
    ]:
        cell.locator(".cm-content").click()
        tab.page.keyboard.press("Control+a")
        tab.page.keyboard.insert_text(code)
        tab.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-OutputArea")).to_contain_text(reply)


def test_a_question_is_read_before_any_cell_has_run_and_stays_while_it_is_answered(tab):
    tab.open("blank.ipynb")
    tab.write(cells_of(7, "concept-2-text", "concept-2"))
    asked, answer = tab.cell("concept-2-text"), tab.cell("concept-2")
    expect(asked.locator(".jp-OutputArea li")).to_have_count(4)
    expect(asked.locator("mjx-container").first).to_be_visible()
    answer.locator(".cm-content").click()
    tab.page.keyboard.press("Control+a")
    tab.page.keyboard.insert_text('from helpers.exercises import check; check("7Q2", "a")')
    tab.page.keyboard.press("Control+Enter")
    expect(answer.locator(".jp-OutputArea")).to_contain_text("Not yet")
    expect(asked.locator(".jp-OutputArea")).to_be_in_viewport(ratio=1)


CUT_OFF = """all => all.filter(e => e.offsetParent && (
  e.scrollWidth > e.clientWidth + 1 || e.getBoundingClientRect().right > innerWidth
  || e.tagName == 'INPUT' && e.clientWidth < 150)).map(e => e.outerHTML)"""


def assert_nothing_is_cut_off(panel):
    assert_becomes(lambda: panel.locator("label, input, button").evaluate_all(CUT_OFF), [])


@pytest.fixture
def narrow(tab):
    tab.open("exam_practice.ipynb", window={"width": 520, "height": 1400})
    tab.command("application:toggle-left-area")
    tab.command("notebook:run-all-cells")
    yield tab
    tab.command("application:toggle-left-area")
    assert_no_errors(tab)
    assert_saves_still_pictures(tab)


def test_the_practice_panel(narrow):
    panel = narrow.cell("panel")
    panel.scroll_into_view_if_needed()
    for name, topic in TOPICS.items():
        panel.locator("select").select_option(label=f"{topic.chapter}. {topic.title}")
        expect(panel).to_contain_text(f'new_problem("{name}"')
        first, *_ = new_problem(name).answer
        expect(panel.get_by_label(first, exact=True)).to_be_visible()
        assert_nothing_is_cut_off(panel)
    panel.locator("select").select_option(label="4. Normal equations and ridge")
    expect(panel).to_contain_text('new_problem("ridge"')
    seed = int(re.search(r"seed=(\d+)", panel.inner_text())[1])
    panel.get_by_label("by least squares").fill("99, 99")
    panel.get_by_role("button", name="Check").click()
    expect(panel).to_contain_text("Not yet")
    for level in (1, 2):
        panel.get_by_role("button", name="Hint").click()
        expect(panel).to_contain_text(f"Hint {level} of 3")
    for name, value in new_problem("ridge", seed).answer.items():
        panel.get_by_label(name).fill("")
        narrow.page.keyboard.type(", ".join(f"{item:.4f}" for item in np.ravel(value)))
    narrow.page.keyboard.press("Enter")
    expect(panel).to_contain_text("✓ Right")
    panel.get_by_role("button", name="Show solution").click()
    expect(panel).to_contain_text("the normal equations")


def test_a_pasted_table_is_explained_and_stays_text(narrow):
    panel = narrow.cell("explain-panel")
    panel.scroll_into_view_if_needed()
    panel.get_by_label("The table").fill(
        "价格\t<b>a|b</b>\t买\n$a\t*x*\t是\n$b\t*x*\t否\n$a\t_y_\t是"
    )
    panel.get_by_label("Method").select_option(label="6. ID3 tree")
    expect(panel.get_by_text("Measure impurity by")).to_be_attached()  # the form has been laid out
    panel.get_by_label("An example to predict").fill("$b, *x*")
    narrow.page.keyboard.press("Enter")
    expect(panel).to_contain_text("For the query it predicts 否.")
    expect(panel).to_contain_text("Column 价格: categories ($a, $b).")
    expect(panel.locator("td", has_text="<b>a│b</b>")).to_be_visible()
    for title in FORMS:
        panel.get_by_label("Method").select_option(label=title)
        expect(panel).not_to_contain_text("Answer.")
        panel.get_by_role("button", name="Show an example").click()
        expect(panel.locator("p", has_text="Answer.")).to_be_attached()
        expect(panel.locator(".jp-RenderedMarkdown")).not_to_contain_text("$", use_inner_text=True)
        assert panel.locator("mjx-merror").count() == 0
        assert_nothing_is_cut_off(panel)
    panel.get_by_label("Method").select_option(label="6. CART tree")
    expect(panel.get_by_label("The table")).to_have_value(re.compile("^价格"))
    panel.get_by_text("More options").click()
    panel.get_by_label("Measure impurity by").select_option(label="classification error")
    panel.get_by_text("More options").click()
    expect(panel.locator("li", has_text="[criterion]: classification error")).to_be_visible()
