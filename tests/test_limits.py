"""After any slip the next job runs as in a fresh kernel. Nothing is tidied up between them."""

import asyncio
import logging
import os
import queue
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from puzzlekit import klotski, othello, search, spider, tiles
from puzzlekit.limits import (
    Budget,
    Cause,
    OutOfBudget,
    memory,
    supervise,
    supervise_async,
    supervisor,
)
from puzzlekit.limits.clock import OwnClock


def short():
    return Budget(seconds=1, step_seconds=0.1, blocked_seconds=0.2)


def spin():
    while True:
        sum(range(9))


def spin_under_bare_excepts():
    while True:
        try:
            while True:
                try:
                    while True:
                        sum(range(9))
                except:  # noqa: E722
                    pass
        except:  # noqa: E722
            pass


def spin_on_one_line():
    while True: pass  # noqa: E701 # fmt: skip


def branch_for_ever(depth=80):
    return depth and branch_for_ever(depth - 1) + branch_for_ever(depth - 1)


def wait_on_a_queue():
    queue.Queue().get()


def wait_on_a_lock():
    lock = threading.Lock()
    lock.acquire()
    lock.acquire()


def doze():
    while True:
        time.sleep(0.02)


def recurse():
    return recurse()


def leave():
    sys.exit(3)


def divide():
    return 1 / 0


def ask_for_too_much():
    return [0] * 10**18


SLIPS = {
    spin: Cause.STALLED,
    spin_under_bare_excepts: Cause.STALLED,
    spin_on_one_line: Cause.STALLED,
    branch_for_ever: Cause.STALLED,
    wait_on_a_queue: Cause.BLOCKED,
    wait_on_a_lock: Cause.BLOCKED,
    doze: Cause.BLOCKED,
    recurse: Cause.RECURSION,
    leave: Cause.EXIT,
    divide: Cause.ERROR,
    ask_for_too_much: Cause.MEMORY,
}


def profiled_work():
    sys.setprofile(lambda *_: None)
    total = sum(abs(n) for n in range(100))
    sys.setprofile(None)
    return total


@pytest.mark.parametrize("slip", SLIPS, ids=lambda slip: slip.__name__)
def test_a_slip_is_named_with_its_line_and_leaves_no_trace(slip):
    threads = []

    def job():
        threads.append(threading.current_thread())
        slip()

    outcome = supervise(job, short())
    assert (outcome.cause, outcome.line.function) == (SLIPS[slip], slip.__name__)
    assert f"line {outcome.line.number}: {outcome.line.text}" in outcome.message
    assert supervise(profiled_work, Budget(seconds=2)).value == 4950
    threads[0].join(0 if slip is wait_on_a_lock else 10)
    assert threads[0].is_alive() == (slip is wait_on_a_lock)  # which sleeps, and uses no CPU


def test_a_wait_is_noticed_where_a_thread_has_no_clock_as_on_windows(monkeypatch):
    monkeypatch.setattr(OwnClock, "has_thread_clock", False)
    assert supervise(wait_on_a_queue, Budget(blocked_seconds=0.2)).cause is Cause.BLOCKED
    assert supervise(spin, Budget(seconds=0.1)).cause is Cause.TIME


def test_a_blocked_job_lets_go_of_its_frontier():
    held = []

    def search():
        frontier = queue.Queue()
        held.append(weakref.ref(frontier))
        frontier.get()

    assert supervise(search, short()).cause is Cause.BLOCKED
    memory.release()
    assert held[0]() is None


def test_progress_restarts_the_step_limit_but_not_the_whole():
    steps = []

    def work():
        while True:
            steps.append(sum(range(1000)))

    limits = Budget(seconds=0.3, step_seconds=0.1, steps=lambda: len(steps))
    assert supervise(work, limits).cause is Cause.TIME


def test_waits_between_steps_count_as_time():
    naps = []

    def work():
        while True:
            naps.append(time.sleep(0.02))

    assert supervise(work, Budget(seconds=0.3, steps=lambda: len(naps))).cause is Cause.TIME


def test_printing_is_capped_on_both_streams_and_only_inside_a_job(capsys):
    log = logging.Logger("learner")
    log.addHandler(logging.StreamHandler(sys.stderr))

    def chatter():
        for _ in range(2000):
            print("out")
            print("err", file=sys.stderr)
            log.warning("log")

    assert supervise(chatter, Budget(printed=120)).cause is None
    seen = capsys.readouterr()
    assert seen.out.count("out") == seen.err.count("err") == seen.err.count("log") == 10
    assert (seen.out + seen.err).count("not shown") == 1
    print("x" * 50_000)
    assert len(capsys.readouterr().out) == 50_001


def test_unwrap_gives_the_value_the_error_or_the_limit():
    assert supervise(lambda: supervise(lambda: 5).unwrap()).unwrap() == 5
    with pytest.raises(ZeroDivisionError):
        supervise(divide).unwrap()
    with pytest.raises(OutOfBudget, match="in spin, line"):
        supervise(spin, short()).unwrap()
    with pytest.raises(RuntimeError, match="exit"):
        supervise(leave).unwrap()


def test_cancelling_the_task_ends_the_job():
    threads = queue.Queue()

    def job():
        threads.put(threading.current_thread())
        spin()

    async def cancel_it():
        task = asyncio.create_task(supervise_async(job, Budget()))
        thread = await asyncio.to_thread(threads.get)
        task.cancel()
        return thread

    thread = asyncio.run(cancel_it())
    thread.join(10)
    assert not thread.is_alive()


def test_a_loop_too_long_for_one_byte_to_jump_is_stopped():
    body = "".join(f"\n    x = {n}" for n in range(300))
    threads = []
    code = compile(f"note(current())\nwhile True:{body}", "cell", "exec")
    names = {"note": threads.append, "current": threading.current_thread}
    assert supervise(lambda: exec(code, names), short()).cause is Cause.STALLED
    threads[0].join(10)
    assert not threads[0].is_alive()


def library(source):
    """Functions that count as a library's, by where their file is."""
    names = {"time": time}
    exec(compile(source, "site-packages/library.py", "exec"), names)
    return SimpleNamespace(**names)


def test_a_stop_waits_until_a_library_has_released_its_lock():
    careless = library("""
def work(lock):
    lock.acquire()
    end = time.thread_time() + 0.3
    while time.thread_time() < end: pass
    lock.release()
""")
    lock, tidied = threading.Lock(), []

    def tidy_up():
        tidied.extend(n for n in range(3))

    def job():
        try:
            while True:
                careless.work(lock)
        finally:
            tidy_up()

    assert supervise(job, short()).cause is Cause.STALLED
    assert not lock.locked() and tidied == [0, 1, 2]


def test_a_library_that_never_returns_is_stopped_in_its_outermost_loop(monkeypatch):
    monkeypatch.setattr(supervisor, "_PATIENCE_SECONDS", 0.1)
    endless = library("""
def once(lock):
    lock.acquire()
    for _ in range(20): pass
    lock.release()

def work(lock, ended):
    try:
        while True: once(lock)
    finally:
        ended.set()
""")
    lock, ended = threading.Lock(), threading.Event()
    assert supervise(lambda: endless.work(lock, ended), short()).cause is Cause.STALLED
    assert ended.wait(10) and not lock.locked()


@pytest.mark.slow
def test_200_stops_inside_real_libraries_leave_each_fit_for_use():
    script = Path(__file__).with_name("stops_in_libraries.py")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=500)
    assert done.stdout.splitlines()[-1] == "200 stops", done.stderr[-2000:]


def test_what_is_patched_for_a_job_is_put_back_and_a_plain_shell_will_do():
    script = """
import sys
from IPython.core.interactiveshell import InteractiveShell
from puzzlekit.limits import supervise
shell = InteractiveShell.instance()
methods = lambda: (sys.stdout.write, sys.stderr.write, shell.display_pub.publish)
before = methods()
assert supervise(methods).unwrap() != before
assert methods() == before and not hasattr(shell, "ask_exit")
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("held", [100, 940, 1020, 5000])
def test_the_room_for_a_search_does_not_depend_on_what_the_kernel_holds(held, monkeypatch):
    monkeypatch.delenv("MEM_LIMIT", raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=23e9))
    monkeypatch.setattr(memory, "used", lambda: held)
    assert memory.room() == 500


def test_a_search_gets_half_of_what_the_machine_or_the_hub_leaves(monkeypatch):
    monkeypatch.delenv("MEM_LIMIT", raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=600e6))
    assert memory.room() == 300
    monkeypatch.setenv("MEM_LIMIT", "500000000")
    monkeypatch.setenv("JPY_PARENT_PID", str(os.getpid()))
    monkeypatch.setattr(memory, "used", lambda: 100)
    monkeypatch.setattr(memory, "family_mb", {os.getpid(): 340}.get)
    assert memory.room() == 80


@pytest.mark.parametrize(
    "game, start",
    [
        (klotski, klotski.classic()),
        (tiles, tiles.parse("867/254/301")),
        (othello, othello.new(6)),
        (spider, spider.deal(4, 1)),
    ],
)
def test_limits_beside_a_budget_hold_and_so_does_the_budget(game, start):
    budget = search.Budget()
    result = game.solve(start, max_states=10, budget=budget)
    assert result.outcome == "gave up" and result.expanded == budget.expanded <= 10
    result = game.solve(start, max_states=10**6, budget=search.Budget(max_states=10))
    assert result.outcome == "gave up" and result.expanded <= 10


@pytest.mark.slow
def test_a_busy_machine_does_not_use_up_a_jobs_time():
    def half_a_second_of_work():
        while time.thread_time() < 0.5:
            sum(range(1000))
        return time.monotonic()

    busy = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    others = [subprocess.Popen([sys.executable, "-Sc", busy]) for _ in range(20)]
    try:
        outcome = supervise(half_a_second_of_work, Budget(seconds=0.8, blocked_seconds=1))
    finally:
        for other in others:
            other.kill()
            other.wait()
    assert outcome.cause is None
