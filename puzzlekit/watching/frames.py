"""Find the watched function's own frames, from inside the `neighbours` that it has called."""

import sys
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import Any

# Modules whose frames stand between a search and its recording.
_PLUMBING = ("puzzlekit.watching.", "puzzlekit.search.measure", "puzzlekit.search.budget")


def is_plumbing(frame: FrameType) -> bool:
    return frame.f_globals.get("__name__", "").startswith(_PLUMBING)


class CallStack:
    """The calls under way. It looks only at those that are new, so deep recursion costs no more."""

    def __init__(self) -> None:
        # For each frame, outermost first: the innermost frame of each function down to that one.
        self._frames: dict[FrameType | None, dict[CodeType, FrameType]] = {}

    def begin(self) -> None:
        """The caller is about to start the watched function."""
        self._frames = {sys._getframe(1): {}}

    def end(self) -> None:
        """Let go of the frames, and so of everything in them."""
        self._frames = {}

    def look(self) -> tuple[int, dict[str, Any]]:
        """How many calls deep we are, and the variables. Inner ones hide outer ones, by name."""
        frame: FrameType | None = sys._getframe(1)
        new = []
        while frame and frame not in self._frames:
            if not is_plumbing(frame):
                new.append(frame)
            frame = frame.f_back
        while self._frames and next(reversed(self._frames)) is not frame:
            self._frames.popitem()
        innermost = self._frames.get(frame, {})
        for frame in reversed(new):
            innermost = {code: f for code, f in innermost.items() if code is not frame.f_code}
            self._frames[frame] = innermost
            innermost[frame.f_code] = frame
        return len(self._frames), variables_in(innermost.values())


def variables_in(frames: Iterable[FrameType]) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    for frame in frames:
        variables.update(frame.f_locals)
    if "self" in variables:  # a search written as a class keeps its frontier there
        variables.update(getattr(variables.pop("self"), "__dict__", {}))
    return variables
