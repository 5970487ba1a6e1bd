"""What a class does to boards: no blank board, lost move, leaked task or growing memory."""

import ast
import random

from playwright.sync_api import expect

from puzzlekit import klotski
from puzzlekit.draw.palette import ORANGE
from puzzlekit.klotski.scene import FLOOR
from tests.browser.test_klotski import CLASSIC, spot

LEGAL = (
    "all(child in [state.after(move) for move in state.moves()]"
    " for state, child in zip(game.history, game.history[1:]))"
)
# So roomy that the search goes on until it is cancelled: Z can never pass the bar.
ENDLESS = """from puzzlekit import klotski, play
board = "ABCD....../EFGH....../" + "........../" * 6 + "XXXXXXXXXX/ZZ........"
game = play(klotski.parse(board, goal="ZZ......../" + "........../" * 9))
game"""
FIVE_GAMES = [
    "import asyncio, gc, threading, ipywidgets, psutil\n"
    "from puzzlekit import klotski, othello, play, snake, spider, tiles",
    "game = play(klotski.classic())\ngame._table.give_up()\ngame",
    "play(tiles.shuffled(3, 3, seed=1))",
    "flight = play(snake.new(20, 20, seed=1), pilot='cycle')\nflight._table.resume()\nflight",
    "play(othello.new())",
    "play(spider.deal(1, seed=1))",
]
CENSUS = """(gc.collect() and None, len(ipywidgets.widgets.widget._instances),
    sum(type(thing).__name__ == 'Playthrough' for thing in gc.get_objects()),
    sum('Activity' in str(task.get_coro()) for task in asyncio.all_tasks()),
    psutil.Process().memory_info().rss // 10**6)[1:]"""


def empty_cells_show(book, board):
    rows = book.value("game.state").split()
    cells = [(row, col) for row in range(5) for col in range(4)]
    return all((board.pixel(*spot(r, c)) == FLOOR) == (rows[r][c] == ".") for r, c in cells)


def click_if_there(board, label):
    """From inside the page, so that nothing waits for a button to settle or to be enabled."""
    board.button(label).evaluate_all("buttons => buttons.forEach(button => button.click())")


def test_mashing_buttons_in_mid_animation(notebook):
    book = notebook(CLASSIC)
    board = book.board()
    labels = ["Undo", "Redo", "Hint", "Give up", "Give up", "Pause", "Resume", "Step", "Cancel"]
    chance = random.Random(1)
    for label in chance.choices(labels, k=80):
        click_if_there(board, label)
        book.page.wait_for_timeout(chance.choice([0, 0, 50, 300]))
    while (
        book.value("not hasattr(game._table.mode, 'to_come') and game._table.activity.idle")
        != "True"
    ):
        click_if_there(board, "Leave")
    assert book.value(LEGAL) == "True"
    board.wait_until(lambda: empty_cells_show(book, board))
    expect(board.error).to_have_text("")
    assert not book.errors


def test_quick_moves_are_all_kept(notebook):
    book = notebook(CLASSIC)
    board = book.board()
    there_and_back = ["Space", "ArrowRight", "Space", "Space", "ArrowLeft", "Space"]
    board.keys("ArrowDown", "ArrowDown", "ArrowDown", *there_and_back * 10, *there_and_back[:3])
    book.wait_for("len(game.history) == 22")
    board.wait_for_pixel(*spot(4, 1), ORANGE)


def test_giving_up_twice_and_undoing_in_mid_solution(notebook):
    book = notebook(CLASSIC)
    board = book.board()
    board.button("Give up").evaluate("button => { button.click(); button.click() }")
    book.wait_for("len(game.history) > 3")
    board.press("Undo")
    expect(board.message).to_have_text("Taken back.")
    book.wait_for("game._table.activity.idle")
    made = int(book.value("len(game.history) - 1"))
    assert made + len(klotski.solve(klotski.parse(book.value("game.state"))).moves) == 90
    board.wait_until(lambda: empty_cells_show(book, board))


def test_undoing_while_the_solver_thinks(notebook):
    book = notebook("import threading", ENDLESS)
    board = book.board()
    book.value("game._table.move(game.state.moves()[0])")
    threads = book.value("threading.active_count()")
    board.press("Give up")
    expect(board.message).to_contain_text("Solving")
    board.press("Undo")
    book.wait_for(f"len(game.history) == 1 and threading.active_count() <= {threads}")
    expect(board.button("Cancel")).to_have_count(0)


def test_interrupting_the_kernel(notebook):
    book = notebook(CLASSIC, ENDLESS.replace("game = play", "stuck = ").replace("\ngame", ""))
    board = book.board()
    board.press("Give up")
    book.wait_for("len(game.history) > 1")
    book.command("kernelmenu:interrupt")  # with no cell running
    book.page.evaluate(
        """() => { jupyterapp.shell.currentWidget.sessionContext.session.kernel
            .requestExecute({code: 'started = 1; klotski.solve(stuck); started = 2'}) }"""
    )
    book.page.wait_for_timeout(3000)
    book.command("kernelmenu:interrupt")
    assert book.value("started") == "1"
    book.wait_for(f"len(game.history) > {book.value('len(game.history)')}")  # it plays on
    board.press("Restart")
    board.press("Yes")
    board.drag(spot(4, 0), spot(4, 1))
    book.wait_for("str(game.state).endswith('.P.Q')")
    board.wait_for_pixel(*spot(4, 1), ORANGE)


def test_five_games_run_again_and_again(notebook):
    book = notebook(*FIVE_GAMES)
    counts = []
    for _ in range(8):
        book.run_all()
        counts.append(ast.literal_eval(book.value(CENSUS)))
    widgets, players, tasks, megabytes = zip(*counts)
    assert max(widgets) < min(widgets) + 20  # a few buttons come and go
    assert max(tasks) <= 2 and players[-1] <= 10
    assert megabytes[-1] < megabytes[2] + 8, megabytes
    expect(book.page.locator(".pk-live")).to_have_count(5)
    for index in range(5):
        board = book.board(index)  # which waits until it is painted
        assert board.root.bounding_box()["height"] < 620
        expect(board.error).to_have_text("")
