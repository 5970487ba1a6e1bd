"""From text to a board of tiles."""

import contextlib
import math
import re
from typing import Any

from puzzlekit import reading
from puzzlekit.reading import Table
from puzzlekit.state import ParseError
from puzzlekit.tiles.rules import MAX_SIDE, MIN_SIDE, Board, Cells, solved
from puzzlekit.wording import counted, shortened

_BLANK_MARKS = "".join(reading.EMPTY_MARKS) + "x×*#■○〇"
_BLANK_WORDS = {"-1", "none", "null", "nan", "blank", "空", "空白", "空格"}
_RULED_LINE = re.compile(r"(?=.*?[-=─━═]{2})[-=+|:\s─-╿]{4,}+")
_SIZE_LINE = re.compile(r"(\d\d?)(?:(?: ?[xX×*] ?| )(\d\d?))?")


def parse(text: Any, goal: Any = None) -> Board:
    """A board from its text: numbers, a row a line, with 0 for the blank.

    A square board may be all on one line, or a flat tuple. `goal` is another board of the same
    size. Left out, it is 1, 2, 3 and so on, with the blank last.
    """
    cells, cols = _read(text)
    rows = len(cells) // cols
    if goal is None:
        return Board(cells, cols, solved(rows, cols).cells)
    try:
        wanted, goal_cols = _read(goal, cols)
    except ParseError as error:
        raise ParseError(f"In the goal: {error}") from None
    if (len(wanted), goal_cols) != (len(cells), cols):
        size = f"{len(wanted) // goal_cols} by {goal_cols}"
        raise ParseError(f"The goal is {size}, but the board is {rows} by {cols}.")
    return Board(cells, cols, wanted)


def _read(source: Any, cols: int | None = None) -> tuple[Cells, int]:
    if isinstance(source, Board):
        return source.cells, source.cols

    def build(lines: list[str]) -> tuple[Cells, int]:
        rows = [
            row for row in filter(reading.holds_something, lines) if not _RULED_LINE.fullmatch(row)
        ]
        return _below_its_size(rows) or _board(rows, cols)

    return reading.read(source, lambda letters, _: _number(letters) == 0, build)


def _below_its_size(rows: list[str]) -> tuple[Cells, int] | None:
    """Files often begin with "3" or "2 x 3". It is a size only if such a board follows."""
    if rows and (size := _SIZE_LINE.fullmatch(re.sub(r"[\s,;]+", " ", rows[0]).strip())):
        height, width = int(size[1]), int(size[2] or size[1])
        with contextlib.suppress(ParseError):
            cells, cols = _board(rows[1:], width)
            if (len(cells), cols) == (height * width, width):
                return cells, cols
    return None


def _board(rows: list[str], cols: int | None) -> tuple[Cells, int]:
    if len(rows) == 1:
        parts = re.split("[;|]", rows[0].strip(" ;|"))
        if all(len(part) > 1 for part in reading.table(parts)):  # rows on one line: 1 2; 3 0
            rows = parts
    grid = reading.trimmed(reading.table(rows))
    if grid and reading.is_numbering(grid[0]) and grid[0][-1].isalpha():  # a spreadsheet's A, B, C
        del grid[0]
    if not grid:
        raise ParseError("There are no tiles. Expected numbers, a row a line, and 0 for the blank.")
    if all(len(row) == 1 for row in grid):
        grid = [list(row[0]) for row in grid]  # a digit a tile, as in 123/456/780
    grid = _folded(grid[0], cols) if len(grid) == 1 else _even(grid)
    if not (MIN_SIDE <= len(grid) <= MAX_SIDE and MIN_SIDE <= len(grid[0]) <= MAX_SIDE):
        raise ParseError(
            f"The board is {len(grid)} by {len(grid[0])}. "
            f"Expected from {MIN_SIDE} to {MAX_SIDE} rows, and the same for columns."
        )
    return _tiles(grid), len(grid[0])


def _folded(row: list[str], cols: int | None) -> Table:
    """One line as a square board, or as a goal for a board that is `cols` wide."""
    if not cols or len(row) % cols:
        cols = math.isqrt(len(row))
        if cols**2 != len(row):
            raise ParseError(
                f"One line of {counted(len(row), 'cell')} does not make a square, so it is not "
                "clear where the rows end. Put each row on its own line, or / between rows."
            )
    return [row[start : start + cols] for start in range(0, len(row), cols)]


def _even(grid: Table) -> Table:
    """Rows of one length. A separator at the end of a full row means nothing."""
    filled = [max((at for at, cell in enumerate(row, 1) if cell), default=0) for row in grid]
    cols = max(filled)
    for number, row in enumerate(grid, 1):
        if len(row) < cols:
            raise ParseError(
                f"Row {number} has {counted(len(row), 'cell')}, but row {filled.index(cols) + 1} "
                f"has {cols}. Expected rows of one length, with 0 for the blank."
            )
    return [row[:cols] for row in grid]


def _tiles(grid: Table) -> Cells:
    size = len(grid) * len(grid[0])
    places: dict[int, str] = {}
    for row, cells in enumerate(grid, 1):
        for col, cell in enumerate(cells, 1):
            number, place = _number(cell), f"row {row}, column {col}"
            if number is None or number > size:
                raise ParseError(
                    f"At {place}: expected a tile from 1 to {size - 1}, or 0 for the blank, "
                    f"found {shortened(cell, 20)!r}."
                )
            tile = number % size  # some write the blank as the last number: 16 on a 15-puzzle
            if tile in places:
                name = f"tile {tile}" if tile else f"a blank (0, {size} or an empty cell)"
                raise ParseError(
                    f"There is {name} at {places[tile]} and again at {place}. "
                    f"Expected each tile from 1 to {size - 1} once, and one blank."
                )
            places[tile] = place
    return tuple(places)


def _number(cell: str) -> int | None:
    if re.fullmatch(r"\d{1,4}(\.\d*)?([eE]\+?0?\d)?", cell):  # NumPy saves 12 as 1.200e+01
        return int(float(cell)) if float(cell).is_integer() else None
    return 0 if not cell.lower().strip(_BLANK_MARKS) or cell.lower() in _BLANK_WORDS else None
