"""Real JupyterLab in Chromium, on a scratch copy of the notebooks."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.waiting import PATIENCE, assert_becomes
from tools.course import ROOT, read

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]
WINDOW = {"width": 1280, "height": 1000}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}

IS_READY = """name => {
  const panel = window.jupyterapp?.shell.currentWidget;
  return panel?.context?.path === name && panel.sessionContext.session?.kernel?.status === 'idle';
}"""
CLOSE_NOTEBOOK = """async () => {
  const panel = jupyterapp.shell.currentWidget;
  await panel.sessionContext.shutdown();
  panel.dispose();
}"""
OPEN_NOTEBOOK = "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})"
REPLACE_CELLS = """cells => {
  const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
  const old = notebook.cells.length;
  notebook.insertCells(old, cells);
  notebook.deleteCellRange(0, old);
}"""

# Resolves once a key press has led to a new picture, decoded and painted. An explorer's picture is
# a canvas, and that of `interact`, which the benchmark times too, is an image.
PICTURE = ".jupyter-widgets :is(canvas[data-position], img)"
TIME_NEXT_PICTURE = """(cell, selector) => {
  const current = () => cell.querySelector(selector);
  const content = picture => picture.src ?? picture.dataset.position;
  const before = content(current());
  window.nextPicture = new Promise(resolve => {
    document.addEventListener('keydown', () => {
      const start = performance.now();
      const watcher = new MutationObserver(async () => {
        const picture = current();
        if (!picture || content(picture) === before) return;
        watcher.disconnect();
        await picture.decode?.();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
      });
      watcher.observe(cell, {subtree: true, childList: true, attributes: true});
    }, {once: true, capture: true});
    setTimeout(() => resolve(null), 60000);
  });
}"""


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def server(app="jupyterlab", *options):
    """Yields the folder that is served, and the server's address and token."""
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        shutil.copytree(ROOT / "notebooks", home / "notebooks")
        for name, settings in SETTINGS.items():
            path = home / f"settings/@jupyterlab/{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(settings))
        places = {
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        }
        flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--log-level=ERROR"]
        flags += ["--port=0"]  # any free one, since two servers may start together
        process = subprocess.Popen(
            [sys.executable, "-m", app, *flags, "--LabApp.extension_manager=readonly", *options],
            cwd=home / "notebooks",
            env=os.environ | {name: str(home / place) for name, place in places.items()},
        )
        try:
            assert_becomes(lambda: any(home.glob("runtime/jpserver-*-open.html")))
            (path,) = home.glob("runtime/jpserver-*.json")  # which is written first
            info = json.loads(path.read_text())
            assert_becomes(lambda: is_listening(info["port"]))
            yield home / "notebooks", info
        finally:
            process.terminate()
            process.wait(30)


@contextmanager
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


class Tab:
    """A browser tab, with one notebook open at a time."""

    def __init__(self, chromium, served, name, route="lab/tree"):
        folder, info = served
        self.path = folder / name
        self.page = chromium.new_page(viewport=WINDOW)
        self.page.set_default_timeout(1000 * PATIENCE)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(f"{info['url']}{route}/{name}?reset&token={info['token']}")
        self._wait_for_kernel()

    def _wait_for_kernel(self):
        self.page.wait_for_function(IS_READY, arg=self.path.name, polling=50)
        self.ids = [cell.id for cell in read(self.path).cells]

    def open(self, name, window=WINDOW):
        """Drop this notebook and its kernel, and open another. It saves loading JupyterLab again."""
        self.page.evaluate(CLOSE_NOTEBOOK)
        self.page.set_viewport_size(window)
        self.page.evaluate(OPEN_NOTEBOOK, name)
        self.path = self.path.with_name(name)
        self.errors.clear()
        self._wait_for_kernel()

    def write(self, cells):
        """Put these cells in place of the notebook's own. Its kernel stays as it is."""
        self.page.evaluate(REPLACE_CELLS, cells)
        self.ids = [cell.id for cell in cells]

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)

    def run(self, cell_id):
        select = "index => { jupyterapp.shell.currentWidget.content.activeCellIndex = index; }"
        self.page.evaluate(select, self.ids.index(cell_id))
        self.command("notebook:run-cell")

    def cell(self, cell_id):
        return self.page.locator(".jp-Notebook .jp-Cell").nth(self.ids.index(cell_id))

    def press(self, cell_id, key):
        """Press a key on the cell's first slider. Returns milliseconds to the new picture."""
        cell = self.cell(cell_id)
        cell.scroll_into_view_if_needed()
        cell.locator(PICTURE).first.wait_for()
        cell.locator(".noUi-handle").first.focus()
        cell.evaluate(TIME_NEXT_PICTURE, PICTURE)
        self.page.keyboard.press(key)
        return self.page.evaluate("window.nextPicture")

    def drag(self, cell_id, to, seconds):
        """Drag the cell's first slider to a share of its length, at 50 moves a second."""
        track = self.cell(cell_id).locator(".noUi-base").first.bounding_box()
        handle = self.cell(cell_id).locator(".noUi-handle").first.bounding_box()
        start, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
        self.page.mouse.move(start, y)
        self.page.mouse.down()
        began, share = time.monotonic(), 0
        while share < 1:
            time.sleep(0.02)
            share = min(1, (time.monotonic() - began) / seconds)
            self.page.mouse.move(start + share * (track["x"] + to * track["width"] - start), y)
        self.page.mouse.up()

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()
