import os

import pytest

from tests.browser.lab import find_chromium, jupyter


@pytest.fixture(scope="session")
def chromium():
    if not find_chromium():
        reason = "no Chromium on PATH: install it, or set PUZZLEKIT_CHROMIUM to a Chrome binary"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="package")
def lab(chromium, private_home, tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def notebook(lab):
    """`notebook(*cells)` opens them in JupyterLab and runs them all."""
    opened = []

    def open_notebook(*cells, **options):
        opened.append(lab.open(*cells, **options))
        return opened[-1]

    yield open_notebook
    for book in opened:
        book.close()
