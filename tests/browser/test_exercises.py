import re

import pytest

from helpers.exercises import TOPICS, new_problem
from helpers.exercises.answers import items

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser import lab  # noqa: E402
from tests.browser.test_lab import assert_no_errors  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect


def test_a_wrong_answer_a_hint_and_a_right_answer(served, chromium):
    tab = lab.Tab(chromium, served, "03_bayes_decision.ipynb")
    tab.command("notebook:run-all-cells")
    cell = tab.cell("exercise-2")
    for code, reply in [
        ('check("3.2", [0.9, 1 / 9])', "the prior is missing"),
        ('hint("3.2")', "Hint 1 of 2"),
        ('check("3.2", ["1/12", 11])', "✓ Right"),
    ]:
        cell.scroll_into_view_if_needed()
        cell.locator(".cm-content").click()
        tab.page.keyboard.press("Control+a")
        tab.page.keyboard.insert_text(code)
        tab.page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-OutputArea")).to_contain_text(reply)
    tab.close()


def test_the_practice_panel(served, chromium):
    tab = lab.Tab(chromium, served, "exam_practice.ipynb")
    tab.command("notebook:run-all-cells")
    panel = tab.cell("panel")
    panel.scroll_into_view_if_needed()
    for name, topic in TOPICS.items():
        panel.locator("select").select_option(label=f"{topic.chapter}. {topic.title}")
        expect(panel).to_contain_text(f'new_problem("{name}"')
        first, *_ = new_problem(name).answer
        expect(panel.get_by_label(first, exact=True)).to_be_visible()
        cut_off = "all => all.filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText)"
        assert panel.locator("label").evaluate_all(cut_off) == []
    panel.locator("select").select_option(label="4. Normal equations and ridge")
    expect(panel).to_contain_text('new_problem("ridge"')
    seed = int(re.search(r"seed=(\d+)", panel.inner_text())[1])
    panel.get_by_label("by least squares").fill("99")
    panel.get_by_role("button", name="Check").click()
    expect(panel).to_contain_text("give 2 numbers")
    panel.get_by_role("button", name="Hint").click()
    expect(panel).to_contain_text("Hint. Centre")
    for name, value in new_problem("ridge", seed).answer.items():
        panel.get_by_label(name).fill(", ".join(f"{item:.4f}" for item in items(value)))
    panel.get_by_role("button", name="Check").click()
    expect(panel).to_contain_text("✓ Right")
    panel.get_by_role("button", name="Show solution").click()
    expect(panel).to_contain_text("The normal equations are")
    assert_no_errors(tab)
    tab.close()
