"""What a board is doing. It is in exactly one of these modes, and these are all the changes:

From               On                                       To
Playing            Pause; an error                          Paused
Paused             Start or Resume; the person's move       Playing
Paused, Playing    Step                                     Stepping, and after one move Paused
Playing, Paused    Hint; a view's `work`                    Working, and then back
Playing, Paused    Give up                                  Solving
Solving            a solution; none                         Showing; Playing
Showing            Pause, Resume, Step                      Showing
any                a question                               Asking, and on its answer back
any                the last move has been drawn             Ended
any                Undo, Redo, Cancel, Leave                Playing, or Paused if a mover is next
any                Restart; another game                    Playing, or Paused if in real time
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from puzzlekit.search import Budget


class Mode:
    pass


class Playing(Mode):
    """Whoever has the turn moves: the person, an opponent, a pilot or the tick."""


class Paused(Mode):
    """Only the person may move."""


class Stepping(Mode):
    """Paused, but for the one move that is on its way."""


@dataclass
class Working(Mode):
    """Something slow, with progress and Cancel. The person may move, and that cancels it."""

    label: str
    job: Callable[[Budget], Any]
    then: Callable[[Any], object]
    back: Mode
    may_wait: bool = False  # whether it may block, as a download does, without being stopped


class Solving(Working):
    """The person has given up, and may not move."""


@dataclass
class Showing(Mode):
    """The solver's moves are played one by one."""

    to_come: deque[Any]
    title: str
    paused: bool = False


@dataclass
class Asking(Mode):
    text: str
    on_yes: Callable[[], object]
    back: Mode


class Ended(Mode):
    """The end of the game has been announced."""
