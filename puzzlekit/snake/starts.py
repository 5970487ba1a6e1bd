"""Set up a new game, and check what it is made from."""

from collections.abc import Iterable
from itertools import islice, pairwise
from typing import Any

from puzzlekit.chance import settle_seed
from puzzlekit.reading import whole_number
from puzzlekit.snake.body import Body
from puzzlekit.snake.grid import MAX_SIDE, Cell, cycle, distance, has_cycle, sweep
from puzzlekit.snake.rules import Field, Game
from puzzlekit.wording import shortened


def new(
    rows: int = 10,
    cols: int = 10,
    seed: int | None = None,
    length: int = 3,
    tail_is_solid: bool = False,
    body: Iterable[Cell] | None = None,
    foods: Iterable[Cell] | None = None,
) -> Game:
    """A snake along row 1, heading right, or else on the cells of `body`, head first.

    `foods` lists where food falls, in order. The seed takes over when the list runs out, and
    wherever a listed cell is under the snake at the time.
    """
    rows, cols = whole_number("rows", rows, 1, MAX_SIDE), whole_number("cols", cols, 1, MAX_SIDE)
    if body is None:
        cells = _laid_out(rows, cols, whole_number("length", length, 1, rows * cols))
    else:
        cells = _joined_up(_cells("body", body, rows, cols))
    listed = [] if foods is None else _cells("foods", foods, rows, cols)
    if listed and listed[0] in cells:
        raise ValueError(f"The first food, at {listed[0]}, is under the snake.")
    if tail_is_solid not in (True, False):
        raise ValueError(f"tail_is_solid must be True or False, not {tail_is_solid!r}.")
    seed = settle_seed(0 if listed and seed is None else seed)
    field = Field(rows, cols, bool(tail_is_solid), seed, dict(enumerate(listed, len(cells))))
    snake = Body.of(cells, cols)
    return Game(field, snake, field.food_for(snake))


def _laid_out(rows: int, cols: int, length: int) -> list[Cell]:
    """Along the cycle where there is one, so that the pilots who need it can start at once."""
    if has_cycle(rows, cols):
        return list(cycle(rows, cols)[:length])[::-1]
    zigzag = [cell for row in range(rows) for cell in sweep(row, cols)]
    if rows == 1:
        zigzag.reverse()
    first = 0 if rows == 1 else min(cols, len(zigzag) - length)
    return zigzag[first : first + length][::-1]


def _cells(name: str, given: Any, rows: int, cols: int) -> list[Cell]:
    if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must be a list of (row, col) cells, not {_short(given)}.")
    cells = []
    for cell in islice(given, rows * cols + 1):  # one more than can ever be used
        if not isinstance(cell, Iterable) or len(pair := list(islice(cell, 3))) != 2:
            raise ValueError(f"{name} must be a list of (row, col) cells, but has {_short(cell)}.")
        row = whole_number(f"A row in {name}", pair[0], 0, rows - 1)
        cells.append((row, whole_number(f"A column in {name}", pair[1], 0, cols - 1)))
    return cells


def _joined_up(cells: list[Cell]) -> list[Cell]:
    if not cells:
        raise ValueError("body needs at least one cell, the head.")
    seen = {cells[0]}
    for before, cell in pairwise(cells):
        if cell in seen:
            raise ValueError(f"body has the cell {cell} twice.")
        if distance(before, cell) != 1:
            raise ValueError(f"body is broken: {before} is not next to {cell}.")
        seen.add(cell)
    return cells


def _short(value: Any) -> str:
    return shortened(repr(value), 40)
