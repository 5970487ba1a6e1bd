"""How a supervised function ended, in words for its author."""

import traceback
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar, cast

from puzzlekit.wording import SourceLine, learners_line, shortened

T = TypeVar("T")


class OutOfBudget(RuntimeError):
    """A search was stopped before it had an answer. The message says by which limit."""


class Cause(Enum):
    """Why a function gave no value."""

    TIME = auto()  # it used all its `seconds`
    STALLED = auto()  # it used `step_seconds` with no progress
    BLOCKED = auto()  # it waited, using no CPU, with no progress
    MEMORY = auto()
    CANCELLED = auto()
    RECURSION = auto()
    EXIT = auto()
    ERROR = auto()  # it raised any other error


@dataclass(frozen=True)
class Outcome(Generic[T]):
    value: T | None = None
    cause: Cause | None = None  # None if the function returned
    error: BaseException | None = None  # what it raised, if it was not stopped from outside
    line: SourceLine | None = None  # where the learner's code was
    what_happened: str = ""

    @property
    def message(self) -> str:
        """What happened and where, in plain sentences. It is empty if the function returned."""
        return f"{self.what_happened} It was {self.line}" if self.line else self.what_happened

    @property
    def stopped(self) -> bool:
        """Whether a limit ended it, the supervisor's or a budget's, and not a fault of its own."""
        if self.cause is Cause.ERROR:
            return isinstance(self.error, OutOfBudget)
        return self.cause not in (None, Cause.RECURSION, Cause.EXIT)

    def unwrap(self) -> T:
        """The function's value. Otherwise raises its error, or OutOfBudget if it was stopped."""
        if self.cause is None:
            return cast(T, self.value)
        if self.error and self.cause in (Cause.ERROR, Cause.RECURSION):
            raise self.error
        if self.cause is Cause.EXIT:
            raise RuntimeError(self.message)
        raise OutOfBudget(self.message)


def outcome_of(error: BaseException) -> Outcome[Any]:
    """What an error means, and the learner's line that it came from."""
    if isinstance(error, SystemExit):
        cause, text = Cause.EXIT, "It called exit(). Use `return` to leave a function."
    elif isinstance(error, RecursionError):
        cause, text = Cause.RECURSION, "Its calls went deeper than Python's limit on recursion."
    elif isinstance(error, MemoryError):
        cause, text = Cause.MEMORY, "It asked for more memory than there is."
    elif isinstance(error, OutOfBudget):
        cause, text = Cause.ERROR, str(error)
    else:
        cause, text = Cause.ERROR, f"It raised {shortened(f'{type(error).__name__}: {error}', 400)}"
    line = learners_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    return Outcome(None, cause, error, line, text if text.endswith((".", "?", "!")) else f"{text}.")
