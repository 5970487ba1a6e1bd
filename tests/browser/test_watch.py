from playwright.sync_api import expect

from puzzlekit.draw.palette import ORANGE, PAPER, WHITE
from puzzlekit.watching.on_grids import SHADES

SETUP = """from collections import deque
from puzzlekit import klotski, othello, search, watch

def mine(start, neighbours, is_goal):
    todo, seen = deque([[start]]), {start}
    while todo:
        path = todo.popleft()
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                todo.append(path + [child])

small = klotski.parse("AABC/AAB./D.E.")"""
PICTURE = "c => c.toDataURL()"


def test_a_learners_search_by_buttons_keys_and_slider(notebook):
    book = notebook(SETUP, "w = watch(mine, small); w")
    board, last = book.board(), int(book.value("search.run(mine, small).expanded"))
    expect(board.status).to_have_text(f"Step 0 of {last}")
    board.wait_for_pixel(2, 2, PAPER)
    first = board.canvas.evaluate(PICTURE)
    board.press("Next")
    expect(board.message).to_contain_text("depth 1")
    board.wait_until(lambda: board.canvas.evaluate(PICTURE) != first)
    board.press("Next depth")
    expect(board.message).to_contain_text("depth 2")
    board.keys("End")
    expect(board.message).to_contain_text("Solved in")
    board.root.locator(".noUi-base").click()
    book.wait_for(f"0 < w.step < {last}")
    board.keys("Home")
    board.wait_until(lambda: board.canvas.evaluate(PICTURE) == first)
    board.choose("Speed", "fastest")
    board.press("Play")
    expect(board.status).to_have_text(f"Step {last} of {last}")
    assert not book.errors


def test_grids_and_trees_are_painted_and_everything_fits_a_laptop(notebook):
    book = notebook(
        SETUP,
        "g = watch(mine, (0, 0), grid=[[0, 0, 0], [0, 1, 0], [0, 0, -1]]); g",
        "t = watch(search.alphabeta, othello.new(), depth=2); t",
        "watch([mine, search.dfs, search.uniform_cost], small)",
    )
    grid = book.board(0)
    below_start = 178, 190  # near a corner of the cell (1, 0)
    grid.wait_for_pixel(*below_start, WHITE)
    grid.keys("ArrowRight", "ArrowRight")
    grid.wait_until(lambda: grid.pixel(*below_start) in SHADES)
    tree = book.board(1)
    root = 563, 48
    tree.wait_for_pixel(*root, ORANGE)
    tree.press("Next branch")
    expect(tree.message).to_contain_text("The position after d3 scores")
    tree.wait_until(lambda: tree.pixel(*root) != ORANGE)
    for index in range(3):
        board = book.board(index)
        assert board.root.bounding_box()["height"] < 600
        assert board.canvas.bounding_box()["width"] > 880
        expect(board.error).to_have_text("")
    assert not book.errors


def test_an_error_and_an_interrupt_leave_a_run_to_look_at(notebook):
    book = notebook(
        SETUP,
        "def broken(start, neighbours, is_goal):\n    return neighbours(start)['<i>']\n\n"
        "watch({'<b>mine</b>': broken}, small)",
    )
    expect(book.board().error).to_contain_text("<b>mine</b> stopped with an error")
    expect(book.board().error).to_contain_text("line 2: return neighbours(start)['<i>']")
    endless = (
        "def endless(start, neighbours, is_goal):\n    neighbours(start)\n"
        "    print('spin' + 'ning')\n    while True:\n        pass\n\n"
        "w = watch(endless, small, seconds=300); w"
    )
    book.page.evaluate(
        """code => { const book = jupyterapp.shell.currentWidget.content;
            book.model.sharedModel.insertCell(2, {cell_type: 'code', source: code});
            book.activeCellIndex = 2; jupyterapp.commands.execute('notebook:run-cell') }""",
        endless,
    )
    expect(book.page.locator(".jp-OutputArea-output", has_text="spinning")).to_be_visible()
    book.command("notebook:interrupt-kernel")
    expect(book.board(1).error).to_have_text("endless was interrupted.")
    assert book.value("w.result.expanded") == "1"


def test_a_graph_is_walked_watched_and_traced(notebook):
    book = notebook(
        "from puzzlekit import graphs, play, search, watch",
        'play(graphs.parse("東京 横浜 1; 横浜 大阪 2; 東京 大阪 9", "東京", "大阪"))',
        "w = watch(search.astar, graphs.romania(), heuristic=graphs.h); w",
        "w.trace",
    )
    walk, run = book.board(0), book.board(1)
    walk.press("横浜")
    expect(walk.status).to_contain_text("cost so far 1")
    for _ in range(4):
        run.press("Next")
    expect(run.message).to_contain_text("A cheaper way to Bucharest: 418, not 450.")
    expect(book.page.locator(".jp-OutputArea table tbody tr")).to_have_count(5)
    assert not book.errors
