import pytest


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
