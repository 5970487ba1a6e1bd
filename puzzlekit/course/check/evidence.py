"""After a failure: find a smallest case that fails, and name a cause only if one can be shown.

Each cause is an experiment on the learner's function, and never a guess from one symptom.
"""

import inspect
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from types import CodeType, FrameType
from typing import Any

from puzzlekit.course.check.bytecode import instructions, is_stub
from puzzlekit.course.check.exercise import Case, same
from puzzlekit.course.check.trial import Attempt, Trial, is_provided

LEAST_CASES_COMPARED = 1500
_CONTAINERS = (list, dict, set, deque)


class Evidence:
    """What is known of a failure. It is true at every moment, so `gather` may be cut short."""

    def __init__(self, trial: Trial, failure: Attempt) -> None:
        self.trial = trial
        self.failure = failure  # the smallest so far
        self.diagnosis = ""

    def gather(self) -> None:
        first = self.failure
        if first.is_wrong:
            self.diagnosis = self._unwritten_helper() or self._kept_from_earlier_calls()
            if self.diagnosis:
                return
        while smaller := self._smaller_failure():
            self.failure = smaller
        if first.is_wrong:
            self.diagnosis = self._matching_model([self.failure.case, first.case])

    def _smaller_failure(self) -> Attempt | None:
        shrink = self.trial.exercise.shrink
        for case in shrink(self.failure.case) if shrink else ():
            attempt = self.trial.attempt(case)
            if _kind_of_fault(attempt) == _kind_of_fault(self.failure):
                return attempt
        return None

    def _unwritten_helper(self) -> str:
        """Run the case again, and see whether it enters a function that has no code."""
        entered: dict[CodeType, None] = {}
        home = getattr(self.trial.function, "__globals__", None)

        def note(frame: FrameType) -> None:
            if frame.f_globals is home:
                entered[frame.f_code] = None

        again = Trial(self.trial.exercise, self.trial.function)
        again.on_call = note
        again.attempt(self.failure.case)
        for code in entered:
            if code.co_name.isidentifier() and is_stub(code):
                return f"It calls `{code.co_name}`, which has no code yet. Write that first."
        return ""

    def _kept_from_earlier_calls(self) -> str:
        """Empty one lasting container. If the case then passes and refills it, it is to blame."""
        for name, kept in _lasting_containers(self.trial.function, set()):
            if not kept:
                continue
            before = kept.copy()
            kept.clear()
            try:
                cured = not self.trial.attempt(self.failure.case).is_wrong and len(kept) > 0
            finally:
                kept.clear()
                (kept.extend if isinstance(kept, list | deque) else kept.update)(before)
            if cured:
                return (
                    f"`{name}` keeps what earlier calls put in it: emptied first, it gives the "
                    "right answer here. A default value, or a variable outside the function, is "
                    "made only once. Make a new one for each call."
                )
        return ""

    def _matching_model(self, failing: list[Case]) -> str:
        """The message of the one mistake whose model answers every case as the function does."""
        exercise = self.trial.exercise
        models = {message: Trial(exercise, model) for message, model in exercise.mistakes.items()}
        # Those that it passed, and many more: one small case cannot tell two mistakes apart.
        others = islice(exercise.all_cases(), max(self.trial.right, LEAST_CASES_COMPARED))
        for case in chain(failing, others):
            if not models:
                break
            theirs = self.trial.attempt(case)
            models = {
                m: model for m, model in models.items() if _agree(theirs, model.attempt(case))
            }
        return next(iter(models)) if len(models) == 1 else ""


def _kind_of_fault(attempt: Attempt) -> tuple[type, bool]:
    return type(attempt.mistake), bool(attempt.mistake and attempt.mistake.diagnosis)


def _agree(one: Attempt, other: Attempt) -> bool:
    if one.is_wrong != other.is_wrong or (one.unanswered is None) != (other.unanswered is None):
        return False
    return not one.is_wrong or same(one.answers, other.answers)  # right answers may differ by ties


def _lasting_containers(function: Any, seen: set[Any]) -> Iterator[tuple[str, Any]]:
    """The lists, dicts and sets that outlive a call of the function, or of its helpers."""
    if not inspect.isfunction(function) or function in seen or is_provided(function):
        return
    seen.add(function)
    values = {name: p.default for name, p in inspect.signature(function).parameters.items()}
    values |= {name: function.__globals__.get(name) for name in _globals_read(function.__code__)}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        values[name] = cell.cell_contents
    for name, value in values.items():
        if isinstance(value, _CONTAINERS):
            yield name, value
        yield from _lasting_containers(value, seen)


def _globals_read(code: CodeType) -> list[str]:
    return [argument for name, argument in instructions(code) if name == "LOAD_GLOBAL"]
