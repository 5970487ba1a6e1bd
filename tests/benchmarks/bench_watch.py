"""`watch`: recording a whole 8-puzzle, showing its steps, and growth at ten times the steps."""

import random
import sys
import time

import psutil

from puzzlekit import othello, search, tiles, watch
from tests.benchmarks.harness import apart, cpu_seconds, peak_megabytes

WHOLE = 181_440


def hopeless():
    """Two tiles swapped, so that the search must expand every state that it can reach."""
    return tiles.parse("2 1 3/4 5 6/7 8 0")


def step_times(watcher, last):
    """CPU seconds to build a step's scene and its message to the browser, slowest last."""
    steps = [0, 7, 39, 40, last - 1, last, *random.Random(0).choices(range(last), k=40)]
    return sorted(cpu_seconds(lambda s=s: setattr(watcher, "step", s))[0] for s in steps)


def recorded(steps):
    """Seconds, megabytes added, megabytes in all, and step times. Needs a process to itself."""
    watch(search.bfs, hopeless(), max_states=50)
    before, began = psutil.Process().memory_info().rss / 1e6, time.process_time()
    watcher = watch(search.bfs, hopeless(), max_states=steps, seconds=600)
    seconds = time.process_time() - began
    assert watcher.result.expanded == steps
    times = step_times(watcher, steps)
    return seconds, peak_megabytes() - before, peak_megabytes(), times


def under_run(steps):
    def goal(board):  # a test of its own, or `run` would prove the board hopeless without a search
        return board.is_goal()

    options = {"is_goal": goal, "max_states": steps, "seconds": 600}
    return cpu_seconds(lambda: search.run(search.bfs, hopeless(), **options))[0]


def bare():
    return cpu_seconds(lambda: search.bfs(hopeless()))[0]


def show_times(report, name, times):
    measured = f"median {times[len(times) // 2] * 1000:.0f} ms, worst {times[-1] * 1000:.0f} ms"
    report.figure(f"showing a step, {name}", measured, "50 ms", times[-1] < 0.05)


def run(report):
    steps = WHOLE // 5 if report.quick else WHOLE
    # The quickest of five, taken by turns, because a machine's speed drifts.
    rounds = [(apart(recorded, steps), apart(under_run, steps), apart(bare)) for _ in range(5)]
    (seconds, added, peak, times), run_seconds, bare_seconds = map(min, zip(*rounds))
    tenth_seconds, tenth_added, _, _ = apart(recorded, steps // 10)
    measured = (
        f"{seconds:.1f} s, {seconds / run_seconds:.1f} times search.run's {run_seconds:.1f} s"
    )
    report.figure(f"recording {steps:,} steps", measured, "2 times", seconds <= 2 * run_seconds)
    if steps == WHOLE:
        measured = f"{seconds / bare_seconds:.1f} times its {bare_seconds:.1f} s"
        report.figure("the same, against a search.bfs that counts nothing", measured)
    report.figure("peak memory", f"{peak:.0f} MB, {added:.0f} of them added", "250 MB", peak < 250)
    show_times(report, "8-puzzle", times)

    for name, less, more in (("seconds", tenth_seconds, seconds), ("MB", tenth_added, added)):
        measured = f"{less:.1f} to {more:.1f}, {more / less:.1f} times"
        report.figure(f"{name} at ten times the steps", measured, "15 times", more < 15 * less)

    grid = [[0] * 64 for _ in range(64)]
    board = tiles.shuffled(3, 3, seed=1)
    three = [search.bfs, search.dfs, search.uniform_cost]
    others = {
        "three 8-puzzle searches": lambda: watch(three, board, max_states=steps // 10),
        "three searches of a 64x64 grid": lambda: watch(three, (0, 0), grid=grid),
        "minimax and alpha-beta": lambda: watch(
            [search.minimax, search.alphabeta], othello.new(), depth=4
        ),
    }
    for name, make in others.items():
        watcher = make()
        watcher.step = sys.maxsize
        show_times(report, name, step_times(watcher, watcher.step))
