"""Run a job on a thread of its own, and hold it to its budget from outside."""

import contextvars
import math
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from types import FrameType
from typing import TypeVar

from puzzlekit.limits import memory
from puzzlekit.limits.budget import Budget
from puzzlekit.limits.checkpoints import Checkpoints
from puzzlekit.limits.job import POLL_SECONDS, Job, is_supervised
from puzzlekit.limits.outcome import Cause, Outcome, outcome_of
from puzzlekit.limits.page import page_guarded

T = TypeVar("T")

# What a job that is to be stopped may spend on a call of a library, such as a slow import.
_PATIENCE_SECONDS = 5.0
_PATIENCE_MB = 100.0
_DEEPEST_IN_A_LIBRARY = 20  # a job that passes no checkpoint even there is inside C, and is left


def supervise(function: Callable[[], T], budget: Budget | None = None) -> Outcome[T]:
    """Call `function()` within a budget, or with no limit on time. An interrupt stops it too.

    Inside another job it is simply called, as that job's limits hold already.
    """
    if is_supervised():
        try:
            return Outcome(function())
        except Exception as error:
            return outcome_of(error)
    job, level = Job(function, budget or Budget(math.inf)), memory.level()
    job.budget.measure_memory_from(level)
    try:
        with page_guarded():
            JobThread(job).run()
        return job.outcome()
    finally:
        if memory.used() > level + memory.WORTH_RELEASING_MB:
            memory.release(job.error)
        job.error = None  # its traceback leads back to the job, and a cycle is freed late


async def supervise_async(function: Callable[[], T], budget: Budget) -> Outcome[T]:
    """`supervise` for a board, which must go on answering. Cancelling the task cancels the job."""
    import asyncio  # here, so that importing a game stays quick

    outcome: Future[Outcome[T]] = Future()
    outcome.set_running_or_notify_cancel()
    # On a thread, so that the limits hold even while another cell keeps the event loop busy.
    start_thread(lambda: outcome.set_result(supervise(function, budget)))
    try:
        return await asyncio.wrap_future(outcome)
    finally:
        budget.cancel()


def start_thread(function: Callable[[], object]) -> None:
    context = contextvars.copy_context()  # so that prints go to the cell that started the job
    threading.Thread(target=context.run, args=(function,), daemon=True).start()


class JobThread:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._ended = threading.Event()
        self._alive = threading.Lock()  # the thread cannot end while another holds this

    def run(self) -> None:
        try:
            start_thread(self._work)
            self._watch()
        except KeyboardInterrupt:
            self._job.begin_to_stop(Cause.CANCELLED, "It was interrupted.", None)
            raise
        finally:
            self._stop()

    def _work(self) -> None:
        self._checkpoints = Checkpoints()
        self._job.work()
        with self._alive:
            self._checkpoints.switch_off()
            self._ended.set()

    def _watch(self) -> None:
        job = self._job
        while not job.stop and not self._ended.wait(POLL_SECONDS):
            if job.clock and (passed := job.budget.limit_passed(job.clock)):
                job.begin_to_stop(*passed, self._innermost_frame())

    def _stop(self) -> None:
        """Wait for the job to reach a checkpoint. Only if it does not, stop it inside a library."""
        job = self._job
        if self._ended.is_set() or not job.clock:
            return
        # A job that is blocked already will not come out by itself.
        last_second = job.clock.total + (0 if job.clock.blocked else _PATIENCE_SECONDS)
        last_megabyte = memory.used() + _PATIENCE_MB
        while job.library_depth < _DEEPEST_IN_A_LIBRARY:
            with self._alive:
                if not self._ended.is_set() and (frame := self._innermost_frame()):
                    self._checkpoints.switch_on(frame)
                    if job.library_depth:
                        _wake(frame)
            if self._ended.wait(POLL_SECONDS):
                return
            job.clock.update()
            if job.clock.total >= last_second or memory.used() > last_megabyte:
                job.library_depth += 1

    def _innermost_frame(self) -> FrameType | None:
        return sys._current_frames().get(self._job.clock.thread) if self._job.clock else None


def _wake(frame: FrameType) -> None:
    """End a wait on a `Queue` or an `Event`, or the job would hold its memory for ever."""
    if frame.f_code is threading.Condition.wait.__code__:
        with suppress(KeyError, RuntimeError):
            frame.f_locals["waiter"].release()
