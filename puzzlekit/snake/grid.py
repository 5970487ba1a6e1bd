"""The empty grid: its cells, the steps between them, and a round trip through them all."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

Cell = tuple[int, int]  # (row, column), from 0 at the top left

MAX_SIDE = 64
STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
WORDS = {"U": "up", "D": "down", "L": "left", "R": "right"}
_MOVES = {step: move for move, step in STEPS.items()}


def step(cell: Cell, move: str) -> Cell:
    down, right = STEPS[move]
    return cell[0] + down, cell[1] + right


def moves_along(path: Sequence[Cell]) -> list[str]:
    return [_MOVES[b[0] - a[0], b[1] - a[1]] for a, b in pairwise(path)]


def distance(a: Cell, b: Cell) -> int:
    """The steps between two cells if nothing is in the way."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@lru_cache(maxsize=16)
def beside(rows: int, cols: int) -> Mapping[Cell, list[Cell]]:
    """Every cell, row by row, with the cells that touch it."""
    cells = dict.fromkeys((row, col) for row in range(rows) for col in range(cols))
    return {cell: [near for move in STEPS if (near := step(cell, move)) in cells] for cell in cells}


def has_cycle(rows: int, cols: int) -> bool:
    return min(rows, cols) > 1 and rows * cols % 2 == 0


@lru_cache(maxsize=16)
def cycle(rows: int, cols: int) -> tuple[Cell, ...]:
    """A Hamiltonian cycle from (1, 0): zigzag down, then home by the last column and the top."""
    even_rows = rows - rows % 2
    cells = [cell for row in range(1, even_rows) for cell in sweep(row, cols - 1)]
    cells += [(row, cols - 1) for row in range(even_rows - 1, 0, -1)]
    cells += sweep(0, cols)
    if rows % 2:  # the row left over is picked up by dips from the row above it
        for col in range(0, cols, 2):
            at = cells.index((rows - 2, col)) + 1
            cells[at:at] = (rows - 1, col), (rows - 1, col + 1)
    return tuple(cells)


def sweep(row: int, cols: int) -> list[Cell]:
    """The first cells of a row: odd rows run right, even rows left."""
    return [(row, col) for col in range(cols)][:: 1 if row % 2 else -1]
