"""The web edition, served on localhost and read in Chromium. conftest.py has its fixtures."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.browser.waiting import PATIENCE, assert_becomes

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


class QuietHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # so one connection serves many files
    disable_nagle_algorithm = True  # which would delay each of them

    def handle(self):
        with suppress(ConnectionError):  # the browser has left the page
            super().handle()

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # the usual 5 is fewer than the connections that a browser opens


@contextmanager
def serving(site):
    """Yields the address. The site is in a subfolder, as it is on GitHub Pages."""
    handler = partial(QuietHandler, directory=site.parent)
    with Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()


@contextmanager
def reading(chromium, address, device=DESKTOP):
    """A tab that must ask no other host, and meet no failed request or script error."""
    context, faults = chromium.new_context(base_url=address, **device), []
    context.set_default_timeout(1000 * PATIENCE)

    def asked(request):
        if not request.url.startswith((address, "blob:", "data:")):
            faults.append(request.url)

    def failed(request):
        if request.failure != "net::ERR_ABORTED":  # the page was left, or no longer wanted it
            faults.append(request.url)

    context.on("request", asked)
    context.on("requestfailed", failed)
    context.on("response", lambda response: response.status < 400 or faults.append(response.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    try:
        yield context.new_page()
        assert faults == []
    finally:
        context.close()


def assert_fits_its_window(page):
    """Formulas are fitted to their column only once their fonts have arrived."""
    width = page.viewport_size["width"]
    assert_becomes(lambda: max(page.evaluate("document.documentElement.scrollWidth"), width), width)
