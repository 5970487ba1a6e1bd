"""Boards in Notebook 7, whose shortcuts take keys that JupyterLab's leave alone."""

import pytest
from playwright.sync_api import expect

from puzzlekit.draw.palette import ORANGE
from puzzlekit.klotski.scene import FLOOR
from tests.browser.lab import jupyter
from tests.browser.test_klotski import spot

# Notebook 7.7 raises this as it opens any notebook, even one that holds only `1 + 1`.
NOT_OURS = {"Cannot read properties of undefined (reading 'schema')"}


@pytest.fixture(scope="module")
def notebook7(chromium, tmp_path_factory):
    with jupyter(tmp_path_factory.mktemp("notebook7"), app="notebook") as server:
        yield server


def test_mouse_keys_and_a_reload(notebook7):
    book = notebook7.open("from puzzlekit import *\n(game := play(klotski.classic()))", "'below'")
    board = book.board()
    expect(book.page.locator(".pk-poster")).to_be_hidden()
    board.keys("ArrowDown", "ArrowDown", "ArrowDown", "Space", "ArrowRight", "ArrowRight", "Space")
    board.wait_for_pixel(*spot(4, 2), ORANGE)

    book.reload()
    board = book.board()
    board.wait_for_pixel(*spot(4, 2), ORANGE)
    board.drag(spot(3, 1), spot(4, 1))
    board.wait_for_pixel(*spot(3, 1), FLOOR)
    board.keys("b", "a")  # in a notebook, each adds a cell
    assert book.value("game.state").endswith(".NPQ")
    expect(book.page.locator(".jp-CodeCell")).to_have_count(2)
    assert set(book.errors) <= NOT_OURS
    book.close()


def test_every_game_and_a_watched_search_are_drawn(notebook7):
    games = [
        "tiles.solved(3, 3)",
        "snake.new(6, 6, seed=1)",
        "othello.new()",
        "spider.deal(seed=1)",
    ]
    cells = ["watch(search.bfs, tiles.shuffled(2, 2, seed=1))", *(f"play({g})" for g in games)]
    book = notebook7.open("from puzzlekit import *", *cells, height=3000)
    for board in map(book.board, range(len(cells))):
        board.wait_until(lambda board=board: board.pixel(100, 100))
        expect(board.error).to_have_text("")
    watcher = book.board()
    watcher.press("Next")
    expect(watcher.status).to_contain_text("Step 1 of")
    assert set(book.errors) <= NOT_OURS
    book.close()
