import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser import web
from tests.browser.waiting import PATIENCE
from tools.course import NOTEBOOKS, ROOT
from tools.execute import METADATA


@pytest.fixture(scope="session", autouse=True)
def patient_assertions():
    pytest.importorskip("playwright.sync_api").expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def served():
    from tests.browser import lab

    with lab.server() as served:
        blank = new_notebook(cells=[new_code_cell()], metadata=METADATA)
        nbformat.write(blank, served[0] / "blank.ipynb")
        yield served


@pytest.fixture(scope="session")
def chromium():
    from tests.browser import lab

    with lab.browser() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def shared_tab(served, chromium):
    from tests.browser import lab

    tab = lab.Tab(chromium, served, "blank.ipynb")
    yield tab
    tab.close()


@pytest.fixture
def tab(shared_tab, served):
    """JupyterLab takes seconds to load, so the tests `open` their notebooks in one tab."""
    folder, _ = served
    shutil.rmtree(folder / "uploads", ignore_errors=True)  # undo what an earlier test has stored
    for path in NOTEBOOKS:
        shutil.copy(path, folder)
    return shared_tab


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole web edition, built once, unless BUILT_SITE names a build to use."""
    if built := os.environ.get("BUILT_SITE"):
        return Path(built).resolve()
    pytest.importorskip("myst_nb")
    from tools.site.build import build

    folder = tmp_path_factory.mktemp("served") / "course"
    assert build(ROOT, folder)
    return folder


@pytest.fixture(scope="session")
def address(site):
    with web.serving(site) as address:
        yield address


@pytest.fixture
def page(chromium, address):
    """A desktop tab on the web edition."""
    with web.reading(chromium, address) as page:
        yield page


@pytest.fixture
def phone(chromium, address):
    """A tab on a phone, where the layout has the least room."""
    with web.reading(chromium, address, web.PHONE) as page:
        yield page


@pytest.fixture(params=[web.DESKTOP, web.PHONE], ids=["desktop", "phone"])
def any_page(request, chromium, address):
    """A tab of each size in turn."""
    with web.reading(chromium, address, request.param) as page:
        yield page
