"""What a search, or any other piece of work, may spend."""

import math
import threading
import time
from collections.abc import Callable

from puzzlekit.limits import memory
from puzzlekit.limits.clock import OwnClock
from puzzlekit.limits.outcome import Cause, OutOfBudget
from puzzlekit.wording import counted

DEFAULT_SECONDS = 60.0
_LOOK_SECONDS = 0.005  # reading the CPU's clock costs more than expanding a state
_MEMORY_SECONDS = 0.04  # and reading the memory costs more again


class Budget:
    """Limits, and the work done so far. Another thread may read its progress, or cancel it.

    The package's solvers keep to a budget themselves: they call `spend`, which raises OutOfBudget.
    Other code is held to it from outside, by `supervise`. Only that minds the last four arguments:

    - `steps` gives a value that changes at each step of the work, such as the number of the case
      in hand. Left out, each spending is a step.
    - `step_seconds` is the longest that one step may take, and `blocked_seconds` the longest that
      it may wait with nothing to do.
    - `printed` is how many characters reach the page. A negative limit hides all that is printed.
    """

    def __init__(
        self,
        seconds: float | None = None,
        max_states: float | None = None,
        *,
        steps: Callable[[], object] | None = None,
        step_seconds: float = math.inf,
        blocked_seconds: float = 3.0,
        printed: int = 20_000,
    ) -> None:
        self.seconds = _limit("seconds", seconds, DEFAULT_SECONDS)
        self.max_states = _limit("max_states", max_states, math.inf)
        self.step_seconds, self.blocked_seconds = step_seconds, blocked_seconds
        self.printed = printed
        self.expanded = self.generated = 0
        self.stage = ""  # what the search is doing, where that is more than expanding states
        self._steps = steps
        self._outer: Budget | None = None  # see `within`
        self._cancelled = False
        self._started = time.perf_counter()
        self._clock = OwnClock()
        self._looks, self._next_look = 0, self._started + min(_LOOK_SECONDS, self.seconds)
        self._next_memory_look = self._started + _MEMORY_SECONDS
        self._level: float | None = None  # of the memory, which its growth is measured from
        self._room: float | None = None

    @classmethod
    def within(
        cls, outer: "Budget | None", seconds: float | None, max_states: float | None
    ) -> "Budget":
        """For a function that takes limits and a budget. Both hold, and `outer` is spent too."""
        if outer is None:
            return cls(seconds, max_states)
        if seconds is None and max_states is None:
            return outer
        inner = cls(min(_limit("seconds", seconds, math.inf), outer.seconds), max_states)
        inner._outer = outer
        return inner

    @property
    def elapsed(self) -> float:
        """Seconds by the clock on the wall."""
        return time.perf_counter() - self._started

    def cancel(self) -> None:
        self._cancelled = True

    def progress(self) -> str:
        return self.stage or (counted(self.expanded, "state") if self.expanded else "")

    def spend(self, expanded: int = 1, generated: int = 0) -> None:
        """Count some work, or raise OutOfBudget. Tight loops call this once per batch."""
        if self._cancelled:
            raise OutOfBudget("The search was cancelled.")
        if self.expanded + expanded > self.max_states:
            raise OutOfBudget(f"The search reached its limit of {self.max_states:,.0f} states.")
        if time.perf_counter() >= self._next_look:
            self._look()
        if self._outer:
            self._outer.stage = self.stage
            self._outer.spend(expanded, generated)
        self.expanded += expanded
        self.generated += generated

    def _look(self) -> None:
        if self._clock.thread != threading.get_ident():  # each thread has a clock of its own
            spent, self._clock = self._clock.total, OwnClock()
            self._clock.total = spent
        self._clock.update()
        self._looks += 1
        if self._clock.total >= self.seconds:
            raise OutOfBudget(f"The search reached its limit of {self.seconds:g} seconds.")
        if too_much := self._too_much_memory():
            raise OutOfBudget(f"The search {too_much}")
        self._next_look = time.perf_counter() + _LOOK_SECONDS

    def measure_memory_from(self, level: float) -> None:
        self._level = level

    def _too_much_memory(self) -> str:
        """The end of a sentence, if the memory has grown past its limit."""
        if time.perf_counter() < self._next_memory_look:
            return ""
        if self._level is None:  # most searches end before this is needed
            self._level = memory.level()
        if self._room is None:
            self._room = memory.room()
        if memory.used() - self._level > self._room:
            return f"was stopped when it had taken {self._room:.0f} MB of memory."
        self._next_memory_look = time.perf_counter() + _MEMORY_SECONDS
        return ""

    def limit_passed(self, clock: OwnClock) -> tuple[Cause, str] | None:
        """For the supervisor, which has a clock of the job's: why it must be stopped, if so."""
        if too_much := self._too_much_memory():
            return Cause.MEMORY, f"It {too_much}"
        if self._cancelled or (self._outer and self._outer._cancelled):
            return Cause.CANCELLED, "It was cancelled."
        clock.update(self._steps() if self._steps else self._looks)
        if clock.blocked > self.blocked_seconds:
            waited = f"{self.blocked_seconds:g} seconds"
            return Cause.BLOCKED, f"It was stopped after waiting {waited} with nothing to do."
        # A job that spends its budget stops by itself, and has a second to say what it found.
        if clock.total > self.seconds + (1 if self._looks else 0):
            return Cause.TIME, f"It was stopped at its limit of {self.seconds:g} seconds."
        if clock.step > self.step_seconds:
            return Cause.STALLED, f"It was still running after {self.step_seconds:g} seconds."
        return None


def _limit(name: str, value: float | None, default: float) -> float:
    if value is None:
        return default
    if not hasattr(value, "__float__") or not value >= 0:
        raise ValueError(f"{name} must be a number, zero or more, not {value!r}.")
    return value
