"""The moves of a game, and the time that they took."""

import time
from typing import Any, NamedTuple

IDLE_SECONDS = 30  # of nobody touching the board, after which its clock stands still


class Ply(NamedTuple):
    """One move that has been made."""

    before: Any
    move: Any
    after: Any
    by_solver: bool = False


class History:
    """The moves made so far, and the ones that were undone."""

    def __init__(self, start: Any) -> None:
        self.start = start
        self.done: list[Ply] = []
        self.undone: list[Ply] = []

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

    def push(self, move: Any, by_solver: bool = False) -> Ply:
        self.done.append(Ply(self.state, move, self.state.after(move), by_solver))
        if self.undone and self.undone[-1].move == move:  # this is Redo, so later moves are kept
            self.undone.pop()
        else:
            self.undone.clear()
        return self.done[-1]

    def undo(self) -> Ply:
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Ply:
        self.done.append(self.undone.pop())
        return self.done[-1]


class Clock:
    """Time spent playing. It counts for at most IDLE_SECONDS after each `start`."""

    def __init__(self, seconds: float | None = 0.0) -> None:
        self.is_whole = seconds is not None  # False if moves were made before it began to count
        self._banked = seconds or 0.0
        self.since: float | None = None  # when it was last started; None if it is stopped

    @property
    def running(self) -> bool:
        return self.since is not None

    @property
    def seconds(self) -> float:
        return self._banked + self._unbanked()

    @property
    def runs_for(self) -> float:
        """How much longer it will count, if nobody does anything."""
        return IDLE_SECONDS - self._unbanked() if self.running else 0

    def start(self) -> None:
        self._banked, self.since = self.seconds, time.monotonic()

    def stop(self) -> None:
        self._banked, self.since = self.seconds, None

    def keep_going(self) -> None:
        if self.running:
            self.start()

    def _unbanked(self) -> float:
        return 0 if self.since is None else min(time.monotonic() - self.since, IDLE_SECONDS)

    def __str__(self) -> str:
        minutes, seconds = divmod(int(self.seconds), 60)
        return f"{minutes}:{seconds:02}"
