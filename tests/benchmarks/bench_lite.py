"""The JupyterLite site in Chromium: the download, the first board, and Run All on each lesson.

Each lesson is timed by the clock, from its first cell to its last, there and in a native kernel.
"""

import gzip
import os
import time
from pathlib import Path

import pytest
from nbclient import NotebookClient

from tests.browser.lab import _browser, find_chromium
from tests.browser.lite import Visitor, build, static_host
from tests.lessons import PATHS, read


def native_seconds(path, folder):
    began = []
    note = lambda **_: began.append(time.monotonic())  # noqa: E731
    options = {"on_notebook_start": note, "on_notebook_complete": note}
    NotebookClient(read(path), resources={"metadata": {"path": folder}}, **options).execute()
    return began[1] - began[0]


def downloaded_megabytes(host, folder):
    """As a host that compresses would send them."""
    files = {folder / path.lstrip("/") for code, path in host.asked if code == 200}
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file()) / 1e6


def run(report):
    if not find_chromium():
        pytest.skip("needs Chromium")
    os.environ.pop("MPLBACKEND", None)
    home = Path(os.environ["PUZZLEKIT_HOME"])
    build(home / "site")
    with static_host(home / "site") as host, _browser() as browser:
        began = time.monotonic()
        book = Visitor(browser, f"{host.base}/")
        book.command("notebook:move-cursor-down")
        book.command("notebook:run-cell")
        book.board()
        seconds, size = time.monotonic() - began, downloaded_megabytes(host, home / "site")
        report.figure("a first visit downloads", f"{size:.1f} MB", "30 MB", size <= 30)
        report.figure("the first board, on loopback", f"{seconds:.0f} s", "20 s", seconds <= 20)
        times = []
        for path in PATHS[1:3] if report.quick else PATHS[1:] + PATHS[:1]:
            book.open(path.name)
            began = time.monotonic()
            book.run_all()
            here, faults = time.monotonic() - began, book.faults()
            times.append((here, native := native_seconds(path, home)))
            words = f"{here:.1f} s against {native:.1f} s, {here / native:.1f} times {faults or ''}"
            report.figure(path.stem, words, "no fault", not faults)
        here, native = map(sum, zip(*times))
        words = f"{here:.0f} s against {native:.0f} s, {here / native:.1f} times"
        report.figure("all lessons", words, "2.5 times", here <= 2.5 * native)
        report.figure("requests to elsewhere", len(book.outside), "0", not book.outside)
