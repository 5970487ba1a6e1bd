"""The moves made so far, and the ones that were undone."""

import time
from typing import Any, NamedTuple


class Step(NamedTuple):
    before: Any
    move: Any
    after: Any
    by_solver: bool = False


class History:
    def __init__(self, start: Any) -> None:
        self.start = start
        self.done: list[Step] = []
        self.undone: list[Step] = []

    @property
    def state(self) -> Any:
        return self.done[-1].after if self.done else self.start

    @property
    def count(self) -> int:
        return len(self.done)

    @property
    def states(self) -> list[Any]:
        return [self.start, *(step.after for step in self.done)]

    @property
    def moves(self) -> list[Any]:
        return [step.move for step in self.done]

    def push(self, move: Any, by_solver: bool = False) -> Step:
        self.done.append(Step(self.state, move, self.state.after(move), by_solver))
        self.undone.clear()
        return self.done[-1]

    def undo(self) -> Step:
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Step:
        self.done.append(self.undone.pop())
        return self.done[-1]


class Clock:
    def __init__(self) -> None:
        self._banked = 0.0
        self._since: float | None = None

    @property
    def running(self) -> bool:
        return self._since is not None

    @property
    def seconds(self) -> float:
        return self._banked + (0 if self._since is None else time.monotonic() - self._since)

    def start(self) -> None:
        if self._since is None:
            self._since = time.monotonic()

    def stop(self) -> None:
        self._banked, self._since = self.seconds, None

    def __str__(self) -> str:
        minutes, seconds = divmod(int(self.seconds), 60)
        return f"{minutes}:{seconds:02}"
