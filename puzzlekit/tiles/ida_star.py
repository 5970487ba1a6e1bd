"""The tuned search for a shortest solution: IDA* with pattern tables, thousands of boards a step.

It is depth first over batches. Each batch holds boards of one depth as NumPy arrays, and the
boards among their children that keep within the bound make the next batch.
"""

from itertools import count
from typing import NamedTuple

import numpy as np

from puzzlekit.limits import Budget
from puzzlekit.tiles.patterns import Patterns
from puzzlekit.tiles.rules import Board, apart, touching

_BATCH = 4096
_NOWHERE = 16  # where the blank was before the first move


class Batch(NamedTuple):
    cells: np.ndarray  # each board as one number, with four bits for the tile on each cell
    trail: np.ndarray  # 16 times the cell that the blank has just left, plus the one it is on
    placements: list[np.ndarray]  # for each way of looking up the tables
    parents: np.ndarray  # each board's place in the batch before
    before: "Batch | None"
    depth: int


def shortest_moves(board: Board, patterns: Patterns, budget: Budget) -> list[int]:
    """The board must be solvable, and not solved."""
    search = _Search(board, patterns, budget)
    estimate = patterns.estimate(board)
    steps = apart(board.cells.index(0), board.goal.index(0), board.cols)
    # The blank must end at home, so all solutions are odd or all are even: bounds go up in twos.
    bounds = count(estimate + (estimate + steps) % 2, 2)
    return next(filter(None, map(search.within, bounds)))


class _Search:
    def __init__(self, board: Board, patterns: Patterns, budget: Budget) -> None:
        self.patterns, self.budget = patterns, budget
        self.onward = np.full((16 * _NOWHERE + 16, 4), -1)  # by trail: never straight back
        for blank, near in enumerate(touching(board.rows, board.cols)):
            for last in (*near, _NOWHERE):
                cells = [cell for cell in near if cell != last]
                self.onward[16 * last + blank, : len(cells)] = cells
        self.changes = []  # to the placements, by tile, then the cell it enters, then the one left
        for terms in patterns.terms:
            padded = np.pad(terms, (0, 16 - len(terms)))
            self.changes.append((padded[:, :, None] - padded[:, None, :]).ravel())
        packed = sum(tile << 4 * cell for cell, tile in enumerate(board.cells))
        self.start = Batch(
            np.array([packed], np.uint64).view(np.int64),
            np.array([16 * _NOWHERE + board.cells.index(0)]),
            [np.array([placements]) for placements in patterns.placements(board)],
            np.array([0]),
            None,
            0,
        )

    def within(self, bound: int) -> list[int] | None:
        stack = [(self.start, 0)]  # batches, each with its first board that is not yet expanded
        while stack:
            batch, first = stack.pop()
            if batch.depth == bound:  # only the goal has an estimate of zero
                return _moves_to(batch)
            if first + _BATCH < len(batch.cells):
                stack.append((batch, first + _BATCH))
            children = self._children(batch, first, bound - batch.depth - 1)
            if len(children.cells):
                stack.append((children, 0))
        return None

    def _children(self, batch: Batch, first: int, moves_left: int) -> Batch:
        onward = self.onward.take(batch.trail[first : first + _BATCH], axis=0).ravel()
        options = np.flatnonzero(onward >= 0)
        self.budget.spend(len(onward) // 4, len(options))
        parents, cell = first + (options >> 2), onward[options]
        cells, trail = batch.cells[parents], (batch.trail[parents] & 15) << 4 | cell
        slide = (cells >> 4 * cell & 15) << 8 | trail
        placements: list[np.ndarray] = []
        for old, change in zip(batch.placements, self.changes):
            placements.append(old[parents] + change[slide])
            keep = np.flatnonzero(self.patterns.look_up(placements[-1]) <= moves_left)
            parents, slide, placements = parents[keep], slide[keep], [p[keep] for p in placements]
        tile, blank, cell = slide >> 8, slide >> 4 & 15, slide & 15
        cells = batch.cells[parents] ^ tile << 4 * cell ^ tile << 4 * blank
        return Batch(cells, slide & 255, placements, parents, batch, batch.depth + 1)


def _moves_to(batch: Batch) -> list[int]:
    """The tiles that were moved on the way to a batch's first board."""
    moves, index = [], 0
    while batch.before:
        left = int(batch.trail[index]) >> 4  # the tile now stands where the blank was
        moves.append(int(batch.cells[index]) >> 4 * left & 15)
        batch, index = batch.before, int(batch.parents[index])
    return moves[::-1]
