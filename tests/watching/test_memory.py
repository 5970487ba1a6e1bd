"""In a real kernel, runaway searches are watched again and again, and side by side."""

import pytest
from jupyter_client.manager import start_new_kernel

SETUP = """
import threading, time, psutil
from collections import deque
from puzzlekit import graphs, search, spider, tiles, watch

def stack_of_paths(start, neighbours, is_goal):
    stack, seen = [[start]], {start}
    while stack:
        path = stack.pop()
        if is_goal(path[-1]):
            return path
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                stack.append(path + [child])

def no_seen_set(start, neighbours, is_goal):
    todo = deque([[start]])
    while todo:
        path = todo.popleft()
        if is_goal(path[-1]):
            return path
        todo.extend(path + [child] for child in neighbours(path[-1]))

peak = 0
def sample():
    global peak
    while True:
        peak = max(peak, psutil.Process().memory_info().rss / 1e6)
        time.sleep(0.005)
threading.Thread(target=sample, daemon=True).start()
hard = tiles.parse("867/254/301")
"""


@pytest.fixture
def run_cell():
    manager, client = start_new_kernel(startup_timeout=120)

    def run(code, cell):
        """As JupyterLab sends it, with the cell's id."""
        request = client.session.msg("execute_request", {"code": code, "silent": False})
        request["metadata"] = {"cellId": cell}
        client.shell_channel.send(request)
        reply = client.get_shell_msg(timeout=500)
        while reply["parent_header"]["msg_id"] != request["header"]["msg_id"]:
            reply = client.get_shell_msg(timeout=500)  # one left over from starting the kernel
        assert reply["content"]["status"] == "ok", reply["content"].get("evalue")

    run(SETUP, "setup")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "times"),
    [
        ("watch(stack_of_paths, hard)", 3),
        ("watch([stack_of_paths] * 3, hard)", 1),
        ("watch(no_seen_set, hard)", 2),
        ("watch(search.bfs, spider.deal(4, 1))", 1),
    ],
    ids=["paths", "side by side", "no seen set", "spider"],
)
def test_the_kernel_stays_under_a_gigabyte_and_the_next_search_has_room(run_cell, code, times):
    for time in range(times):
        run_cell(f"w = w{time} = {code}; w", f"cell {time}")
        run_cell(
            "assert all('It was in' in r.reason or r.name == 'bfs' for r in w.results)", "line"
        )
    run_cell("assert peak < 1000, peak", "peak")
    run_cell("assert watch(search.bfs, graphs.romania()).result.cost == 450", "next")
    run_cell("assert psutil.Process().memory_info().rss < 450e6", "room")
