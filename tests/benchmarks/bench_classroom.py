"""A class on one machine: 30 kernels run lesson 02 at once. Linux only, for its shared memory."""

import asyncio
import os
import sys
import time
from contextlib import suppress

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from tests.outside import ROOT

LESSON = ROOT / "notebooks/02_klotski_bfs.ipynb"


def weigh(processes):
    """Total memory with shared pages counted once, the largest process alone, and CPU seconds."""
    shared, alone, seconds = 0, 0, 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_full_info()
            shared, alone = shared + memory.pss / 1e6, max(alone, memory.rss / 1e6)
            seconds += sum(process.cpu_times()[:2])
    return shared, alone, seconds


async def lesson(students):
    clients = [
        NotebookClient(nbformat.read(LESSON, 4), startup_timeout=900, store_widget_state=False)
        for _ in range(students)
    ]
    # Every kernel stays until the last has finished, as it would in a class.
    runs = [client.async_execute(cleanup_kc=False) for client in clients]
    everyone, weights = asyncio.gather(*runs, return_exceptions=True), []
    try:
        while not everyone.done():
            await asyncio.wait([everyone], timeout=2)
            weights.append(weigh(psutil.Process().children(recursive=True)))
    finally:
        for client in clients:
            if client.km and client.km.has_kernel:
                await client.km.shutdown_kernel(now=True)
    return [run for run in everyone.result() if isinstance(run, Exception)], map(max, zip(*weights))


def run(report):
    if sys.platform != "linux":
        pytest.skip("only Linux says how much memory processes share")
    os.environ.pop("MPLBACKEND", None)
    students, began = 3 if report.quick else 30, time.monotonic()
    errors, (total, largest, seconds) = asyncio.run(lesson(students))
    finished = f"{students - len(errors)} of {students}, in {time.monotonic() - began:.0f} s"
    report.figure("kernels that finished lesson 02", finished, "all", not errors)
    for error in {str(error).strip().splitlines()[-1] for error in errors}:
        report.figure("an error", error)
    report.figure("peak memory of all kernels", f"{total:,.0f} MB")
    report.figure(
        "a student's share", f"{total / students:.0f} MB, {seconds / students:.1f} s of CPU"
    )
    report.figure("one kernel, sharing nothing", f"{largest:.0f} MB")
