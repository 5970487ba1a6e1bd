"""All that differs when Python itself runs in the browser, as it does in JupyterLite.

There are no threads there, so a job runs in line and minds its own budget. There are no sockets,
no processes and no psutil, and only the folder /drive outlives the page. The package calls `adapt`
when it is imported there, which puts this file's stand-ins in place.
"""

import asyncio
import ctypes
import functools
import gzip
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import Any

from puzzlekit import storage, web
from puzzlekit.limits import Budget, Cause, memory, stranger, supervisor
from puzzlekit.limits.checkpoints import TOOL
from puzzlekit.limits.clock import OwnClock
from puzzlekit.limits.job import Job, Stopped, current_job, must_stop_at, this_thread
from puzzlekit.state import ParseError
from puzzlekit.wording import is_learners

_EVENTS_A_LOOK = 50  # the browser's clock is too slow to read at each turn of a loop
_LOOK_SECONDS, _PAUSE_SECONDS = 0.02, 0.1
_NATIVE_SECONDS = 0.03  # what the work in `_pace` takes in ordinary Python, on a modest computer
_WAIT, _SPEND = threading.Condition.wait.__code__, Budget._look.__code__
_monitoring: Any = getattr(sys, "monitoring", None)
_is_beside_a_board = ContextVar("is_beside_a_board", default=False)
_in_line: dict[Job, "JobInLine"] = {}  # one may be paused while another runs
_heap_top = _in_use = 0.0


def adapt() -> None:
    stand_ins: list[tuple[object, str, object]] = [
        (supervisor, "JobThread", JobInLine),
        (supervisor, "start_thread", _start_soon),
        (OwnClock, "has_thread_clock", False),
        (OwnClock, "_read_cpu", lambda clock: time.monotonic()),
        (memory, "used", _memory_used),
        (memory, "free", lambda: 2 * memory.MAX_GROWTH_MB),  # a page cannot ask
        (memory, "_give_back", _count_memory),
        (storage, "data_folder", lambda: Path("/drive")),
        # On /drive a lock file could never be removed.
        (storage, "lock_file", lambda path: Path(tempfile.gettempdir(), f"{path.name}.lock")),
        (storage, "read_cached", _served_with_the_site),
        (web, "fetch", _fetch),
        (stranger.Room, "__init__", _refuse_a_process),
    ]
    for owner, name, stand_in in stand_ins:
        assert hasattr(owner, name), name
        setattr(owner, name, stand_in)
    warnings.filterwarnings("ignore", "tqdm:disabling monitor|only soft file lock")
    _monitoring.use_tool_id(TOOL, "puzzlekit")
    for event in (_monitoring.events.PY_START, _monitoring.events.JUMP):
        _monitoring.register_callback(TOOL, event, _on_event)


class JobInLine:
    """Runs a job, and looks at its limits as the learner's code loops and calls."""

    def __init__(self, job: Job) -> None:
        self._job, self._events = job, 0
        self._looked = self._paused = time.monotonic()

    def run(self) -> None:
        _in_line[self._job], pace = self, _pace()
        _monitoring.set_events(TOOL, _monitoring.events.PY_START | _monitoring.events.JUMP)
        try:
            self._job.work(pace)
        finally:
            del _in_line[self._job]
            if not _in_line:
                _monitoring.set_events(TOOL, 0)

    def look(self, code: CodeType) -> None:
        job, self._events = self._job, self._events + 1
        if code is _WAIT:
            text = "It was stopped when it began to wait with nothing to do."
            job.begin_to_stop(Cause.BLOCKED, text, sys._getframe())
            raise Stopped
        if code is not _SPEND and self._events % _EVENTS_A_LOOK:
            return
        if (now := time.monotonic()) > self._looked + _LOOK_SECONDS:
            self._looked = now
            if _is_beside_a_board.get() and now > self._paused + _PAUSE_SECONDS:
                self._let_the_board_answer()
            if job.clock and (passed := job.budget.limit_passed(job.clock)):
                job.begin_to_stop(*passed, sys._getframe())

    def _let_the_board_answer(self) -> None:
        """Show progress and hear Cancel, in a browser that can set a running function aside."""
        ffi = import_module("pyodide.ffi")
        if ffi.can_run_sync():
            this_thread.job = None  # what runs meanwhile is no part of the job
            ffi.run_sync(asyncio.sleep(0.002))
            this_thread.job = self._job
        self._paused = time.monotonic()


def _on_event(code: CodeType, source: int, target: int = -1) -> Any:
    """Other code runs at full speed, but for two functions: a budget's look at its limits, by
    which our solvers are seen, and the wait of a `Queue`, which no other thread could ever end.
    """
    if target > source or not (code is _WAIT or code is _SPEND or _is_learners(code.co_filename)):
        return _monitoring.DISABLE
    if job := current_job():
        if not job.stop:
            _in_line[job].look(code)
        if job.stop and must_stop_at(sys._getframe(1)):
            raise Stopped
    return None


_is_learners = functools.cache(is_learners)


def _start_soon(function: Callable[[], object]) -> None:
    """In place of a thread: call the function once the board has said that it is thinking."""

    def call() -> None:
        _is_beside_a_board.set(True)
        function()

    asyncio.get_running_loop().call_later(0.03, call)


@functools.cache
def _pace() -> float:
    """What a second here counts as, so that a slow computer does not fail a right answer.

    It is halved, because watching the learner's code makes that up to twice as slow again.
    """
    started = time.perf_counter()
    len({(number % 997, number % 13) for number in range(100_000)})
    return min(1, _NATIVE_SECONDS / (time.perf_counter() - started)) / 2


def _memory_used() -> float:
    """The heap grows only when it is full, so then its size is what is in use."""
    global _heap_top, _in_use
    if (top := _c_library().malloc_footprint() % 2**32 / 1e6) > _heap_top:
        _heap_top = _in_use = top
    return _in_use


def _count_memory() -> None:
    """The heap never shrinks. To count what is in use walks all of it, so that is done seldom."""
    global _in_use
    _memory_used()
    _in_use = _c_library().mallinfo().numbers[7] / 1e6  # C's `uordblks`


@functools.cache
def _c_library() -> ctypes.CDLL:
    class Report(ctypes.Structure):
        _fields_ = [("numbers", ctypes.c_size_t * 10)]

    library = ctypes.CDLL(None)
    library.mallinfo.restype = Report
    return library


def _refuse_a_process(*_: object, **__: object) -> None:
    raise RuntimeError("A browser cannot run a folder of players. Give them as functions.")


def _served_with_the_site(path: Path, most: int) -> bytes:
    try:
        address = f"{import_module('pyodide_js').lockfileBaseUrl}{path.name}.gzipped"
        return gzip.decompress(_fetch(address, Budget()))
    except ParseError:
        raise FileNotFoundError(path) from None


def _fetch(address: str, budget: Budget) -> bytes:
    request = import_module("js").XMLHttpRequest.new()
    try:
        request.open("GET", address, False)
        request.responseType, request.timeout = "arraybuffer", 1000 * budget.seconds
        request.send()
    except import_module("pyodide.ffi").JsException:
        pass  # the status stays 0
    if request.status != 200:
        raise ParseError("The browser could not fetch that address. Save the file, and use Upload.")
    return bytes(request.response.to_bytes())
