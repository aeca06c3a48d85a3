import os
from pathlib import Path

import pytest

from tests.browser import web
from tools.course import ROOT


@pytest.fixture(scope="module")
def served():
    from tests.browser import lab

    with lab.server() as served:
        yield served


@pytest.fixture(scope="module")
def chromium():
    from tests.browser import lab

    with lab.browser() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The whole web edition, built once. While developing, BUILT_SITE names a build to reuse."""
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


@pytest.fixture(params=[web.DESKTOP, web.PHONE], ids=["desktop", "phone"])
def any_page(request, chromium, address):
    """A tab of each size in turn."""
    with web.reading(chromium, address, request.param) as page:
        yield page
