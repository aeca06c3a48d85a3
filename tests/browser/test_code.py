"""Writing, running and checking code in the web edition's pages, and keeping that work."""

import re
import shutil

import nbformat
import pytest

from helpers.exercises import find
from helpers.exercises.catalog import EXERCISES
from helpers.exercises.functions import Function
from helpers.exercises.labs import STAGES
from tests.browser.waiting import assert_becomes
from tests.browser.web import assert_fits_its_window
from tools.course import NOTEBOOKS
from tools.execute import run

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not shutil.which("npm"), reason="the site then has no Python"),
]

LAB = "notebooks/05_mle_map.html"


def model_answer(number):
    """As the page shows it under "Solution"."""
    return re.search(r"```python\n(.*?)\n```", find(number).solution, re.S)[1]


def editor(page, number):
    """The panel, once CodeMirror has taken the place of its plain box."""
    panel = page.locator(".editor", has=page.get_by_label(f"Code for {number}"))
    page.evaluate("formulasReady")  # typesetting would move the panel out of sight again
    panel.scroll_into_view_if_needed()
    panel.locator(".cm-content").wait_for()
    return panel


def write(page, number, code):
    panel = editor(page, number)
    panel.get_by_role("textbox").press("Control+a")
    page.keyboard.insert_text(code)
    return panel


def reply_to(panel, button):
    panel.get_by_role("button", name=button, exact=True).click()
    expect(panel.get_by_role("button", name="Stop")).to_be_disabled()
    return panel.locator(".reply").inner_text()


def test_a_lab_from_a_wrong_answer_to_the_downloaded_notebook(page):
    page.goto(LAB)
    panel = write(page, "5a", "def my_log_likelihood(rate, counts):\n    return rate / cuonts")
    page.wait_for_function("python.progress")  # the focus alone has begun to load it
    assert re.search("✗ Not yet.*line 2: return rate / cuonts", reply_to(panel, "Check"), re.S)

    write(page, "5a", "sum(range(10**15))")  # a loop in C, which no limit within Python can stop
    panel.get_by_role("button", name="Run").click()
    expect(panel.get_by_role("status")).to_have_text("Working…")
    panel.get_by_role("button", name="Stop").click()
    expect(panel.get_by_role("status")).to_contain_text("Stopped.")

    for number in ["5a", "5b", "5c", "5d"]:
        assert "✓ Right." in reply_to(write(page, number, model_answer(number)), "Check")
    write(page, "5a", model_answer("5a") + "  # 我的 <b>")
    expect(editor(page, "5d")).not_to_contain_text("✓ Right.")  # it calls 5a
    page.locator(".choices").first.get_by_role("button", name=f"({find('5Q1').right})").click()
    for name, value in find("5.2").answer.items():
        page.locator(".calculation").first.get_by_label(name, exact=True).fill(str(value))

    context = page.context
    page.close()
    (page := context.new_page()).goto(LAB)
    expect(editor(page, "5a")).to_contain_text("# 我的 <b>")
    expect(page.locator(".question .reply").first).to_contain_text("✓ Right.")
    printed = reply_to(page.locator(".closing"), "Run on the real data")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the notebook").click()
    notebook = nbformat.read(download.value.path(), as_version=4)
    nbformat.validate(notebook)
    run(notebook, NOTEBOOKS[5].parent)
    outputs = {cell.id: cell.get("outputs") for cell in notebook.cells}
    assert str(outputs).count("✓ Right.") == 6
    assert "200 years" in printed and outputs["lab-real"][0].text.strip() == printed.strip()


def test_work_is_never_replaced_without_asking(page):
    page.context.route("**/files.json", lambda route: route.abort("aborted"))  # it needs no Python
    page.goto(LAB)
    (other := page.context.new_page()).goto(LAB)
    panel = write(page, "5.3", "mine = 1")
    expect(editor(other, "5.3")).to_contain_text("mine = 1")  # so that tab cannot store older text
    for answer, left in {"dismiss": "mine = 1", "accept": "def map_mean("}.items():
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        panel.get_by_role("button", name="Start again").click()
        expect(panel).to_contain_text(left)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); }; }")
    expect(write(page, "5.3", "mine = 2").get_by_role("alert")).to_contain_text("not storing")


def indentation_after(page, number, line):
    """On a busy machine, CodeMirror may not have parsed the line when Enter is pressed."""
    panel = write(page, number, line)
    page.keyboard.press("Enter")
    return panel.locator(".cm-line").last.text_content()


def test_a_stage_typed_on_a_phone(phone):
    phone.goto("notebooks/01_perceptron.html")
    assert_becomes(lambda: indentation_after(phone, "1a", "def my_predict(X, w, b):"), " " * 4)
    phone.keyboard.type("return np.where(X @ w + b >= 0, 1, -1)")
    panel = editor(phone, "1a")
    assert "✓ Right." in reply_to(panel, "Check")
    expect(panel.locator(".reply")).to_be_in_viewport()
    assert_fits_its_window(phone)
    for code, message in {
        "def f(x):\n    return min([x], key=f)\nf(1)": "keeps calling itself",
        "while True:\n    print('<b>' * 99)": "Stopped after printing",
    }.items():
        assert message in reply_to(write(phone, "1a", code), "Run")
    assert panel.locator(".reply b").count() == 0


def test_every_model_answer_passes_and_every_lab_runs_on_its_data(page):
    """One Python serves all the chapters. It gets the requests that their panels would make."""
    page.goto("notebooks/exam_practice.html")
    given_on = """async address => {
        const page = new DOMParser().parseFromString(await (await fetch(address)).text(), "text/html");
        return [...page.querySelectorAll(".editor, .closing")].map(p => JSON.parse(p.dataset.given));
    }"""
    ask = "request => python.ask(request)"
    passed = []
    for path in NOTEBOOKS[1:8]:
        *editors, closing = page.evaluate(given_on, f"{path.stem}.html")
        earlier = {}
        for given in editors:
            number, code = given["number"], model_answer(given["number"])
            request = {"imports": given["imports"], "earlier": earlier, "code": code}
            request |= {"action": "run", "number": number, "check": given["check"]}
            assert page.evaluate(ask, request).startswith("<p><strong>✓ Right."), number
            passed.append(number)
            earlier |= {number: code} if given["isStage"] else {}
        data = page.evaluate("async address => (await fetch(address)).text()", closing["data"])
        request = {"imports": closing["imports"], "code": closing["code"], "data": data}
        reply = page.evaluate(ask, {"action": "close_lab", "earlier": earlier, **request})
        assert reply.startswith('<pre class="printed">'), reply
        yours, ours = (
            [float(n) for text in re.findall(rf"\b{who}\D*([\d. ]+)", reply) for n in text.split()]
            for who in ("yours", "(?:ours|formulas)")
        )
        assert yours and yours == pytest.approx(ours, abs=0.011), reply  # trees may differ at ties
    functions = [number for number, make in EXERCISES.items() if isinstance(make(), Function)]
    assert sorted(passed) == sorted([*STAGES, *functions])
