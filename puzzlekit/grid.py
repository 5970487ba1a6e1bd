"""Cells and directions, as every game on a grid writes them."""

Cell = tuple[int, int]  # (row, column), from 0 at the top left

DIRECTIONS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
DIRECTION_WORDS = {step: word for word, step in DIRECTIONS.items()}


def distance(a: Cell, b: Cell) -> int:
    """Manhattan distance: the steps between two cells if nothing is in the way.

    >>> distance((0, 0), (2, 3))
    5
    """
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def cell_name(cell: Cell) -> str:
    """A cell as moves write it.

    >>> cell_name((3, 1))
    'b4'
    """
    return f"{column_name(cell[1])}{cell[0] + 1}"


def column_name(col: int) -> str:
    return chr(ord("a") + col % 26) * (1 + col // 26)


def where(cell: Cell) -> str:
    """A cell as a person counts it, from 1."""
    return f"row {cell[0] + 1}, column {cell[1] + 1}"
