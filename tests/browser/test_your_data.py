"""Uploading a file in real JupyterLab."""

import numpy as np
import pandas as pd
import pytest

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser.test_lab import assert_no_errors, assert_still_pictures  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect


def awkward_file(rows):
    x, z = np.random.default_rng(0).normal(size=(2, rows)).round(2)
    table = pd.DataFrame({"<b>x</b>": x, "price $_$": z, "类别": np.where(x > z, "高", "矮")})
    content = table.to_csv(index=False, sep=";", decimal=",").encode("gbk")
    return {"name": "成绩.csv", "mimeType": "text/csv", "buffer": content}


def upload(tab, file, cell="upload"):
    with tab.page.expect_file_chooser() as chooser:
        tab.cell(cell).get_by_role("button", name="Upload").click()
    chooser.value.set_files(file)


def edit_settings(tab, old, new):
    tab.page.evaluate(
        """([place, old, text]) => {
          const cell = jupyterapp.shell.currentWidget.content.model.cells.get(place).sharedModel;
          cell.setSource(cell.getSource().replace(old, text));
        }""",
        [tab.ids.index("pose"), old, new],
    )


def members(rows, seed):
    """Whoever is a member and joined after 2022, or lives in Oslo, renews."""
    rng = np.random.default_rng(seed)
    joined = pd.to_datetime(
        rng.choice(["2020-03-15", "2021-07-20", "2024-01-31", "2025-05-25"], rows)
    )
    table = pd.DataFrame(
        {
            "joined": joined,
            "member": rng.random(rows) < 0.5,
            "town": rng.choice(["Oslo", "Lima", "=1+1", ""], rows),
            "spent": np.where(rng.random(rows) < 0.2, np.nan, rng.random(rows).round(2)),
        }
    )
    renews = (table.member & (joined.year > 2022)) | (table.town == "Oslo")
    return table, np.where(renews, "yes", "no")


def goats():
    rng = np.random.default_rng(0)
    goat, feed = rng.permutation(np.repeat(np.arange(30), 6)), rng.uniform(1, 3, 180)
    milk = feed + rng.normal(3, 1, 30)[goat] + rng.normal(0, 0.1, 180)
    return pd.DataFrame({"goat": goat, "feed": feed, "milk": milk}).round(2)


def as_file(name, table):
    return {"name": name, "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}


def test_from_two_uploads_to_saved_predictions(tab):
    (old, renews), (new, truth) = members(300, seed=0), members(25, seed=1)
    tab.open("your_data.ipynb")
    for cell in ["imports", "upload", "settings", "upload-new"]:
        tab.run(cell)
    upload(tab, as_file("old.csv", old.assign(renews=renews)))
    expect(tab.cell("upload")).to_contain_text("Saved as")
    upload(tab, as_file("new.csv", new.iloc[:, ::-1]), cell="upload-new")
    expect(tab.cell("upload-new")).to_contain_text("Saved as uploads/new_rows/old.csv/new.csv")
    edit_settings(tab, "species", "renews")
    tab.command("notebook:run-all-cells")
    expect(tab.cell("predict")).to_contain_text("Predicted 25 rows of new.csv")
    assert_no_errors(tab)
    with tab.page.expect_download() as download:
        tab.cell("predict").get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == "new-predictions.csv"
    saved = pd.read_csv(download.value.path())

    # Another table, which needs a question answered and has no new rows of its own.
    upload(tab, as_file("goats.csv", goats()))
    expect(tab.cell("upload")).to_contain_text("Saved as uploads/goats.csv")
    edit_settings(tab, "renews", "milk")
    tab.command("notebook:run-all-cells")
    expect(tab.cell("pose")).to_contain_text("set group='goat'")
    expect(tab.cell("pose")).not_to_contain_text("Traceback")
    edit_settings(tab, "GROUP = None", "GROUP = 'goat'")
    tab.command("notebook:run-all-cells")
    expect(tab.cell("predict").locator(".jp-OutputArea")).to_contain_text("nothing to predict")
    expect(tab.cell("weights").locator("tbody")).to_contain_text("feed")
    assert_no_errors(tab)
    assert saved["predicted renews"].tolist() == truth.tolist()
    assert ((saved["P(yes)"] > 0.5) == (truth == "yes")).all()
    assert saved.town.fillna("").tolist() == new.town.replace("=1+1", "'=1+1").tolist()


def test_uploads_survive_running_all_cells_and_reopening(tab):
    tab.open("your_data.ipynb")
    assert_still_pictures(tab)
    tab.command("notebook:run-all-cells")
    expect(tab.cell("compare")).to_contain_text("Done")
    upload(tab, awkward_file(80))
    expect(tab.cell("upload")).to_contain_text("Saved as uploads/成绩.csv")

    tab.command("notebook:run-all-cells")
    expect(tab.cell("pose")).to_contain_text("Choose target from ['<b>x</b>'")
    expect(tab.cell("pose")).not_to_contain_text("Traceback")
    edit_settings(tab, "species", "类别")
    tab.command("notebook:run-all-cells")
    expect(tab.cell("read")).to_contain_text("成绩.csv: 80 rows and 3 columns")
    expect(tab.cell("read").locator("thead th")).to_have_text(["", "<b>x</b>", "price $_$", "类别"])
    assert tab.press("explore-two-columns", "ArrowRight")
    assert tab.page.locator(".jp-OutputArea mjx-container").count() == 0
    assert_no_errors(tab)

    large = b"x,y\n" + b"1.5,yes\n" * 2_000_000  # more than the server's usual limit
    upload(tab, {"name": "large.csv", "mimeType": "text/csv", "buffer": large})
    expect(tab.cell("upload")).to_contain_text("Saved as uploads/large.csv")
    assert (tab.path.parent / "uploads/large.csv").read_bytes() == large
    tab.command("docmanager:save")

    tab.open("your_data.ipynb")
    assert_still_pictures(tab)
    assert "vnd.jupyter.widget" not in tab.path.read_text("utf-8")
