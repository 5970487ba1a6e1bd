"""What supervision costs a search, and what three runaway searches leave behind."""

import math
import statistics
import time

from puzzlekit import search, tiles
from puzzlekit.limits import Budget, supervise
from puzzlekit.search.uninformed import bfs
from tests.benchmarks.harness import apart, peak_megabytes


def share_of_the_supervisor():
    """The CPU time of the supervisor's own thread, and the job's time away from the CPU."""

    def work():
        clock, cpu = time.perf_counter(), time.thread_time()
        bfs(tiles.parse("123/456/870"))
        return time.perf_counter() - clock, time.thread_time() - cpu

    began = time.thread_time()
    by_the_clock, cpu = supervise(work, Budget(math.inf)).unwrap()
    return max(time.thread_time() - began, by_the_clock - cpu) / cpu


def peak_of_three_runaways():
    def keeps_paths(start, neighbours, is_goal):
        paths = [[start]]
        while path := paths.pop():
            paths += [[*path, child] for child in neighbours(path[-1])]

    for algorithm in (keeps_paths, search.bfs, keeps_paths):
        result = search.run(algorithm, 1, lambda n: [n + 1, 2 * n], lambda n: False, seconds=600)
        assert "memory" in result.reason
    return peak_megabytes()


def run(report):
    share = statistics.median(share_of_the_supervisor() for _ in range(1 if report.quick else 5))
    report.figure("the supervisor's share of a search", f"{share:.1%}", "3%", share <= 0.03)
    peak = apart(peak_of_three_runaways)
    report.figure("three runaway searches peak at", f"{peak:.0f} MB", "1,000 MB", peak < 1000)
