"""The Othello board in real JupyterLab."""

from playwright.sync_api import expect

from puzzlekit.draw.palette import INK, RED, WHITE, YELLOW
from puzzlekit.othello.bits import SQUARES
from puzzlekit.othello.scene import FELT, SIDE, centre

IMPORTS = "from puzzlekit import othello, play\n"


def middle(name, size=8):
    return centre(SQUARES[name], size)


def rim(name, size=8):
    """A point of a disc that neither the last move's mark nor a legal move's dot covers."""
    x, y = middle(name, size)
    return x, y + 0.22 * SIDE / size


def test_a_move_a_reply_undo_and_a_hint(notebook):
    book = notebook(IMPORTS + "game = play(othello.new(), white='greedy')\ngame")
    board = book.board()
    assert board.root.bounding_box()["height"] < 450
    assert board.pixel(*middle("f5")) != FELT == board.pixel(*middle("a1"))
    board.click(*middle("a1"))
    expect(board.message).to_contain_text("Black would flip nothing at a1")

    board.click(*middle("f5"))  # every reply flips one disc, so greedy takes the first: f4
    board.wait_for_pixel(*middle("f4"), RED)
    board.wait_for_pixel(*rim("e4"), WHITE)
    assert board.pixel(*rim("e5")) == INK
    expect(board.status).to_contain_text("Black 3, White 3")
    assert book.value("game.state == othello.parse('f5 f4')") == "True"

    book.reload()
    board = book.board()
    board.wait_for_pixel(*rim("f5"), INK)
    board.press("Undo")
    board.wait_for_pixel(*rim("f5"), FELT)
    assert book.value("game.state == othello.new()") == "True"
    board.press("Hint")
    expect(board.message).to_contain_text("Not exact")
    board.wait_for_pixel(*rim("f5"), YELLOW)
    assert not book.errors


def test_touch_keys_rays_and_a_pass(notebook):
    start = "othello.parse('d3 c3 b3 b2 f5 a3 a1')"  # after White's c1, Black has no move
    book = notebook(IMPORTS + f"game = play({start}, black='person')\ngame", has_touch=True)
    board = book.board()
    board.root.get_by_text("Rays", exact=True).click()
    expect(board.message).to_contain_text("eight rays")
    board.touch(middle("c1"))
    expect(board.message).to_contain_text("c1 would flip 1 disc")
    board.wait_for_pixel(*middle("b2"), YELLOW)  # the ray that flips runs over it
    board.keys("Space")
    expect(board.message).to_contain_text("Black has no move and passes")
    assert book.value("(game.state.turn, len(game.history))") == "('O', 3)"


def test_the_board_answers_while_a_learners_player_thinks(notebook):
    slow = (
        "import threading\nready = threading.Event()\n"
        "def slow(position):\n    ready.wait(9)\n    return position.moves()[0]\n"
    )
    book = notebook(IMPORTS + slow + "game = play(othello.new(4), white=slow)\ngame")
    board = book.board()
    board.click(*middle("b1", 4))
    board.wait_for_pixel(*rim("b2", 4), INK)
    assert book.value("(len(game.history), ready.set())") == "(2, None)"
    board.wait_for_pixel(*rim("a1", 4), WHITE)
    board.choose("Black", "greedy")
    expect(board.message).to_contain_text("Neither side can move")
    assert book.value("game.state.is_over()") == "True"


def test_a_pasted_game_is_scrubbed_through(notebook):
    book = notebook(IMPORTS + "game = play(othello.new())\ngame")
    board = book.board()
    box = board.root.get_by_placeholder("paste moves")
    box.fill("F5 D6 A1")
    board.press("Review")
    expect(board.message).to_contain_text("Move 3 (a1) is illegal")
    box.fill("E6-F4-E3-F6-G5-D6-E7-F5-C5")
    board.press("Review")
    expect(board.message).to_contain_text("Drag the slider")
    assert board.root.bounding_box()["height"] < 450
    track = board.root.locator(".noUi-base").bounding_box()
    board.root.locator(".noUi-handle").hover()
    book.page.mouse.down()
    book.page.mouse.move(track["x"] + track["width"] + 5, track["y"], steps=4)
    book.page.mouse.up()
    expect(board.status).to_contain_text("Black 64, White 0")
    board.wait_for_pixel(*rim("d4"), INK)
    assert not book.errors
