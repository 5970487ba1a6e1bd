"""Spider in JupyterLab: mouse, touch and keys, and the record across a reload and a restart."""

import pytest
from playwright.sync_api import expect

from puzzlekit import spider
from puzzlekit.spider import cards, scene
from tests.spider.positions import FINISHING, MIXED, point

STOCK = 40, 380


def cell(game):
    return f"from puzzlekit import play, spider\nboard = play(spider.parse({str(game)!r}))\nboard"


def first_card(number):
    """A blank spot on the face of a card that lies alone in a column."""
    return scene.column_x(number - 1) + 40, scene.TOP + 6


def test_mouse_and_keys(notebook):
    book = notebook(cell(MIXED))
    board = book.board()
    board.wait_for_pixel(*first_card(9), scene.FELT)
    assert board.root.bounding_box()["height"] < 600

    board.drag(point(MIXED, 1, 2), point(MIXED, 9))
    board.wait_for_pixel(*first_card(9), cards.FACE)
    board.press("Undo")
    board.wait_for_pixel(*first_card(9), scene.FELT)

    board.click(*point(MIXED, 1))
    board.click(*point(MIXED, 2))
    expect(board.message).to_contain_text("2 cards from the 6 of spades down")
    board.keys("z", "1", "0", "d")
    expect(board.message).to_contain_text("The stock is empty")
    board.wait_for_pixel(*first_card(10), cards.FACE)
    assert book.value("board.state") == str(MIXED.after("1 10 3"))

    board.press("Give up")
    expect(board.message).to_contain_text("All eight runs are home")
    assert not book.errors and not board.error.inner_text().strip()


def test_touch_wins_a_game(notebook):
    book = notebook(cell(FINISHING), has_touch=True)
    board, next_up = book.board(), FINISHING.after("2 1 1")
    board.touch(point(FINISHING, 2), (200, 100), point(FINISHING, 1))
    expect(board.message).to_contain_text("A run of spades leaves")
    for number in (1, 3, 2, 3):
        board.touch(point(next_up, number))
    expect(board.message).to_contain_text("You won!")
    board.wait_for_pixel(*first_card(3), scene.FELT)
    assert book.value("board.state.is_goal()") == "True" and not book.errors


@pytest.fixture
def recorded(tmp_path):
    return (
        f"import os\nos.environ['PUZZLEKIT_HOME'] = {str(tmp_path)!r}\n"
        "from puzzlekit import play, spider\n"
        "board = play(spider.deal(suits=2, seed=5), record=True)\nboard"
    )


def test_the_recorded_game_survives_a_reload_and_a_restart(notebook, recorded, tmp_path):
    book = notebook(recorded)
    board, dealt = book.board(), spider.deal(2, 5).after("deal")
    new_card = scene.column_x(9) + 4, scene.heights(dealt.columns[9])[-1] + 85
    assert board.pixel(*new_card) == scene.FELT and not list(tmp_path.iterdir())
    board.click(*STOCK)
    board.wait_for_pixel(*new_card, cards.FACE)

    book.reload()
    book.board().wait_for_pixel(*new_card, cards.FACE)

    book.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    book.run_all()
    expect(book.page.locator(".pk-message")).to_contain_text("as you left it")
    board = book.board()
    board.wait_for_pixel(*new_card, cards.FACE)

    board.root.get_by_role("textbox").fill("４２")
    board.press("Play this deal")
    expect(board.message).to_contain_text("count as a loss")
    board.press("Yes")
    expect(board.status).to_contain_text("Deal 42")
    assert (tmp_path / "spider.json").read_text().count('"lost"') == 1


def test_a_double_click_deals_once(notebook):
    book = notebook("from puzzlekit import play, spider\ngame = play(spider.deal(4, 1))\ngame")
    board = book.board()
    book.page.mouse.dblclick(*board.on_page(40, 380))
    expect(board.message).to_contain_text("Dealt a row")
    assert book.value("len(game.history)") == "2"


def test_a_board_in_a_second_kernel_cannot_spoil_the_game(notebook, tmp_path):
    source = f"""import os
os.environ["PUZZLEKIT_HOME"] = {str(tmp_path)!r}
from puzzlekit import play, spider
game = play(spider.deal(4, 1), record=True)
game"""
    ahead = notebook(source)
    ahead.board().keys("d")
    ahead.wait_for("len(game.history) == 2")
    behind = notebook(source)
    ahead.board().keys("d")
    ahead.wait_for("len(game.history) == 3")
    stale = behind.board()
    stale.keys("z")
    expect(stale.error).to_contain_text("another window")
    stale.press("New game")
    expect(stale.message).to_have_text("Start a new game in 4 suits?")
    stale.press("Yes")
    behind.wait_for("len(game.history) == 1")
    ahead.board().keys("d")
    ahead.wait_for("len(game.history) == 4")
    behind.run_all()
    assert behind.value("len(game.history)") == "4"
    assert behind.value("spider.record.Record().tally(4)") == "(0, 0)"
