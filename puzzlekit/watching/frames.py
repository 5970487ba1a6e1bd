"""Find a running function's calls and variables, from inside the `neighbours` that it called."""

import queue
import sys
from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType, FunctionType, SimpleNamespace
from typing import Any

from puzzlekit.state import State

NO_STEP = -1
COLLECTIONS = (list, deque, set, frozenset, dict)


def is_plumbing(frame: FrameType) -> bool:
    """Whether a frame is ours, and only stands between a search and its recording."""
    module = frame.f_globals.get("__name__", "")
    is_wrapper = module in ("puzzlekit.search", "puzzlekit.search.measure")
    return is_wrapper or module.startswith("puzzlekit.watching")


@dataclass(slots=True, eq=False)
class ActiveCall:
    frame: FrameType
    innermost: "dict[CodeType, ActiveCall]"  # of each function, from the outermost to this one
    caller: "ActiveCall | None" = None  # in a recursion, the call one level up
    level: int = 1  # of recursion
    step: int = NO_STEP  # the latest that was made here, or by a helper called from here


class CallStack:
    """The calls under way. It looks only at those that are new, so deep recursion costs no more."""

    def __init__(self, outermost: FrameType) -> None:
        self._top = ActiveCall(outermost, {})
        self._calls = {outermost: self._top}
        self.frames: list[FrameType] = []  # the innermost call of each function

    def look(self, frame: FrameType | None) -> ActiveCall:
        """Catch up with the stack whose innermost frame this is."""
        if frame is self._top.frame:
            return self._top
        new = []
        while frame and frame not in self._calls:
            if not is_plumbing(frame):
                new.append(frame)
            frame = frame.f_back
        while len(self._calls) > 1 and next(reversed(self._calls)) is not frame:
            self._calls.popitem()
        self._top = next(reversed(self._calls.values()))
        for frame in reversed(new):
            self._top = self._calls[frame] = _called_from(self._top, frame)
        self.frames = [call.frame for call in self._top.innermost.values()]
        return self._top

    def outermost_frames(self) -> list[FrameType]:
        """The first call of each function. A frame keeps its variables after it has returned."""
        first: dict[CodeType, FrameType] = {}
        for frame in list(self._calls)[1:]:
            first.setdefault(frame.f_code, frame)
        return list(first.values())

    def clear(self) -> None:
        """Let go of the frames, and so of everything in them."""
        for call in self._calls.values():
            call.innermost.clear()
        self._calls.clear()


def _called_from(outer: ActiveCall, frame: FrameType) -> ActiveCall:
    call = ActiveCall(frame, dict(outer.innermost), outer.caller, outer.level)
    if same := outer.innermost.get(frame.f_code):
        call.caller, call.level = same, same.level + 1
    call.innermost[frame.f_code] = call
    return call


def variables_in(frames: list[FrameType], state_type: type) -> dict[str, Any]:
    """The variables of some calls, outermost first. An object gives its fields, as `node.g`.

    If two calls use one name for different things, the inner one becomes "name in function".
    """
    variables: dict[str, Any] = {}
    for frame in frames:
        for name, value in frame.f_locals.items():
            kind: type = type(value)
            if kind is FunctionType or name[0] in "._":
                continue
            if name in variables and variables[name] is not value:
                name = f"{name} in {frame.f_code.co_name.strip('<>')}"
            variables[name] = value
            if kind is not state_type and _can_be_opened(kind):
                variables |= _opened(name, value, state_type, levels=2)
    return variables


def _opened(name: str, value: Any, state_type: type, levels: int) -> dict[str, Any]:
    if isinstance(value, queue.Queue):
        return {name: value.queue}
    variables = {}
    for field, part in fields_of(value).items():
        variables[f"{name}.{field}"] = part
        # A field of the object's own type is a link, such as a node's parent, and is left shut.
        kind: type = type(part)
        if levels > 1 and kind not in (type(value), state_type) and _can_be_opened(kind):
            variables |= _opened(f"{name}.{field}", part, state_type, levels - 1)
    return variables


@lru_cache(maxsize=256)
def _can_be_opened(kind: Any) -> bool:
    """Queues and the learner's own objects can. States and other libraries' objects cannot."""
    if issubclass(kind, queue.Queue | SimpleNamespace):
        return True
    package = kind.__module__.partition(".")[0]
    is_foreign = package in sys.stdlib_module_names or package in ("puzzlekit", "numpy")
    return not (is_foreign or issubclass(kind, (State, *COLLECTIONS)))


def fields_of(item: Any) -> dict[str, Any]:
    if hasattr(item, "_fields"):  # a named tuple
        return dict(zip(item._fields, item))
    slots = getattr(type(item), "__slots__", ())
    return {name: getattr(item, name, None) for name in slots} | getattr(item, "__dict__", {})
