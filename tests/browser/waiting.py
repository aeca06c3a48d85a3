"""Waiting for what a page does in its own time, where Playwright's `expect` cannot.

While its element is missing or hidden, `expect` describes the whole page at every try, for its error
message. In a chapter that takes a second each time, so a long wait there uses `wait_for` instead.
"""

import time

PATIENCE = 60  # seconds. Only a test that fails waits so long, however busy the machine is.


def assert_becomes(read, expected=True):
    """Call `read` again and again, until it returns what is expected."""
    deadline = time.monotonic() + PATIENCE
    while (found := read()) != expected:
        assert time.monotonic() < deadline, f"{found!r} never became {expected!r}"
        time.sleep(0.05)
