"""The rules of the sliding puzzle: slide tiles into the blank until they are in order.

      1 2 3                     1 2 3
      4 0 6    slide 5, then 8  4 5 6      0 is the blank. A move is the number of a tile
      7 5 8                     7 8 0      that is next to it.

A board is stored as one flat tuple in reading order, so the cell in `row` and `col` has the index
`row * cols + col`. Only half of all arrangements can be solved: see `why_impossible`.

    >>> from puzzlekit import tiles
    >>> board = tiles.parse("123/406/758")
    >>> board.cells
    (1, 2, 3, 4, 0, 6, 7, 5, 8)
    >>> board.after(5).after(8).is_goal()
    True
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from puzzlekit.grid import distance
from puzzlekit.reading import clean, whole_number
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief, counted

Cells = tuple[int, ...]

MIN_SIDE, MAX_SIDE = 2, 10
MAX_SHUFFLE = 100_000


@dataclass(frozen=True, slots=True, repr=False)
class Board(State):
    """Where every tile is. A board never changes: `after` makes a new one."""

    cells: Cells
    cols: int
    goal: Cells  # the cells of the solved board

    view = "puzzlekit.tiles.view:TilesView"

    @property
    def rows(self) -> int:
        return len(self.cells) // self.cols

    def moves(self) -> list[int]:
        """The tiles above, left of, right of and below the blank.

        >>> board.moves()
        [2, 4, 6, 5]
        """
        cells = self.cells
        return [cells[cell] for cell in touching(self.rows, self.cols)[cells.index(0)]]

    def after(self, move: Any) -> Self:
        """The board on which that tile and the blank have changed places.

        >>> board.after(2)
        <Tiles 1 0 3 / 4 2 6 / 7 5 8>
        """
        tile = move if type(move) is int else _read_move(move)
        if not 0 < tile < len(self.cells):
            raise IllegalMove(f"The tiles on this board are 1 to {len(self.cells) - 1}.")
        cells = list(self.cells)
        cell, blank = cells.index(tile), cells.index(0)
        if cell not in touching(self.rows, self.cols)[blank]:
            raise IllegalMove(f"Tile {tile} cannot slide: it is not next to the gap.")
        cells[blank], cells[cell] = tile, 0
        return type(self)(tuple(cells), self.cols, self.goal)

    def is_goal(self) -> bool:
        return self.cells == self.goal

    def why_impossible(self) -> str | None:
        """The parity argument, if it shows that this board cannot be solved.

        Swaps plus steps is an invariant: no move changes whether that sum is odd or even.
        """
        swaps = _swaps_to_sort(self.cells, self.goal)
        steps = apart(self.cells.index(0), self.goal.index(0), self.cols)
        if swaps % 2 == steps % 2:
            return None
        return (
            f"The parity is wrong. This board is {counted(swaps, 'swap')} from the goal, and the "
            f"blank is {counted(steps, 'step')} from its place. Every move is one swap and one "
            "step, so one of these numbers is always odd, and they are never both zero."
        )

    def __hash__(self) -> int:
        return hash(self.cells)

    def __str__(self) -> str:
        width = len(str(len(self.cells) - 1))
        numbers = [str(tile).rjust(width) for tile in self.cells]
        starts = range(0, len(numbers), self.cols)
        return "\n".join(" ".join(numbers[start : start + self.cols]) for start in starts)

    def __repr__(self) -> str:
        return f"<Tiles {' '.join(str(self).replace(chr(10), ' / ').split())}>"


def solved(rows: int, cols: int) -> Board:
    """1, 2, 3 and so on, with the blank last.

    >>> solved(2, 3)
    <Tiles 1 2 3 / 4 5 0>
    """
    rows = whole_number("rows", rows, MIN_SIDE, MAX_SIDE)
    cols = whole_number("cols", cols, MIN_SIDE, MAX_SIDE)
    cells = (*range(1, rows * cols), 0)
    return Board(cells, cols, cells)


def shuffled(rows: int, cols: int, seed: int | None = None, moves: int | None = None) -> Board:
    """A board that can be solved and is not solved yet: any of them with equal chance.

    With `moves`, it is that many random moves from the goal, and a shorter way back may exist.

    >>> shuffled(3, 3, seed=1) == shuffled(3, 3, seed=1)
    True
    """
    return mixed(solved(rows, cols), seed, moves)


def mixed(goal: Board, seed: int | None, moves: int | None) -> Board:
    """`shuffled`, for any goal."""
    chance = Seeded(settle_seed(seed))
    if moves is not None:
        return _walked(goal, whole_number("moves", moves, 1, MAX_SHUFFLE), chance)
    while True:  # half of all arrangements will do, so this takes two tries on average
        board = Board(tuple(chance.shuffled(goal.cells)), goal.cols, goal.goal)
        if is_solvable(board) and not board.is_goal():
            return board


def is_solvable(board: Board) -> bool:
    """Whether sliding can reach the goal. Swapping any two tiles changes the answer.

    >>> is_solvable(tiles.parse("123/456/780")), is_solvable(tiles.parse("123/456/870"))
    (True, False)
    """
    return require_board(board).why_impossible() is None


def require_board(board: Any) -> Board:
    if not isinstance(board, Board):
        kind = type(board).__name__
        raise TypeError(f"Expected a board of tiles, not {kind}. Make one with tiles.parse.")
    return board


@cache
def touching(rows: int, cols: int) -> tuple[Cells, ...]:
    """For each cell, the cells that share a side with it.

    >>> touching(2, 2)
    ((1, 2), (0, 3), (0, 3), (1, 2))
    """
    cells = range(rows * cols)
    return tuple(tuple(other for other in cells if apart(cell, other, cols) == 1) for cell in cells)


def apart(cell: int, other: int, cols: int) -> int:
    """The Manhattan distance between two cells, given by their indexes.

    >>> apart(0, 8, cols=3)
    4
    """
    return distance(divmod(cell, cols), divmod(other, cols))


def _walked(board: Board, moves: int, chance: Seeded) -> Board:
    """A random walk that never takes back its last move, and does not end on the goal."""
    last = None
    for left in reversed(range(moves)):
        onward = [tile for tile in board.moves() if tile != last]
        if left == 0:  # a walk can come full circle; on 2x2 the only other move is the way back
            onward = [t for t in onward if not board.after(t).is_goal()] or [last or 0]
        last = chance.choice(onward)
        board = board.after(last)
    return board


def _swaps_to_sort(cells: Cells, goal: Cells) -> int:
    """How often two cells, neighbours or not, must be swapped to make the goal."""
    pile, swaps = list(cells), 0
    for cell, tile in enumerate(goal):
        if pile[cell] != tile:
            other = pile.index(tile)
            pile[cell], pile[other] = tile, pile[cell]
            swaps += 1
    return swaps


def _read_move(move: Any) -> int:
    if hasattr(move, "__index__") and not isinstance(move, bool):
        return int(move)
    text = clean(move[:1000]) if isinstance(move, str) else ""
    if re.fullmatch(r"\s*\d{1,3}\s*", text):
        return int(text)
    raise IllegalMove(f"A move is the number of a tile, not {brief(move)}.")
