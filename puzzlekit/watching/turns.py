"""See when a search's loop comes round, and how it then takes its next state.

A search calls `neighbours` in the middle of a loop. Neither call is a good moment to copy its
frontier: at this one the children have not joined it, and by the next one a state has left it.

    while frontier:                       <- the turn ends here, and the variables are copied
        state = frontier.popleft()        <- `Taking.FRONT` is seen here
        for child in neighbours(state):   <- the turn is followed from here
            frontier.append(child)

So after each call Python's tracing hook follows the function's lines, until it is back at the top
of that loop, or it recurses. From then until the next call the profiling hook reports the built-in
methods that it calls, which tell the order of leaving.
"""

import dis
import heapq
import sys
from collections import defaultdict, deque
from collections.abc import Callable
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, NamedTuple

_TAKING_METHODS = {"pop", "popleft", "popitem", "remove", "discard", "sort", "reverse", "rotate"}


class Taking(Enum):
    """How an entry was taken from a collection."""

    FRONT = auto()
    BACK = auto()
    HEAP = auto()
    OTHER = auto()  # from the middle, or after the entries were put in another order


class LoopTop(NamedTuple):
    offset: int  # of the instruction that the loop jumps back to
    line: int  # of its `while`, or 0


class Turns:
    """Calls `on_end` at the end of each turn that it is told to follow."""

    def __init__(self, on_end: Callable[[], None]) -> None:
        self._on_end = on_end
        self._others_hooks = sys.gettrace(), sys.getprofile()  # such as a debugger's
        self._tops: dict[FrameType, LoopTop | None] = {}
        self._is_recursive = False
        self.takings: dict[int, set[Taking]] = defaultdict(set)  # by the id of the collection
        self.used_heappop = False
        sys.setprofile(self._on_builtin)

    def follow(self, frames: list[FrameType], is_recursive: bool) -> None:
        self.takings.clear()
        self._is_recursive = is_recursive
        self._tops = {frame: _loop_around(frame.f_code, frame.f_lasti) for frame in frames}
        for frame in frames:
            frame.f_trace = self._on_line
        sys.settrace(self._on_call)

    def pause(self) -> None:
        """Hooks slow everything down, so they are off whenever there is nothing to see."""
        for frame in self._tops:
            frame.f_trace = None
        self._tops = {}
        sys.settrace(self._others_hooks[0])
        sys.setprofile(self._others_hooks[1])

    def _end(self) -> None:
        self.pause()
        self._on_end()
        sys.setprofile(self._on_builtin)

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if frame in self._tops:  # a generator that goes on
            return self._on_line
        if any(frame.f_code is other.f_code for other in self._tops):
            self._end()
        return None

    def _on_line(self, frame: FrameType, event: str, _: Any) -> None:
        top = self._tops.get(frame)
        if event == "line" and top:
            # A `while` has a second copy of its test at the bottom, known by its line.
            if frame.f_lasti <= top.offset or frame.f_lineno <= top.line:
                self._end()
        elif event == "return" and self._is_recursive and frame in self._tops:
            self._end()

    def _on_builtin(self, frame: FrameType, event: str, function: Any) -> None:
        if event != "c_call":
            return
        if function is heapq.heappop:
            self.used_heappop = True
        elif function.__name__ in _TAKING_METHODS:
            self.takings[id(function.__self__)].add(_taking(function, frame))


def _taking(method: Any, frame: FrameType) -> Taking:
    if method.__name__ == "popleft":
        return Taking.FRONT
    if method.__name__ == "pop" and isinstance(method.__self__, list | deque):
        return _end_popped(frame.f_code, frame.f_lasti)
    return Taking.OTHER


@lru_cache(maxsize=256)
def _end_popped(code: CodeType, offset: int) -> Taking:
    """The hook is not told a call's arguments, so `pop()` and `pop(0)` are told by their code."""
    *_, argument, call = _instructions_up_to(code, offset)
    if call.arg == 0:
        return Taking.BACK
    if argument.opname in ("LOAD_CONST", "LOAD_SMALL_INT"):
        return {0: Taking.FRONT, -1: Taking.BACK}.get(argument.argval, Taking.OTHER)
    return Taking.OTHER


@lru_cache(maxsize=256)
def _loop_around(code: CodeType, offset: int) -> LoopTop | None:
    """The innermost loop round an instruction: the last place before it that is jumped back to."""
    earlier = _instructions_up_to(code, offset)
    # In `for child in expand(node)`, a generator calls `neighbours` from that loop's very top.
    last = earlier[-1].offset - (4 if earlier[-1].opname == "FOR_ITER" else 0)
    targets = {
        jump.argval
        for jump in dis.get_instructions(code)
        if "BACKWARD" in jump.opname and "NO_INTERRUPT" not in jump.opname
        if jump.argval <= last < jump.offset
    }
    for before, top in reversed(list(pairwise(earlier))):
        if top.offset in targets and before.positions:
            is_for = top.opname in ("FOR_ITER", "EXTENDED_ARG")  # which has no test at its bottom
            return LoopTop(top.offset, 0 if is_for else before.positions.lineno or 0)
    return None


def _instructions_up_to(code: CodeType, offset: int) -> list[dis.Instruction]:
    instructions = dis.get_instructions(code)
    return [each for each in instructions if each.offset <= offset and each.opname != "PRECALL"]
