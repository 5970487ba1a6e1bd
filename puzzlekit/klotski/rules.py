"""The rules of Klotski: slide pieces in a box until the large one can leave by the door.

         a b c d
      1  H A A I      A letter is a piece, and a dot is an empty cell. A piece slides up,
      2  H A A I      down, left or right through empty cells, and never turns or jumps.
      3  J B B K      The puzzle is solved when A, the daughter, covers the two middle
      4  J N O K      cells of the last two rows.
      5  P . . Q

A piece is stored as the set of cells that it covers, and a board as a set of pieces. So two
boards are equal when they look the same, even if two pieces of one shape have changed places.
From the board above, 25,955 states can be reached. Named pieces would make far more.

    >>> from puzzlekit import klotski
    >>> board = klotski.classic()
    >>> board.moves()
    [b4-b5, c4-c5, a5-b5, a5-c5, d5-c5, d5-b5]
    >>> print(board.after("a5-c5"))
    HAAI
    HAAI
    JBBK
    JNOK
    ..PQ
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from puzzlekit.grid import DIRECTIONS, Cell, cell_name
from puzzlekit.reading import clean
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief

Piece = frozenset[Cell]
Route = tuple[Piece, ...]  # the places a piece passes through, from where it starts

MAX_SIDE = 10
# What counts as one move. The classic takes 116, 90 or 81 moves, in this order.
METRICS = {
    "step": "one piece, one cell",
    "line": "one piece, any distance in a straight line",
    "piece": "one piece, along any path",
}


class Move(NamedTuple):
    """A cell, and where the piece that covers it takes it: b4-b5, with a1 at the top left."""

    cell: Cell
    to: Cell

    def __str__(self) -> str:
        return f"{cell_name(self.cell)}-{cell_name(self.to)}"

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True)
class Puzzle:
    """Everything about a puzzle that no move changes."""

    rows: int
    cols: int
    goal: frozenset[Piece]  # solved when all of these are on the board
    metric: str


class Board(State):
    """Where every piece is. A board never changes: `after` makes a new one."""

    __slots__ = ("_box", "_labels", "_pieces")
    view = "puzzlekit.klotski.view:KlotskiView"

    def __init__(self, box: Puzzle, labels: Mapping[Piece, str]) -> None:
        self._box, self._labels, self._pieces = box, dict(labels), frozenset(labels)

    @property
    def box(self) -> Puzzle:
        return self._box

    @property
    def pieces(self) -> Mapping[Piece, str]:
        """Each piece with its letter. Letters follow their pieces, but `==` ignores them."""
        return MappingProxyType(self._labels)

    def moves(self) -> list[Move]:
        """Each piece that can move, in reading order, to each place that it can reach."""
        empty = self._empty()
        beside_a_gap = [piece for piece in self._pieces if not rim(piece).isdisjoint(empty)]
        return [
            Move(min(piece), min(place))
            for piece in sorted(beside_a_gap, key=min)
            for place in routes(piece, empty, self._box.metric)
        ]

    def after(self, move: Any) -> Self:
        """The board after a move.

        >>> board.after("b4-b5").after("b5-b4") == board
        True
        >>> board.after("b1-b2")
        Traceback (most recent call last):
        puzzlekit.state.IllegalMove: Another piece is in the way: ...
        """
        route = self.route(move)
        labels = self._labels.copy()
        labels[route[-1]] = labels.pop(route[0])
        return type(self)(self._box, labels)

    def is_goal(self) -> bool:
        """Whether the pieces of the goal are a subset of the pieces on the board."""
        return self._box.goal <= self._pieces

    def piece_at(self, cell: Cell) -> Piece | None:
        """The piece that covers a cell.

        >>> sorted(board.piece_at((2, 1)))
        [(2, 1), (2, 2)]
        """
        for piece in self._pieces:
            if cell in piece:
                return piece
        return None

    def reach(self, piece: Piece, metric: str) -> Mapping[Piece, Route]:
        """Where one move, counted that way, can take a piece, and by which route."""
        return routes(piece, self._empty(), metric)

    def route(self, move: Any) -> Route:
        """The way that a move takes its piece, cell by cell. Raises IllegalMove."""
        cell, to = move if isinstance(move, Move) else _read_move(move)
        piece = self.piece_at(cell)
        if piece is None:
            raise IllegalMove(f"There is no piece on {cell_name(cell)}.")
        place = shifted(piece, to[0] - cell[0], to[1] - cell[1])
        reachable = self.reach(piece, self._box.metric)
        if place not in reachable:
            raise IllegalMove(self._refusal(piece, place))
        return reachable[place]

    def _refusal(self, piece: Piece, place: Piece) -> str:
        """The rule that a move breaks."""
        if place == piece:
            return "A move must take a piece somewhere else."
        if not place <= all_cells(self._box.rows, self._box.cols):
            return "A piece must stay inside the box."
        if place in self.reach(piece, "piece"):
            return f"That is more than one move. Here a move is {METRICS[self._box.metric]}."
        return "Another piece is in the way: pieces slide through empty cells only."

    def _empty(self) -> frozenset[Cell]:
        return uncovered(self._box.rows, self._box.cols, self._pieces)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board) or self._pieces != other._pieces:
            return False
        return self._box is other._box or self._box == other._box

    def __hash__(self) -> int:
        return hash(self._pieces)

    def __str__(self) -> str:
        letters = {cell: label for piece, label in self._labels.items() for cell in piece}
        width = max(map(len, self._labels.values()))
        rows = [
            [letters.get((row, col), ".").ljust(width) for col in range(self._box.cols)]
            for row in range(self._box.rows)
        ]
        return "\n".join((" " if width > 1 else "").join(row).rstrip() for row in rows)

    def __repr__(self) -> str:
        return f"<Klotski {'/'.join(str(self).splitlines())}>"


@lru_cache(maxsize=16)  # a search asks about one board many times in a row
def uncovered(rows: int, cols: int, pieces: frozenset[Piece]) -> frozenset[Cell]:
    """The empty cells."""
    return all_cells(rows, cols).difference(*pieces)


@lru_cache(maxsize=8192)
def routes(piece: Piece, empty: frozenset[Cell], metric: str) -> Mapping[Piece, Route]:
    """The places that a piece can reach in one move, nearest first: a small breadth-first search.

    >>> piece, empty = frozenset({(0, 0)}), frozenset({(0, 1), (0, 2), (1, 2)})
    >>> [len(routes(piece, empty, metric)) for metric in ("step", "line", "piece")]
    [1, 2, 3]
    """
    room = empty | piece
    found: dict[Piece, Route] = {piece: (piece,)}
    frontier = [(piece, tuple(DIRECTIONS.values()))]
    for place, directions in frontier:  # the list grows while it is read, so it is a queue
        for direction in directions:
            onward = shifted(place, *direction)
            if onward <= room and onward not in found:
                found[onward] = (*found[place], onward)
                if metric == "line":  # it may go on, but only straight ahead
                    frontier.append((onward, (direction,)))
                elif metric == "piece":
                    frontier.append((onward, directions))
    return {place: route for place, route in found.items() if place != piece}


@lru_cache(maxsize=8192)
def shifted(piece: Piece, down: int, right: int) -> Piece:
    """The same piece somewhere else.

    >>> sorted(shifted(frozenset({(0, 0), (0, 1)}), 2, 1))
    [(2, 1), (2, 2)]
    """
    return frozenset((row + down, col + right) for row, col in piece)


@lru_cache(maxsize=8192)
def rim(piece: Piece) -> frozenset[Cell]:
    """The cells that touch a piece."""
    return frozenset().union(*(shifted(piece, *step) for step in DIRECTIONS.values())) - piece


def shape_of(piece: Piece) -> Piece:
    """The piece pushed into the top left corner."""
    top, left = corner_of(piece)
    return shifted(piece, -top, -left)


def corner_of(piece: Piece) -> Cell:
    """The top left of the smallest rectangle that holds a piece."""
    return min(row for row, _ in piece), min(col for _, col in piece)


@cache
def all_cells(rows: int, cols: int) -> Piece:
    return frozenset((row, col) for row in range(rows) for col in range(cols))


def _read_move(move: Any) -> Move:
    text = clean(move).lower() if isinstance(move, str) else ""
    found = re.fullmatch(r"\s*([a-z])(\d\d?)[\s,>→-]*([a-z])(\d\d?)\s*", text)
    if not found:
        raise IllegalMove(f"A move names a cell and where it goes, as in b4-b5, not {brief(move)}.")
    col, row, to_col, to_row = found.groups()
    return Move((int(row) - 1, ord(col) - ord("a")), (int(to_row) - 1, ord(to_col) - ord("a")))
