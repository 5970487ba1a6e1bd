"""The `puzzlekit` command, from the address that it prints to a board that takes a move."""

import os
import re
import shlex
import sys

import pytest
from playwright.sync_api import expect

from puzzlekit.course.tools.copying import lessons
from tests.browser.lab import jupyter

# .ci/wheel sets this to the command of a new installation.
COMMAND = shlex.split(os.environ.get("PUZZLEKIT_COMMAND", "")) or [
    sys.executable,
    "-m",
    "puzzlekit",
]


@pytest.fixture(scope="module")
def launched(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("授業 1")
    with jupyter(folder, command=[*COMMAND, "open", str(folder)]) as server:
        yield server


def test_the_printed_address_shows_the_first_lesson(launched):
    log = (launched.folder / ".server.log").read_text(encoding="utf-8", errors="replace")
    address = re.search(rf"{launched.base}/lab\S*", log)[0].replace("...", launched.token)
    page = launched.browser.new_page()
    page.goto(address)
    expect(page.locator(".jp-Notebook h1")).to_contain_text(lessons()[0].name[:2])
    expect(page.locator(".jp-DirListing-item")).to_have_count(len(lessons()))
    page.close()


def test_a_board_is_live_and_no_news_can_cover_it(launched):
    book = launched.open(
        "from puzzlekit import klotski, replay\nreplay(klotski.solve(klotski.classic()))"
    )
    board = book.board()
    board.press("Next")
    expect(board.status).to_have_text("Move 1 of 90")
    is_active = "name => jupyterapp.isPluginActivated(`@jupyterlab/apputils-extension:${name}`)"
    assert book.page.evaluate(is_active, "themes")
    assert not book.page.evaluate(is_active, "announcements")
    book.close()


def test_installing_the_course_switches_no_extension_on(launched):
    log = (launched.folder / ".server.log").read_text(encoding="utf-8", errors="replace")
    loaded = re.findall(r"(\S+) \| extension was successfully loaded", log)
    assert "jupyterlab" in loaded and not [name for name in loaded if "puzzlekit" in name]
