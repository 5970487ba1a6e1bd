"""From text to a Klotski board and its goal."""

import re
from collections import Counter, defaultdict
from string import ascii_uppercase
from typing import Any

from puzzlekit.klotski.notations import Grid, read_grid, where
from puzzlekit.klotski.rules import (
    METRICS,
    Board,
    Box,
    Cell,
    Piece,
    all_cells,
    rim,
    shape_of,
    shifted,
)
from puzzlekit.state import ParseError
from puzzlekit.wording import shortened

DAUGHTER = all_cells(2, 2)
_SPARE_LABELS = [letter + digit for digit in ("", "1", "2", "3") for letter in ascii_uppercase]


def parse(text: Any, goal: Any = None, metric: str = "line") -> Board:
    """A board from its text: a letter a piece, `.` for an empty cell, a row a line.

    `goal` is a grid of the same size that shows where some pieces must end up. Left out, the
    2x2 piece must reach the bottom centre. `metric` is what counts as one move: "step", "line"
    or "piece".
    """
    if not isinstance(metric, str) or metric.strip().lower() not in METRICS:
        raise ValueError(f'metric must be "step", "line" or "piece", not {metric!r}.')
    grid = read_grid(text)
    pieces = _pieces(grid)
    wanted = _door_goal(grid, pieces) if goal is None else _drawn_goal(goal, grid, pieces)
    box = Box(grid.rows, grid.cols, wanted, metric.strip().lower())
    return Board(box, _printable(pieces))


def _pieces(grid: Grid) -> dict[Piece, str]:
    cells: defaultdict[str, set[Cell]] = defaultdict(set)
    for cell, label in grid.labels.items():
        if label in ("#", "\ufffd"):
            raise ParseError(f"At {where(cell)}: expected a letter or a dot, found {label}.")
        cells[label].add(cell)
    pieces = {frozenset(piece): label for label, piece in cells.items()}
    for piece, label in pieces.items():
        _check_in_one_part(piece, label)
        for cell in sorted(rim(piece) & grid.labels.keys()):
            if grid.labels[cell].lower() == label.lower():
                raise ParseError(
                    f"{label!r} touches {grid.labels[cell]!r} at {where(cell)}: that could be one "
                    "piece or two. Use the same case for one piece, or another letter for two."
                )
    if not pieces:
        raise ParseError("The grid has no pieces. Expected a letter for each piece.")
    return pieces


def _check_in_one_part(piece: Piece, label: str) -> None:
    part = frozenset([min(piece)])
    while more := rim(part) & piece:
        part |= more
    if part != piece:
        raise ParseError(
            f"{shortened(label, 20)!r} is at {where(min(part))} and at {where(min(piece - part))}, "
            "which are not joined, so it is not clear which cells make a piece. "
            "Give each piece a letter of its own, and write . for an empty cell."
        )


def _door_goal(grid: Grid, pieces: dict[Piece, str]) -> frozenset[Piece]:
    if DAUGHTER not in map(shape_of, pieces):
        raise ParseError("There is no 2x2 piece to bring to the door. Add one, or pass goal=.")
    if grid.door is None and grid.cols % 2:
        raise ParseError(f"A box {grid.cols} wide has no centre for a 2x2 piece. Pass goal=.")
    left = grid.cols // 2 - 1 if grid.door is None else grid.door
    if left > grid.cols - 2:
        raise ParseError("The door in the bottom wall lies outside the box.")
    return frozenset([shifted(DAUGHTER, grid.rows - 2, left)])


def _drawn_goal(goal: Any, board: Grid, pieces: dict[Piece, str]) -> frozenset[Piece]:
    try:
        grid = read_grid(goal)
        wanted = _pieces(grid)
    except ParseError as error:
        raise ParseError(f"In the goal: {error}") from None
    if (grid.rows, grid.cols) != (board.rows, board.cols):
        raise ParseError(
            f"The goal is {grid.rows} by {grid.cols}, the board {board.rows} by {board.cols}."
        )
    spare = Counter(map(shape_of, pieces))
    for piece in wanted:
        spare[shape_of(piece)] -= 1
        if spare[shape_of(piece)] < 0:
            raise ParseError(f"The board has no piece to fill the goal at {where(min(piece))}.")
    return frozenset(wanted)


def _printable(pieces: dict[Piece, str]) -> dict[Piece, str]:
    """Keep the labels if every font can show them and they read back the same. Else use A, B, …"""
    labels = list(pieces.values())
    plain = all(re.fullmatch("[A-Za-z1-9]", label) for label in labels)
    distinct = len({label.upper() for label in labels}) == len(labels)
    if plain and distinct:
        return {piece: label.upper() for piece, label in pieces.items()}
    return dict(zip(pieces, _SPARE_LABELS))
