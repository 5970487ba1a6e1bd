"""What a pilot is, and what it hands back."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from puzzlekit.snake.grid import Cell, distance, moves_along
from puzzlekit.snake.rules import Game
from puzzlekit.state import IllegalMove

Pilot = Callable[[Game], Any]  # returns a move, a list of moves or a Plan
Path = list[Cell]  # from the head


class PilotError(IllegalMove):
    """A pilot has no move to play. The message says why."""


class Plan(NamedTuple):
    """Moves to follow to their end, after which the pilot is asked again."""

    moves: Sequence[str]
    searched: Sequence[Cell] = ()  # in order of visit, for the board to show
    note: str = ""  # for the line of text by the board
    start: Cell | None = None  # where the head must be, if the plan was made from a path

    @classmethod
    def along(cls, path: Iterable[Cell], searched: Iterable[Cell] = (), note: str = "") -> "Plan":
        """The plan that follows a path of cells, which starts with the head's."""
        cells = [(row, col) for row, col in path]
        for before, cell in pairwise(cells):
            if distance(before, cell) != 1:
                raise ValueError(f"The path is broken: {before} is not next to {cell}.")
        return cls(moves_along(cells), tuple(searched), note, cells[0] if cells else None)


def food_of(game: Game) -> Cell:
    """The cell that a pilot is to make for."""
    if game.food is None or game.is_over():
        raise PilotError("The game is over, so there is nothing to plan.")
    return game.food
