"""Try a function on an exercise's cases, and record what it does. Call this under `supervise`."""

import copy
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import FrameType
from typing import Any

from puzzlekit.course.check.bytecode import instructions
from puzzlekit.course.check.exercise import (
    BrokenRule,
    Case,
    Exercise,
    Function,
    Mistake,
    Remark,
    TooMuchWork,
    same,
)
from puzzlekit.course.files import EXERCISES
from puzzlekit.state import State
from puzzlekit.wording import explained, learners_line, shortened

_IMMUTABLE = (int, float, str, type(None), frozenset, State)


class Unwritten(Mistake):
    """The function says itself that it is not written yet."""


class Borrowed(Mistake):
    """The function has the package do the exercise for it."""


class Attempt:
    """One function on one case: the calls that the judge made, and what it found wrong."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.answers: list[Any] = []
        self.unanswered: tuple[Any, ...] | None = None  # the arguments of a call cut short
        self.changed = ""  # a parameter that was written to
        self.mistake: Mistake | None = None
        self.came_back = ""  # as text, taken at once: a later call may change the value itself

    @property
    def is_wrong(self) -> bool:
        return self.mistake is not None and not isinstance(self.mistake, BrokenRule)


class Trial:
    def __init__(self, exercise: Exercise, function: Function) -> None:
        self.exercise, self.function = exercise, function
        self.parameters = list(inspect.signature(exercise.solution).parameters)
        self.right = 0  # the cases answered rightly
        self.latest: Attempt | None = None  # after a stop, the one that was cut short
        self.on_call: Callable[[FrameType], None] | None = None  # told of each function entered
        self._calls, self._borrowed = 0, ""

    def run(self) -> Attempt | None:
        """The first wrong attempt, or else the first to break a rule, or to draw a remark."""
        broken = remarked = None
        for case in self.exercise.all_cases():
            attempt = self.attempt(case)
            if attempt.is_wrong:
                return attempt
            if isinstance(attempt.mistake, Remark):
                remarked = remarked or attempt
            elif attempt.mistake:
                broken = broken or attempt
            self.right += 1
        return broken or remarked

    def attempt(self, case: Case) -> Attempt:
        attempt = self.latest = Attempt(case)
        stand_in = partial(self._call)
        vars(stand_in)["__wrapped__"] = self.function  # so that a judge can read its signature
        try:
            self.exercise.try_case(stand_in, _unshared(case))
        except Mistake as mistake:
            attempt.mistake = mistake.with_traceback(None)  # its frames may hold a whole frontier
        except Exception as error:
            if not attempt.answers:  # the fault is the exercise's own
                raise
            attempt.mistake = Mistake(f"The check could not use the answer: {explained(error)}.")
        if attempt.changed and (attempt.mistake is None or isinstance(attempt.mistake, Remark)):
            attempt.mistake = BrokenRule(
                f"It changes the `{attempt.changed}` that it was given. Work on a copy. If it "
                "holds lists or sets, copy those too, as `copy.deepcopy` does."
            )
        if attempt.mistake and len(attempt.answers) <= 3 and attempt.unanswered is None:
            attempt.came_back = ", then ".join(map(shown, attempt.answers))
        return attempt

    def _call(self, *arguments: Any, **options: Any) -> Any:
        """What a judge gets in place of the learner's function."""
        attempt = self.latest
        assert attempt
        attempt.unanswered = arguments
        handed = [_own_copy(argument) for argument in arguments]
        answer = self._profiled(handed, {name: _own_copy(v) for name, v in options.items()})
        attempt.answers.append(answer)
        attempt.unanswered = None
        for name, mine, theirs in zip(self.parameters, arguments, handed):
            if (
                mine is not theirs
                and name not in self.exercise.may_change
                and _differ(mine, theirs)
            ):
                attempt.changed = name
        return answer

    def _profiled(self, arguments: list[Any], options: dict[str, Any]) -> Any:
        self._calls += 1
        # Profiling slows a call down, so it is done for the first few and then for a sample.
        if self.on_call or self._calls <= 12 or self._calls % 97 == 0:
            sys.setprofile(self._note_call)
        try:
            answer = self.function(*arguments, **options)
        except TooMuchWork as stop:
            line = learners_line(reversed(list(traceback.walk_tb(stop.__traceback__))))
            stop.args = (f"{stop} It was {line}" if line else str(stop),)
            raise
        except (Mistake, MemoryError):
            raise
        except NotImplementedError:
            raise Unwritten("") from None
        except Exception as error:
            raise Mistake(f"Your function raised {explained(error)}.") from None
        finally:
            sys.setprofile(None)
        if self._borrowed:
            raise Borrowed(f"That calls {self._borrowed}. Write yours instead.")
        return answer

    def _note_call(self, frame: FrameType, event: str, _: Any) -> None:
        if event != "call":
            return
        if self.on_call:
            self.on_call(frame)
        # Only a step from the learner's code into the package counts: the package may use its own
        # functions inside a `neighbours` that it handed over.
        if _in_package(frame) and frame.f_back and not _is_ours(frame.f_back):
            # A wrapper holds the function that it wraps in a variable, and so does `search.run`.
            held = [v for v in frame.f_locals.values() if inspect.isfunction(v) and is_provided(v)]
            for name in (frame.f_code.co_name, *(function.__name__ for function in held)):
                if name == self.exercise.name or name in self.exercise.off_limits:
                    self._borrowed = f"the package's own `{name}`"
        elif _is_imported(self.exercise.solution, frame):
            self._borrowed = "the exercise's own solution"


def _is_imported(solution: Any, frame: FrameType) -> bool:
    """Whether the frame runs the solution, from a teacher's file that the learner has imported."""
    own, code = getattr(solution, "__code__", None), frame.f_code
    if own is None or own.co_name != code.co_name or solution.__globals__ is frame.f_globals:
        return False
    is_that_file = Path(own.co_filename).name == Path(code.co_filename).name
    return is_that_file and instructions(own) == instructions(code)


def is_provided(function: Any) -> bool:
    """Whether a function comes with the course: the package's own, or a shipped solution."""
    inner = inspect.unwrap(getattr(function, "func", function))  # sees through functools.partial
    if inspect.isfunction(inner) and inner.__code__.co_filename.startswith(str(EXERCISES)):
        return True
    return str(getattr(inner, "__module__", "")).startswith("puzzlekit.")


def shown(value: Any) -> str:
    if callable(value) and hasattr(value, "__name__"):
        return value.__name__
    if isinstance(value, list | tuple) and len(value) > 200:
        value = value[:200]
    try:
        text = shortened(repr(value), 2000)
        return shortened(re.sub(r"<function (?:\S+\.)?(\S+) at 0x\w+>", r"\1", text), 300)
    except Exception:  # a learner's own class may have a faulty __repr__
        return f"a value of type {type(value).__name__}"


def _in_package(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("puzzlekit.")


def _is_ours(frame: FrameType) -> bool:
    return _in_package(frame) or frame.f_code.co_filename.startswith(str(EXERCISES))


def _own_copy(value: Any) -> Any:
    """A copy of a list, dict, set, array or the like. Python marks those as unhashable."""
    if not _is_container(value):
        return value
    try:
        return copy.deepcopy(value)
    except TypeError:  # it holds something that cannot be copied, such as a generator
        return copy.copy(value)


def _is_container(value: Any) -> bool:
    if isinstance(value, _IMMUTABLE) or callable(value):
        return False
    if isinstance(value, tuple):
        return any(map(_is_container, value))
    return not isinstance(value, Hashable)


def _unshared(case: Case) -> Case:
    """Objects of a plain class equal only themselves, so they are copied with their whole case."""
    for value in case.arguments:
        if not isinstance(value, _IMMUTABLE) and type(value).__eq__ is object.__eq__:
            with suppress(TypeError):
                if not callable(value):
                    return copy.deepcopy(case)
    return case


def _differ(mine: Any, theirs: Any) -> bool:
    with suppress(ValueError):  # a list that holds arrays cannot say
        if (mine == theirs) is True:
            return False
    return not same(mine, theirs) and _without_addresses(mine) != _without_addresses(theirs)


def _without_addresses(value: Any) -> str:
    """A copy of a plain object is never equal to it, and its `repr` differs only in its address."""
    return re.sub(r" at 0x\w+", "", repr(value))
