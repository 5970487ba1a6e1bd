"""Record a search that takes a `value`: its calls, and what each returns. This only copies.

`neighbours` cannot see values come back, so Python's profiling hook reports calls and returns.
Whether they make a game tree or a walk is decided afterwards.
"""

import dis
import inspect
import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, NamedTuple

from puzzlekit.limits import Budget
from puzzlekit.search import two_players
from puzzlekit.search.measure import Meter
from puzzlekit.search.problem import Neighbours
from puzzlekit.watching.copies import is_number
from puzzlekit.watching.running import Call
from puzzlekit.wording import is_learners

Variables = dict[str, Any]  # only the numbers, and True or False


class Entered(NamedTuple):
    code: CodeType
    arguments: dict[str, Any]
    callers_variables: Variables


class Returned(NamedTuple):
    answer: Any
    variables: Variables
    failed: bool  # an error passed through it, and nothing was returned


class Expanded(NamedTuple):
    state: Any
    children: list[Any]
    variables: Variables


class Valued(NamedTuple):
    state: Any
    worth: Any
    variables: Variables


CallEvent = Entered | Returned | Expanded | Valued


class ValueRecorder(Meter):
    """The `neighbours` that a watched function is handed."""

    def __init__(
        self, start: Any, neighbours: Neighbours[Any], value: Callable[[Any], Any], budget: Budget
    ) -> None:
        super().__init__(start, neighbours, budget)
        self.forget()
        self.value = value
        self.events: list[CallEvent] = []
        self._frames: list[FrameType] = []
        self._is_followed: dict[CodeType, bool] = {}

    def record(self, call: Call) -> Any:
        """Run the function, and give its answer."""
        others_hook = sys.getprofile()
        sys.setprofile(self._hook)
        try:
            return call(self.start, self._neighbours, self._value)
        finally:
            sys.setprofile(others_hook)
            self._frames.clear()

    def _neighbours(self, state: Any) -> list[Any]:
        found = self._unwatched(self, state)
        self.events.append(Expanded(state, list(found), self._variables()))
        return found

    def _value(self, state: Any) -> Any:
        worth = self._unwatched(self.value, state)
        self.events.append(Valued(state, worth, self._variables()))
        return worth

    def _unwatched(self, function: Callable[[Any], Any], state: Any) -> Any:
        sys.setprofile(None)  # the rules' own calls are many, and are no part of the search
        try:
            return function(state)
        finally:
            sys.setprofile(self._hook)

    def _hook(self, frame: FrameType, event: str, answer: Any) -> None:
        code = frame.f_code
        if event == "call":
            if code not in self._is_followed:
                self._is_followed[code] = _may_search(code)
            if self._is_followed[code]:
                own, names = frame.f_locals, code.co_varnames
                count = code.co_argcount + code.co_kwonlyargcount
                arguments = {name: own[name] for name in names[:count]}
                self.events.append(Entered(code, arguments, self._variables()))
                self._frames.append(frame)
        elif event == "return" and self._frames and self._frames[-1] is frame:
            failed = answer is None and "RETURN" not in dis.opname[code.co_code[frame.f_lasti]]
            self.events.append(Returned(answer, self._variables(), failed))
            self._frames.pop()

    def _variables(self) -> Variables:
        own = self._frames[-1].f_locals if self._frames else {}
        return {
            name: value
            for name, value in own.items()
            if name[0] != "_" and (type(value) in (int, float, bool) or is_number(value))
        }


def _may_search(code: CodeType) -> bool:
    """A lambda, a comprehension or a generator only passes a child on, perhaps turning the sign."""
    is_part = code.co_name.startswith("<") or bool(code.co_flags & inspect.CO_GENERATOR)
    return not is_part and (
        code.co_filename == two_players.__file__ or is_learners(code.co_filename)
    )
