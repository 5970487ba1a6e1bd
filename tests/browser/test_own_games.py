"""Games that a learner writes, with no view of their own, and the cell that holds a board."""

from pathlib import Path

from playwright.sync_api import expect

from puzzlekit.table.grid import MARGIN

RULES = (Path(__file__).parents[1] / "table" / "games.py").read_text(encoding="utf-8")
SETUP = f"{RULES}\nfrom puzzlekit import klotski, play"


def middle(row, col, side=64):
    return MARGIN + (col + 0.5) * side, MARGIN + (row + 0.5) * side


def test_three_grids_by_mouse_and_keyboard(notebook):
    book = notebook(
        SETUP,
        "def lowest(position): return position.moves()[0]",
        "play(TicTacToe(), second=lowest)",
        "four = play(ConnectFour())\nfour",
        "play((tuple('OO.'), tuple('O..'), tuple('...')), presses, lambda v: 'O' not in str(v))",
    )
    board = book.board(0)
    board.click(*middle(1, 1))
    expect(board.message).to_have_text("O played 0.")
    board.keys(" ", "ArrowRight", "ArrowRight", " ")
    expect(board.message).to_have_text("O played 1.")
    expect(board.status).to_contain_text("X (you) to move")
    board.click(*middle(2, 0))
    expect(board.message).to_have_text("You win!")

    book.board(1).click(*middle(0, 3, 63))
    book.wait_for("len(four.history) == 3 and four.state.columns[3][0] == 'X'")
    book.board(2).click(*middle(0, 0))
    expect(book.board(2).message).to_contain_text("Solved! You made 1 move")
    assert not book.errors


def test_shift_enter_after_playing_keeps_the_game(notebook):
    book = notebook(SETUP, "game = play(klotski.classic())\ngame", "seen = len(game.history)", "0")
    page = book.page
    page.locator(".jp-Cell .cm-content").nth(1).click()
    page.keyboard.press("Shift+Enter")
    expect(page.locator(".jp-Cell").nth(2)).to_contain_class("jp-mod-active")
    book.wait_for("True")
    board = book.board()
    board.drag((36, 322), (108, 322))
    board.press("Hint")
    expect(board.message).to_contain_text("the goal is")
    page.keyboard.press("Shift+Enter")
    book.wait_for("seen == 2")

    # From the board's own cell, it only moves on.
    page.locator(".jp-Cell .cm-content").nth(1).click()
    board.drag((108, 322), (36, 322))
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Shift+Enter")
    book.wait_for("seen == 3")


def test_a_menus_question_is_answered_by_key(notebook):
    book = notebook(SETUP, "game = play(klotski.classic())\ngame")
    board = book.board()
    board.drag((36, 322), (108, 322))
    for key, moves in (("n", "1 move"), ("y", "0 moves")):
        board.root.locator("select").first.focus()
        book.page.keyboard.press("ArrowDown")
        expect(board.button("Yes")).to_be_visible()
        book.page.wait_for_timeout(500)  # the picture, which knows of the question, comes last
        book.page.keyboard.press(key)
        expect(board.button("Yes")).to_have_count(0)
        expect(board.status).to_contain_text(moves)
