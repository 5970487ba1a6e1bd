"""Run a watched function to some end, whatever it does: raise, loop for ever or answer wrongly."""

import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import wait
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.jobs import Job
from puzzlekit.search import Budget, OutOfBudget, Result
from puzzlekit.search.measure import Meter, measure
from puzzlekit.search.result import report
from puzzlekit.watching.calling import Call
from puzzlekit.wording import _is_learners, counted, explained, shortened

DEFAULT_SECONDS = 30.0
STALL_SECONDS = 4.0  # with no call of `neighbours`, unless the caller has chosen `seconds`


class Limits(NamedTuple):
    seconds: float | None
    max_states: int

    def budget(self) -> Budget:
        return Budget(DEFAULT_SECONDS if self.seconds is None else self.seconds, self.max_states)


class Ending(NamedTuple):
    result: Result
    answer: Any = None  # what the function returned
    fault: str = ""  # what went wrong, in a plain sentence
    limit: str = ""  # the limit that stopped it, if one did
    interrupted: bool = False


class Run:
    """`search(start, meter, is_goal or value)` on its own thread, so that it can be stopped."""

    def __init__(
        self, call: Call, search: Callable[..., Any], meter: Meter, limits: Limits
    ) -> None:
        self._name, self._search, self._meter = call.name, search, meter
        self._has_goal = call.takes_third
        self._patience = STALL_SECONDS if limits.seconds is None else limits.seconds + 1
        self._thread, self._searching = 0, True
        self._answer: Any = None
        self._limit = ""

    def finish(self, start: Any, is_goal: Any, options: dict[str, Any]) -> Ending:
        go = threading.Event()  # nothing starts until an interrupt would be caught

        def search(*arguments: Any) -> Any:
            go.wait()
            return self._call(*arguments, two_players="value" in options)

        search.__name__ = self._name
        job = Job(lambda: measure(search, start, self._meter, is_goal, options))
        try:
            go.set()
            fault = self._wait_for(job)
        except KeyboardInterrupt:
            return self._failed(f"{self._name} was interrupted.")._replace(interrupted=True)
        finally:
            self._meter.budget.cancel()
            job.stop()
            wait([job.future], 0.5)
        if fault:
            return self._failed(fault)
        if error := job.future.exception():
            return self._explain(error)
        return Ending(job.future.result(), self._answer, limit=self._limit)

    def _call(self, *arguments: Any, two_players: bool) -> Any:
        self._thread = threading.get_ident()
        try:
            answer = self._search(*arguments)
            if isinstance(answer, Generator):  # such as `layers`, which runs only when asked
                deque(answer, maxlen=0)
                answer = None
        except OutOfBudget as limit:
            self._limit, self._searching = str(limit), False
            raise
        self._answer, self._searching = answer, False
        return (answer, None) if two_players and isinstance(answer, Real) else answer

    def _wait_for(self, job: Job[Result]) -> str:
        """The meter minds the limits only when it is called. This minds them in between."""
        memory = Budget(seconds=float("inf"))
        expanded, since = 0, time.monotonic()
        while not wait([job.future], 0.05).done:
            if self._meter.budget.expanded != expanded or not self._searching:
                expanded, since = self._meter.budget.expanded, time.monotonic()
                continue
            try:
                memory.spend(0)
            except OutOfBudget:
                return self._stuck("filled the memory")
            if time.monotonic() - since > self._patience:
                advice = " If it is only slow, give watch more seconds=."
                return self._stuck(f"went {self._patience:g} seconds") + advice
        return ""

    def _stuck(self, how: str) -> str:
        frame = sys._current_frames().get(self._thread)
        own = [f for f in traceback.extract_stack(frame, 40) if _is_learners(f.filename)]
        where = f" It was in {own[-1].name}, line {own[-1].lineno}: {own[-1].line}" if own else ""
        return (
            f"{self._name} {how} without calling neighbours, so it was stopped. "
            f"Does a loop or a wait never end?{where.rstrip(': ')}{'.' * bool(where)}"
        )

    def _explain(self, error: BaseException) -> Ending:
        if self._searching:
            return self._failed(f"{self._name} stopped with an error. {explained(error)}")
        answer = self._answer
        # To count the moves, or to fill a region, is no fault.
        if isinstance(answer, Real | set | frozenset | dict) or not self._has_goal:
            what = (
                counted(len(answer), "state")
                if isinstance(answer, list | set | frozenset | dict)
                else answer
            )
            return self._without_path(shortened(f"It returned {what}."))
        return self._failed(f"{self._name} gave a wrong answer. {error}")

    def _without_path(self, reason: str) -> Ending:
        result = report("gave up", self._meter.budget, reason=reason, name=self._name)
        return Ending(result, self._answer)

    def _failed(self, fault: str) -> Ending:
        return self._without_path(fault)._replace(fault=fault)
