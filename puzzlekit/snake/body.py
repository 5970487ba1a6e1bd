"""A snake's cells, kept so that a move takes the same time and memory at any length.

Copying a long body at every move would make a game's history grow with the square of its length.
Instead, each body shares nearly all its cells with the body that it came from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from puzzlekit.snake.grid import Cell


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Body:
    cols: int
    length: int
    covered: int  # a bit for each cell under the snake
    newer: Any  # the cells by the head, as nested pairs: (head, (neck, (... None)))
    older: tuple[Cell, ...]  # the rest. Its last cells may have been left behind...
    kept: int  # ...so only this many count

    @classmethod
    def of(cls, cells: Sequence[Cell], cols: int) -> Self:
        covered = sum(1 << row * cols + col for row, col in cells)
        return cls(cols, len(cells), covered, None, tuple(cells), len(cells))

    @property
    def head(self) -> Cell:
        return (self.newer or self.older)[0]

    @property
    def tail(self) -> Cell:
        return self.older[self.kept - 1]

    @property
    def cells(self) -> tuple[Cell, ...]:
        return _unpacked(self)

    def __contains__(self, cell: Cell) -> bool:
        return bool(self.covered & self._bit(cell))

    def moved(self, head: Cell, grow: bool) -> "Body":
        covered = self.covered if grow else self.covered ^ self._bit(self.tail)
        newer, kept = (head, self.newer), self.kept - (not grow)
        body = Body(
            self.cols, self.length + grow, covered | self._bit(head), newer, self.older, kept
        )
        return body if kept else Body.of(body.cells, self.cols)  # one copy in `length` moves

    def _bit(self, cell: Cell) -> int:
        return 1 << cell[0] * self.cols + cell[1]

    def __reduce__(self) -> tuple[Any, ...]:  # the pairs nest too deeply to be copied as they are
        return Body.of, (self.cells, self.cols)


@lru_cache(maxsize=16)
def _unpacked(body: Body) -> tuple[Cell, ...]:
    cells, pair = [], body.newer
    while pair:
        cell, pair = pair
        cells.append(cell)
    return (*cells, *body.older[: body.kept])
