"""Additive pattern databases: for a group of tiles, the fewest moves of theirs to get home.

A placement of a group is one number, with four bits for the cell of each of its tiles. That
number is the index into the group's table. No move belongs to two groups, so tables add up.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from puzzlekit.limits import Budget
from puzzlekit.tiles.cache import load_or_build
from puzzlekit.tiles.rules import Board, Cells, touching

FIFTEEN_GROUPS = ((1, 4, 5, 8, 9, 12), (2, 3, 6, 7, 10, 11), (13, 14, 15))  # with the blank first
UNREACHED = 255
_BATCH = 1 << 15  # placements at a time: few enough to stay in the processor's cache

_loaded: dict[tuple[int, int, int], list[np.ndarray]] = {}


def has_tables(board: Board) -> bool:
    return max(board.rows, board.cols) <= 4 or len(board.cells) <= 12


class Patterns:
    """The tables for one goal, and how to read a board's placements.

    Tables know a tile only by its home. A board is flipped or turned until its blank's home lies
    top left, so that many goals share their tables. Where there are two ways to do that, both are
    looked up and the higher estimate wins.
    """

    def __init__(self, goal: Cells, cols: int) -> None:
        rows, blank = len(goal) // cols, goal.index(0)
        turns = _symmetries(rows, cols)
        self.key = rows, cols, min(turn[blank] for turn in turns)
        self.groups = _groups(*self.key)
        self.tables: list[np.ndarray] = []
        homes = sum(self.groups, ())
        # terms[way][tile][cell] is what a tile on that cell adds to the placements of all groups.
        self.terms = [
            [
                [cell << 4 * homes.index(turn[goal.index(tile)]) if tile else 0 for cell in turn]
                for tile in range(len(goal))
            ]
            for turn in [turn for turn in turns if turn[blank] == self.key[2]][:2]
        ]

    def placements(self, board: Board) -> list[int]:
        return [sum([way[t][cell] for cell, t in enumerate(board.cells)]) for way in self.terms]

    def look_up(self, placements: "int | np.ndarray") -> np.ndarray:
        """The sum over the tables, for one board's placements or for an array of them."""
        total = np.uint8(0)
        for group, table in zip(self.groups, self.tables):
            total = total + table[placements & len(table) - 1]
            placements = placements >> 4 * len(group)
        return total  # type: ignore[return-value]

    def estimate(self, board: Board) -> int:
        return int(max(map(self.look_up, self.placements(board))))


def patterns_for(board: Board, budget: Budget | None = None, bar: bool = True) -> Patterns:
    """Ready to use. The first call for a size loads its tables, or builds them within `budget`."""
    patterns = _patterns(board.goal, board.cols) if has_tables(board) else None
    if not patterns:
        raise ValueError("Pattern tables are for boards up to 4 by 4, and for 2 by 5 and 2 by 6.")
    if not patterns.tables:
        if patterns.key not in _loaded:
            _loaded[patterns.key] = _tables(patterns, budget or Budget(math.inf), bar)
        patterns.tables = _loaded[patterns.key]
    return patterns


_patterns = lru_cache(maxsize=32)(Patterns)


def _tables(patterns: Patterns, budget: Budget, bar: bool) -> list[np.ndarray]:
    (rows, cols, blank), groups = patterns.key, patterns.groups
    sizes = [16 ** len(group) for group in groups]
    whole = np.full(sum(sizes), UNREACHED, np.uint8)
    tables = np.split(whole, np.cumsum(sizes)[:-1])

    def build() -> Iterator[float]:
        done, total = 0, sum(math.perm(rows * cols, len(group)) for group in groups)
        for group, table in zip(groups, tables):
            for filled in fill(table, rows, cols, group, blank):
                done += filled
                yield done / total

    if rows * cols < 12:  # built sooner than a file is read
        list(build())
    else:
        load_or_build(f"patterns-{rows}x{cols}-{blank}", whole.data, build, budget, bar)
    return tables


def fill(table: np.ndarray, rows: int, cols: int, group: Cells, blank: int) -> Iterator[int]:
    """Search breadth first from the goal, yielding how many entries each batch has filled.

    Moving other tiles is free, so a state is a placement and the room in which the blank roams.
    Sets of cells, such as a room, are bit masks.
    """
    rooms, steps = _rooms(rows, cols), _steps(rows, cols)
    seen = np.zeros(len(table), np.uint16)  # for each placement, where the blank has been
    home = sum(cell << 4 * slot for slot, cell in enumerate(group))
    seen[home], table[home] = rooms[sum(1 << cell for cell in group) << 4 | blank], 0
    frontier, depth = np.array([home << 16 | int(seen[home])]), 0
    while len(frontier):
        found, depth = [], depth + 1
        for batch in np.split(frontier, range(_BATCH, len(frontier), _BATCH)):
            placements, room = (batch >> 16).astype(np.int32), batch.astype(np.uint16)
            places = [(placements >> 4 * slot & 15).astype(np.uint16) for slot in range(len(group))]
            bits = [np.uint16(1) << place for place in places]
            taken, filled = np.bitwise_or.reduce(bits), 0
            for slot, (place, bit) in enumerate(zip(places, bits)):
                for step, allowed in steps:
                    target = bit << step if step > 0 else bit >> -step
                    can = np.flatnonzero(target & room & allowed != 0)
                    moved = placements[can] + (step << 4 * slot)
                    been = seen.take(moved)
                    new = np.flatnonzero(been & bit[can] == 0)  # the blank goes where the tile was
                    can, moved, been = can[new], moved[new].astype(np.int64), been[new]
                    walls = (taken[can] ^ bit[can] ^ target[can]).astype(np.int32)
                    new_room = rooms.take(walls << 4 | place[can])
                    seen[moved] = been | new_room
                    first = moved[been == 0]
                    table[first] = depth
                    filled += len(first)
                    found.append(moved << 16 | new_room)
            yield filled
        frontier = np.sort(np.concatenate(found))  # in order, the tables are read far faster


def _steps(rows: int, cols: int) -> list[tuple[int, int]]:
    """Each direction as a change of index, with the cells that can be entered that way."""
    near = touching(rows, cols)
    return [
        (step, sum(1 << cell for cell in range(rows * cols) if cell - step in near[cell]))
        for step in (-cols, -1, 1, cols)
    ]


@lru_cache(maxsize=1)
def _rooms(rows: int, cols: int) -> np.ndarray:
    """At `walls << 4 | cell`: the cells that can be reached from that one, by flood fill."""
    index = np.arange(16 << rows * cols)
    free, room = (~index >> 4).astype(np.uint16), (1 << (index & 15)).astype(np.uint16)
    for _ in range(rows * cols):
        for step, allowed in _steps(rows, cols):
            room |= (room << step if step > 0 else room >> -step) & allowed & free
    return room


def _groups(rows: int, cols: int, blank: int) -> list[Cells]:
    """The homes of each group's tiles. Tiles that live close together hinder each other most."""
    if rows == cols == 4:
        groups: list[Cells] = list(FIFTEEN_GROUPS)
    else:
        cells = sorted(range(1, rows * cols), key=lambda cell: cell % cols if cols > rows else cell)
        groups = [tuple(cells[: len(cells) // 2]), tuple(cells[len(cells) // 2 :])]
    return [tuple(0 if cell == blank else cell for cell in group) for group in groups]


def _symmetries(rows: int, cols: int) -> list[list[int]]:
    """Each way to flip or turn the box onto itself, as the cell to which each cell goes."""
    grid = np.arange(rows * cols).reshape(rows, cols)
    flips = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    return [turn.ravel().tolist() for turn in flips + [flip.T for flip in flips if rows == cols]]
