"""The tuned Klotski search: breadth first, with each board packed into one integer.

A box of n cells gives the integer several fields of n bits. The lowest marks the empty cells,
and each shape has one that marks the first cell of every piece of that shape. A move is then
a single XOR, and which moves are possible depends almost wholly on the empty cells, so it is
worked out once for each pattern of them.
"""

from collections.abc import Iterable
from itertools import pairwise

from puzzlekit.grid import DIRECTIONS, Cell
from puzzlekit.klotski.rules import Board, Move, Piece, all_cells, shape_of, shifted
from puzzlekit.limits import Budget, OutOfBudget
from puzzlekit.search.problem import path_to
from puzzlekit.search.result import Result, report, solved_by

MAX_CACHED = 20_000  # patterns of empty cells; a roomy box has millions
_BATCH = 256  # boards expanded between two looks at the budget


class Packing:
    """Packs the boards of one puzzle, and finds the moves of a packed board."""

    def __init__(self, board: Board) -> None:
        box = board.box
        self.cols, self.size, self.metric = box.cols, box.rows * box.cols, box.metric
        self.empty_field = (1 << self.size) - 1
        self.shapes = list(dict.fromkeys(map(shape_of, board.pieces)))
        cells = all_cells(box.rows, box.cols)
        places = [shifted(shape, *cell) for shape in self.shapes for cell in sorted(cells)]
        self.marks = {place: self._mark(place) for place in places if place <= cells}
        self.covers = {mark: self._bits(place) for place, mark in self.marks.items()}
        self.steps = {  # for each place: (direction, the place one cell that way)
            mark: [
                (direction, self.marks[onward])
                for direction in DIRECTIONS.values()
                if (onward := shifted(place, *direction)) in self.marks
            ]
            for place, mark in self.marks.items()
        }
        self.goal = sum(self.marks[piece] for piece in box.goal)
        self.cache: dict[int, tuple[int, dict[int, list[int]], dict[int, list[int]]]] = {}
        self.cached = 0

    def pack(self, pieces: Iterable[Piece]) -> int:
        marks = [self.marks[piece] for piece in pieces]
        return sum(marks) + self.empty_field - sum(self.covers[mark] for mark in marks)

    def changes(self, packed: int) -> list[int]:
        """What to XOR with a packed board for each of its moves."""
        empty = packed & self.empty_field
        if empty not in self.cache:
            if self.cached > MAX_CACHED:
                self.cache.clear()
                self.cached = 0
            movable = sum(mark for mark in self.covers if self._can_move(mark, empty))
            self.cache[empty] = movable, {}, {}
        movable, by_pieces, by_piece = self.cache[empty]
        present = packed & movable
        if present not in by_pieces:
            self.cached += 1
            by_pieces[present] = found = []
            rest = present
            while rest:
                mark = rest & -rest
                rest ^= mark
                if mark not in by_piece:
                    by_piece[mark] = self._slides(mark, empty)
                found += by_piece[mark]
        return by_pieces[present]

    def move_between(self, packed: int, child: int) -> Move:
        moved = (packed ^ child) & ~self.empty_field
        return Move(self._cell(moved & packed), self._cell(moved & child))

    def _can_move(self, mark: int, empty: int) -> bool:
        covers = self.covers
        if covers[mark] & empty:
            return False
        blocked = ~(empty | covers[mark])
        return any(not covers[onward] & blocked for _, onward in self.steps[mark])

    def _slides(self, mark: int, empty: int) -> list[int]:
        blocked = ~(empty | self.covers[mark])
        seen = {mark}
        frontier: list[tuple[int, Cell | None]] = [(mark, None)]
        for place, heading in frontier:
            for direction, onward in self.steps[place]:
                allowed = heading is None or self.metric == "piece"
                allowed = allowed or (self.metric == "line" and direction == heading)
                if allowed and onward not in seen and not self.covers[onward] & blocked:
                    seen.add(onward)
                    frontier.append((onward, direction))
        return [mark ^ to ^ self.covers[mark] ^ self.covers[to] for to, _ in frontier[1:]]

    def _bits(self, cells: Iterable[Cell]) -> int:
        return sum(1 << (row * self.cols + col) for row, col in cells)

    def _mark(self, piece: Piece) -> int:
        return self._bits([min(piece)]) << self.size * (1 + self.shapes.index(shape_of(piece)))

    def _cell(self, mark: int) -> Cell:
        return divmod((mark.bit_length() - 1) % self.size, self.cols)


def solve(
    state: Board,
    seconds: float | None = None,
    *,
    max_states: int | None = None,
    budget: Budget | None = None,
) -> Result:
    """A shortest solution in the board's metric, or the proof that there is none."""
    if not isinstance(state, Board):
        raise TypeError("solve needs a Klotski board. Make one from text with klotski.parse.")
    budget = Budget.within(budget, seconds, max_states)
    packing = Packing(state)
    try:
        path = _shortest(packing, packing.pack(state.pieces), budget)
    except OutOfBudget as limit:
        return report("gave up", budget, reason=str(limit), name="klotski.solve")
    if path is None:
        proof = f"All {budget.expanded:,} positions that can be reached were tried."
        return report("impossible", budget, reason=proof, name="klotski.solve")
    moves = [packing.move_between(*pair) for pair in pairwise(path)]
    return solved_by(state, moves, budget, shortest=True, name="klotski.solve")


def _shortest(packing: Packing, start: int, budget: Budget) -> list[int] | None:
    goal, changes_of = packing.goal, packing.changes
    if start & goal == goal:
        return [start]
    parents: dict[int, int | None] = {start: None}
    queue, done = [start], 0
    while batch := queue[done : done + max(1, int(min(_BATCH, budget.max_states - done)))]:
        budget.spend(len(batch))
        done += len(batch)
        generated = 0
        for packed in batch:
            changes = changes_of(packed)
            generated += len(changes)
            for change in changes:
                child = packed ^ change
                if child not in parents:
                    parents[child] = packed
                    if child & goal == goal:
                        budget.expanded -= len(batch) - batch.index(packed) - 1
                        budget.generated += generated
                        return path_to(child, parents)
                    queue.append(child)
        budget.generated += generated
    return None
