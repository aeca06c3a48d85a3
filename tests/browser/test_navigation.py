"""The web edition's menu and contents, which are drawers in a narrow window."""

import pytest

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

START = "notebooks/00_start_here.html"


@pytest.fixture
def narrow(phone):
    phone.goto(START)
    return phone


def test_the_contents_close_when_a_section_is_chosen(narrow):
    narrow.locator(".toc-header-icon").tap()
    narrow.locator(".toc-tree").get_by_text("Notation").tap()
    expect(narrow.locator(".toc-drawer")).not_to_be_in_viewport()
    expect(narrow.locator(":target > h2")).to_be_in_viewport()


@pytest.mark.parametrize("icon", [".toc-header-icon", ".nav-overlay-icon"])
def test_an_open_drawer_does_not_cover_the_printed_page(icon, narrow):
    narrow.locator(icon).tap()
    narrow.emulate_media(media="print")
    expect(narrow.locator(":is(.overlay, .toc-drawer, .sidebar-drawer):visible")).to_have_count(0)
    expect(narrow.locator("h1")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "drawer", "tabs"), [("Menu", ".sidebar-drawer", 2), ("Contents", ".toc-drawer", 5)]
)
def test_the_keyboard_opens_and_closes_a_drawer(name, drawer, tabs, narrow):
    button = narrow.get_by_role("button", name=name, exact=True)
    for _ in range(tabs):
        narrow.keyboard.press("Tab")
    expect(button).to_be_focused()
    for key in ("Enter", "Space"):
        narrow.keyboard.press(key)
        expect(narrow.locator(f"{drawer} a:focus")).to_be_in_viewport()
        expect(button).to_have_attribute("aria-expanded", "true")
        narrow.keyboard.press("Escape")
        expect(narrow.locator(drawer)).to_be_hidden()  # so Tab does not stop at its links
        expect(button).to_be_focused()


def test_the_manual_is_one_entry_of_the_menu_and_no_two_pages_share_a_name(page):
    page.goto(START)
    menu = page.locator(".sidebar-tree")
    names = menu.locator("a").all_text_contents()
    assert len(names) == len(set(names))
    expect(menu.locator("a[href*='docs/']:visible")).to_have_count(0)
    menu.get_by_role("link", name="Manual").click()
    page.locator("article").get_by_role("link", name="Troubleshooting").click()
    expect(menu.get_by_role("link", name="Reading files")).to_be_visible()
