"""Uploading a file in real JupyterLab."""

import numpy as np
import pandas as pd
import pytest

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser import lab  # noqa: E402
from tests.browser.test_lab import assert_no_errors, assert_still_pictures  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect


def awkward_file(rows):
    x, z = np.random.default_rng(0).normal(size=(2, rows)).round(2)
    table = pd.DataFrame({"<b>x</b>": x, "price $_$": z, "类别": np.where(x > z, "高", "矮")})
    content = table.to_csv(index=False, sep=";", decimal=",").encode("gbk")
    return {"name": "成绩.csv", "mimeType": "text/csv", "buffer": content}


def upload(tab, file):
    with tab.page.expect_file_chooser() as chooser:
        tab.cell("upload").get_by_role("button", name="Upload").click()
    chooser.value.set_files(file)


def test_an_upload_survives_running_all_cells_and_reopening():
    with lab.server() as served, lab.browser() as chromium:
        tab = lab.Tab(chromium, served, "your_data.ipynb")
        tab.command("notebook:run-all-cells")
        expect(tab.cell("compare")).to_contain_text("Done")
        upload(tab, awkward_file(80))
        expect(tab.cell("upload")).to_contain_text("Saved as uploads/成绩.csv")

        tab.command("notebook:run-all-cells")
        expect(tab.cell("pose")).to_contain_text("Choose target from ['<b>x</b>'")
        expect(tab.cell("pose")).not_to_contain_text("Traceback")
        tab.page.evaluate(
            """place => {
              const cell = jupyterapp.shell.currentWidget.content.model.cells.get(place).sharedModel;
              cell.setSource(cell.getSource().replace('"species"', '"类别"'));
            }""",
            tab.ids.index("pose"),
        )
        tab.command("notebook:run-all-cells")
        expect(tab.cell("read")).to_contain_text("成绩.csv: 80 rows and 3 columns")
        expect(tab.cell("read").locator("thead th")).to_have_text(
            ["", "<b>x</b>", "price $_$", "类别"]
        )
        assert tab.press("explore-two-columns", "ArrowRight")
        assert tab.page.locator(".jp-OutputArea mjx-container").count() == 0
        assert_no_errors(tab)
        tab.command("docmanager:save")
        tab.close()

        tab = lab.Tab(chromium, served, "your_data.ipynb")
        assert_still_pictures(tab)
        assert "vnd.jupyter.widget" not in tab.path.read_text("utf-8")
        tab.close()


def test_an_upload_larger_than_the_servers_usual_limit():
    content = b"x,y\n" + b"1.5,yes\n" * 2_000_000
    with lab.server() as served, lab.browser() as chromium:
        tab = lab.Tab(chromium, served, "your_data.ipynb")
        tab.command("notebook:run-all-cells")
        upload(tab, {"name": "large.csv", "mimeType": "text/csv", "buffer": content})
        expect(tab.cell("upload")).to_contain_text("Saved as")
        assert (served[0] / "uploads/large.csv").read_bytes() == content
        tab.close()
