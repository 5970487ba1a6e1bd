"""One supervised call of a function, and the places in it where a stop may land.

A stop is an exception. Raised at just any moment, it could fall between a library's `acquire` and
`release`, and whoever next needed that lock would wait for ever. So the job itself raises it, at a
checkpoint: where a loop turns or a function begins, in the learner's code or in ours. Nothing can
go on for ever without passing one or the other, unless it does so inside a library.
"""

import sys
import threading
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from puzzlekit.limits.budget import Budget
from puzzlekit.limits.clock import OwnClock
from puzzlekit.limits.outcome import Cause, Outcome, outcome_of
from puzzlekit.wording import is_learners, is_ours, learners_line

POLL_SECONDS = 0.05  # between two looks at the limits. Each look holds the job up a little
this_thread = threading.local()


class Stopped(BaseException):
    """Raised inside a job. `except Exception` does not swallow it."""


class Job:
    def __init__(self, function: Callable[[], Any], budget: Budget) -> None:
        self.budget = budget
        self.room_to_print, self.is_printing = budget.printed, False
        self.clock: OwnClock | None = None
        self.stop: Outcome[Any] | None = None  # why it is being stopped
        # How many calls deep in a library a stop may land. It rises only when a job has stayed in
        # one for too long, so that the stop falls in the outermost loop, the least likely to
        # hold a lock.
        self.library_depth = 0
        self.error: BaseException | None = None
        self._function, self._value = function, None

    def work(self, pace: float = 1) -> None:
        this_thread.job, self.clock = self, OwnClock(2 * POLL_SECONDS, pace)
        try:
            if not self.stop:  # an interrupt may come before the thread has begun
                self._value = self._function()
        except BaseException as error:  # exit() too, which must not reach the kernel's loop
            self.error = error
        finally:
            this_thread.job = None

    def outcome(self) -> Outcome[Any]:
        return self.stop or (outcome_of(self.error) if self.error else Outcome(self._value))

    def begin_to_stop(self, cause: Cause, text: str, frame: FrameType | None) -> None:
        line = learners_line(traceback.walk_stack(frame)) if frame else None
        self.stop, self.room_to_print = Outcome(None, cause, None, line, text), -1


def current_job() -> Job | None:
    return getattr(this_thread, "job", None)


def is_supervised() -> bool:
    """Whether the caller is running inside a job."""
    return current_job() is not None


def must_stop_at(frame: FrameType) -> bool:
    """Whether this thread's job is to be stopped at a checkpoint in this frame."""
    job = current_job()
    if job is None or job.stop is None:
        return False
    if isinstance(sys.exception(), Stopped) and not job.library_depth:
        return False  # a stop is on its way out, and this is a `finally` that tidies up
    return _library_calls_under(frame) <= job.library_depth


def _library_calls_under(innermost: FrameType) -> int:
    """Libraries' frames, from here down to the learner's latest call or to the job's start.

    Our code counts as inside a library that has called it: tqdm holds its lock while it calls our
    `write`. The learner's never does, as any library must expect that to raise.
    """
    count = 0
    for frame, _ in traceback.walk_stack(innermost):
        if frame.f_code is Job.work.__code__ or is_learners(frame.f_code.co_filename):
            break
        count += not is_ours(frame.f_code.co_filename)
    return count
