"""One real kernel meets every slip in turn, through every door, and nothing tidies up between."""

import os

import pytest

from puzzlekit.course.tools.kernels import new_kernel

pytestmark = pytest.mark.slow

SETUP = """
import queue, sys, threading, time
import psutil
from puzzlekit import check, othello, search, snake, tiles, watch
from puzzlekit.limits import memory

board, peak = tiles.parse("123/405/786"), 0

def weigh():
    global peak
    while True:
        peak = max(peak, memory.used())
        time.sleep(0.005)

threading.Thread(target=weigh, daemon=True).start()

def player(position):
    slip(None, None, None)

def forgets_seen(*_):
    paths = [[0] * 2000]
    for path in paths:
        paths.append([*path, 1])

def right(start, neighbours, is_goal):
    paths, seen = [[start]], {start}
    for path in paths:
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                paths.append([*path, child])
"""
RIGHT_ANSWERS = """
assert check(right, "bfs").passed
assert watch(right, board).result.outcome == search.run(right, board).outcome == "solved"
assert watch(search.alphabeta, othello.new(4), depth=2).result.outcome == "solved"
assert peak < 1000, peak
"""
SLIPS = {
    "loop": "while True: x = 1",
    "queue": "queue.Queue().get()",
    "sleep": "time.sleep(1000)",
    "recursion": "(lambda f: f(f))(lambda f: f(f))",
    "memory": "kept = [[0] * 10**5 for _ in iter(int, 1)]",
    "printing": "while True: print('out'); print('err', file=sys.stderr); display(1)",
    "exit": "exit()",
}
DOORS = {
    "check": "print(check(slip, 'bfs').message)",
    "watch": "print(watch(slip, board, seconds=1).result.reason)",
    "run": "print(search.run(slip, board, seconds=1).reason)",
    "player": "print(othello.tournament({'a': player, 'b': 'greedy'}, 2, seconds=0.5))",
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a cell, and gives its error's name, if any, and all that it sent to the page."""
    folder = tmp_path_factory.mktemp("kernel")
    with new_kernel(folder, dict(os.environ)) as manager:
        client = manager.client()
        client.start_channels()
        client.wait_for_ready(300)

        def run(code):
            sent = []

            def keep(message):
                if message["msg_type"] in ("stream", "error", "display_data"):
                    sent.append(str(message["content"]))

            reply = client.execute_interactive(code, output_hook=keep, stop_on_error=False)
            return reply["content"].get("ename"), "".join(sent)

        assert run(SETUP) == (None, "")
        yield run
        client.stop_channels()


@pytest.mark.parametrize("slip", SLIPS)
def test_after_a_slip_a_right_answer_passes(run, slip):
    run(f"def slip(start, neighbours, is_goal):\n    {SLIPS[slip]}")
    for door, code in DOORS.items():
        error, sent = run(code)
        assert "line 2" in sent or "RecursionError" in sent, (door, sent[-2000:])
        assert len(sent) < 200_000 or error == "RecursionError", door  # Python's own traceback
    assert run(RIGHT_ANSWERS) == (None, "")


@pytest.mark.parametrize(
    "cell",
    [
        "search.bfs(b'', lambda text: [text + b'a' * 999, text + b'b' * 999], lambda text: 0)",
        "snake.trial(snake.new(30, 30, 1), forgets_seen)",
        "othello.tournament(['greedy', forgets_seen], 2)",
    ],
)
def test_a_search_that_fills_the_memory_gives_it_back_however_often_it_is_run(run, cell):
    for _ in range(3):
        error, sent = run(cell)
        assert error in ("OutOfBudget", "PilotError") and "memory" in sent
    assert run(f"{RIGHT_ANSWERS}\nassert memory.used() < 400, memory.used()") == (None, "")
