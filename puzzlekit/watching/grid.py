"""A grid of cells to search over: 1 is blocked, 0 is empty and -1 is a target."""

from numbers import Integral
from typing import Any

from puzzlekit.wording import shortened

Cell = tuple[int, int]

BLOCKED, EMPTY, TARGET = 1, 0, -1
MAX_SIDE = 128


class Grid:
    """A copy, because a search may well write on the grid that it was given."""

    def __init__(self, rows: Any) -> None:
        try:
            widths = {len(row) for row in rows} if len(rows) <= MAX_SIDE else {MAX_SIDE + 1}
        except TypeError:
            raise TypeError("grid= is a list of rows, or a 2D array, of 1, 0 and -1.") from None
        if len(widths) != 1 or 0 in widths:
            raise ValueError("The rows of the grid must all have the same length, of 1 or more.")
        self.rows, self.cols = len(rows), widths.pop()
        if self.cols > MAX_SIDE:
            raise ValueError(f"A grid may be at most {MAX_SIDE} by {MAX_SIDE}.")
        self.cells = {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)}
        for (row, col), value in self.cells.items():
            if hasattr(value, "__len__") or value not in (BLOCKED, EMPTY, TARGET):
                raise ValueError(
                    f"Row {row}, column {col} of the grid is {shortened(str(value), 20)!r}. "
                    "Expected the number 1 (blocked), 0 (empty) or -1 (target)."
                )

    def cell(self, state: Any) -> Cell | None:
        """The cell that a state is, or starts with, as (row, col, time) does."""
        if isinstance(state, tuple | list) and state:
            if len(state) >= 2 and all(isinstance(n, Integral) for n in state[:2]):
                return (state[0], state[1]) if (state[0], state[1]) in self.cells else None
            return self.cell(state[0])
        return None

    def all(self, kind: int) -> list[Cell]:
        return [cell for cell, value in self.cells.items() if value == kind]

    def neighbours(self, cell: Cell) -> list[Cell]:
        """Up, down, left and right."""
        row, col = cell
        beside = [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
        return [other for other in beside if self.cells.get(other, BLOCKED) != BLOCKED]

    def is_target(self, state: Any) -> bool:
        cell = self.cell(state)
        return cell is not None and self.cells[cell] == TARGET
