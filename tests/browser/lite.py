"""Build the JupyterLite site from local copies, serve it under a path, and drive it."""

import contextlib
import json
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.browser.lab import READY, Notebook
from tests.outside import ROOT

COPIES = ROOT / ".ci" / "tools" / "lite"  # .ci/lite puts them there
PYODIDE, WHEELS = COPIES / "node_modules" / "pyodide", COPIES / "wheels"
ADD_CELLS = """cells => jupyterapp.shell.currentWidget.content.model.sharedModel
    .insertCells(0, cells.map(source => ({cell_type: 'code', source})))"""
# This kernel ignores `user_expressions`, so a value is printed.
PRINTED = """async code => {
    const future = jupyterapp.shell.currentWidget.sessionContext.session.kernel
        .requestExecute({code, store_history: false});
    let text = '';
    future.onIOPub = ({content}) => { text += content.text ?? content.evalue ?? '' };
    await future.done;
    return text.trim() }"""
OUTPUTS = """() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
    .filter(cell => cell.cell_type == 'code' && cell.source.length)
    .flatMap(cell => cell.execution_count ? cell.outputs : [{ename: 'not run', evalue: ''}])"""


def lite(folder, *options):
    command = [sys.executable, "-m", "puzzlekit", "lite", folder, *options]
    return subprocess.run(command, capture_output=True, text=True)


def build(folder, *options):
    if not (PYODIDE.is_dir() and WHEELS.is_dir()):
        pytest.skip("needs Pyodide and wheels built for it, which .ci/lite gathers where it can")
    done = lite(folder, "--pyodide", PYODIDE, "--wheels", WHEELS, *options)
    assert done.returncode == 0, done.stderr
    settings = json.loads((folder / "jupyter-lite.json").read_bytes())
    settings["jupyter-config-data"]["exposeAppInBrowser"] = True
    (folder / "jupyter-lite.json").write_text(json.dumps(settings), encoding="utf-8")


class _Handler(SimpleHTTPRequestHandler):
    def log_request(self, code="-", size="-"):
        self.server.asked.append((int(code), self.path.partition("?")[0]))

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def static_host(folder):
    """Has `base`, its address, and `asked`, the status and path of each request."""
    handler = partial(_Handler, directory=os.fspath(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.base, server.asked = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visitor(Notebook):
    """A page on the site. Its requests to any other place are refused, and noted in `outside`."""

    def __init__(self, browser, address):
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        self.outside = []
        context.route(lambda url: not url.startswith(address), self._refuse)
        super().__init__(context.new_page())
        self.page.set_default_timeout(400_000)
        self.page.goto(address)
        self.wait_for_kernel()

    def _refuse(self, route):
        # A browser may ask the root of any host for an icon, by itself.
        if urlsplit(route.request.url)[1:3] != (urlsplit(self.page.url).netloc, "/favicon.ico"):
            self.outside.append(route.request.url)
        route.abort()

    def wait_for_kernel(self):
        self.page.wait_for_function(READY)
        self.value("1")

    def value(self, expression):
        return self.page.evaluate(PRINTED, f"print({expression})")

    def name(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.context.path")

    def open(self, name):
        """Another of the site's notebooks, in place of this one."""
        self.command("docmanager:save")
        self.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.command("application:close-all")
        self.command("docmanager:open", path=name)
        self.wait_for_kernel()

    def run(self, *cells):
        """Make these the notebook's only cells, and run them."""
        self.command("notebook:select-all")
        self.command("notebook:delete-cell")
        self.page.evaluate(ADD_CELLS, list(cells))
        self.run_all()

    def outputs(self):
        return self.page.evaluate(OUTPUTS)

    def faults(self):
        """The errors of the cells, and whatever they wrote in red."""
        return [
            out.get("text") or f"{out['ename']}: {out['evalue']}"
            for out in self.outputs()
            if "ename" in out or out.get("name") == "stderr"
        ]

    def close(self):
        self.page.context.close()
