"""One student on Binder: every lesson in turn, in a browser, with none closed; 1 GB and one core.

Set PUZZLEKIT_BINDER to an environment that was made from binder/, or this one stands in for it.
"""

import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from puzzlekit import tiles
from puzzlekit.limits.memory import family_mb
from tests.browser.lab import READY, Notebook, find_chromium, jupyter
from tests.outside import ROOT

LIMIT_MB = 1000
BOARD = """from puzzlekit import klotski, play
(game := play(klotski.parse("A../...", goal=".../..A")))"""
SESSION = "jupyterapp.shell.currentWidget.sessionContext"


class Limit(threading.Thread):
    """Stands in for a container: the server and its kernels are killed if they pass the limit."""

    def __init__(self, server):
        super().__init__(daemon=True)
        self.server, self.peak, self.done = server, 0, threading.Event()
        self.start()

    def run(self):
        while not self.done.wait(0.05) and self.peak <= LIMIT_MB:
            self.peak = max(self.peak, family_mb(self.server.pid))
        if self.peak > LIMIT_MB:
            print(f"  killed at {self.peak:,.0f} MB", flush=True)
            for process in [*self.server.children(recursive=True), self.server]:
                with suppress(psutil.Error):
                    process.kill()


def command():
    core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    if prefix := os.environ.get("PUZZLEKIT_BINDER"):  # postBuild has put the settings in place
        return [*core, f"{prefix}/bin/python", "-m", "jupyterlab"]
    settings = f"--config={ROOT / 'binder/jupyter_server_config.py'}"
    return [*core, sys.executable, "-m", "jupyterlab", settings]


def run_lesson(book, name):
    """The errors that Run All gives."""
    book.command("docmanager:open", path=f"notebooks/{name}")
    book.page.wait_for_function(f"() => {SESSION}?.name == {name!r}")
    book.page.wait_for_function(READY)
    book.run_all()
    return book.page.evaluate(
        """() => jupyterapp.shell.currentWidget.content.model.toJSON().cells
            .filter(cell => cell.cell_type == 'code')
            .flatMap(cell => cell.execution_count ? cell.outputs : [{ename: 'not run'}])
            .map(output => output.ename).filter(Boolean)"""
    )


def study(lab, limit, names, report):
    page = lab.browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(900_000)
    page.goto(f"{lab.base}/?token={lab.token}")
    page.wait_for_function(READY)
    first = page.evaluate(f"{SESSION}.name")
    report.figure("opens on", first, "notebook 00", first.startswith("00_"))
    report.figure("the server alone", f"{limit.server.memory_info().rss / 1e6:.0f} MB")
    book, failed = Notebook(page), []
    for name in names:
        errors = run_lesson(book, name)
        failed += [name] * bool(errors)
        kernel = psutil.Process(int(book.value("__import__('os').getpid()")))
        size, seconds = family_mb(kernel.pid), sum(kernel.cpu_times()[:2])
        alive = f"{len(limit.server.children())} kernels alive, peak so far {limit.peak:.0f} MB"
        report.figure(name, f"{size:.0f} MB, {seconds:.0f} s of CPU; {alive} {errors or ''}")
    report.figure("lessons that ran", f"{len(names) - len(failed)}", f"{len(names)}", not failed)
    book = lab.open(BOARD)
    board = book.board()
    board.press("Give up")
    book.wait_for("game.state.is_goal()", 300)
    expect(board.error).to_have_text("")
    report.figure("a board after all that", "drawn, and solved by Give up")


def run(report):
    if not (find_chromium() and shutil.which("taskset")):
        pytest.skip("needs Chromium, and Linux's taskset")
    folder = Path(os.environ["PUZZLEKIT_HOME"], "binder")
    shutil.copytree(ROOT / "notebooks", folder / "notebooks")
    names = sorted(path.name for path in folder.glob("notebooks/*.ipynb"))
    tiles.pattern_sum(tiles.solved(4, 4))  # postBuild's tables, in this run's own home
    with jupyter(folder, command=command()) as lab:
        [server] = [p for p in psutil.Process().children() if "jupyterlab" in p.cmdline()]
        limit = Limit(server)
        try:
            study(lab, limit, names[:6] if report.quick else names, report)
        finally:
            limit.done.set()
    peak = f"{limit.peak:.0f} MB"
    report.figure("peak of server and kernels", peak, "1,000 MB", limit.peak <= LIMIT_MB)
