"""The rules of Snake: move, eat and grow. A wall or the snake's own body ends the game.

      .....              .....      H is the head, and * is the food. Each arrow is a part of
      >>H*.    R, eats   >>>H.      the body, and points towards the head.
      .....              .*...

On each move the head goes one cell up, down, left or right, and the tail leaves its cell. If the
head lands on the food, the tail stays, so the snake grows, and new food falls on a free cell. The
game is won when the snake fills the board.

A state must hold the whole body in order, and not only the head: that is why Snake's state space
is so much larger than its grid.

    >>> game = new(3, 5, foods=[(1, 3), (2, 1)])
    >>> game.body
    ((1, 2), (1, 1), (1, 0))
    >>> game.after("R").body, game.after("R").food
    (((1, 3), (1, 2), (1, 1), (1, 0)), (2, 1))
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

from puzzlekit.grid import distance
from puzzlekit.reading import clean, whole_number
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.snake.grid import (
    MAX_SIDE,
    STEPS,
    WORDS,
    Body,
    Cell,
    beside,
    cycle,
    has_cycle,
    moves_along,
    step,
    sweep,
)
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import brief, shortened

if TYPE_CHECKING:
    import numpy as np

ARROWS = {"U": "^", "D": "v", "L": "<", "R": ">"}
_SPELLINGS = {
    spelling: move
    for move, arrow in zip("UDLR", "↑↓←→")
    for spelling in (move.lower(), WORDS[move], arrow)
}


@dataclass(frozen=True)
class Setup:
    """Everything about a game that no move changes."""

    rows: int
    cols: int
    tail_is_solid: bool
    seed: int
    foods: dict[int, Cell] = field(default_factory=dict, compare=False)  # by the snake's length
    decoy: bool = field(default=False, compare=False)  # if set, food does not follow the seed

    def food_for(self, body: Body) -> Cell | None:
        """Where food falls when the snake has just grown to this body."""
        listed = self.foods.get(body.length)
        if listed and listed not in body:
            return listed
        taken = set(body.cells)
        free = [cell for cell in beside(self.rows, self.cols) if cell not in taken]
        # Each food has its own random sequence, so a position need not remember earlier draws.
        dice = Seeded(f"{'decoy' if self.decoy else self.seed} {body.length}")
        return dice.choice(free) if free else None


class Game(State):
    """One moment of a game. It never changes: `after` makes a new one."""

    __slots__ = ("_body", "_crashed", "_setup", "_food")
    view = "puzzlekit.snake.view:SnakeView"

    def __init__(self, setup: Setup, body: Body, food: Cell | None, crashed: bool = False) -> None:
        self._setup, self._body, self._food, self._crashed = setup, body, food, crashed

    @property
    def rows(self) -> int:
        return self._setup.rows

    @property
    def cols(self) -> int:
        return self._setup.cols

    @property
    def seed(self) -> int:
        return self._setup.seed

    @property
    def tail_is_solid(self) -> bool:
        return self._setup.tail_is_solid

    @property
    def body(self) -> tuple[Cell, ...]:
        """The snake's cells, head first."""
        return self._body.cells

    @property
    def head(self) -> Cell:
        return self._body.head

    @property
    def length(self) -> int:
        return self._body.length

    @property
    def food(self) -> Cell | None:
        """None when the board is full."""
        return self._food

    def moves(self) -> list[str]:
        """All four, until the game is over: a fatal move is legal."""
        return [] if self.is_over() else list(STEPS)

    def after(self, move: Any) -> "Game":
        """The game one move later. A crash leaves the snake where it was, and ends the game.

        >>> game.after("U").body
        ((0, 2), (1, 2), (1, 1))
        >>> game.after("U").after("U").is_over()
        True
        """
        cell = step(self.head, read_move(move))
        if self.is_over():
            raise IllegalMove("The game is over, so there are no more moves.")
        if self.is_fatal(cell):
            return Game(self._setup, self._body, self._food, crashed=True)
        eats = cell == self._food
        body = self._body.moved(cell, grow=eats)
        return Game(self._setup, body, self._setup.food_for(body) if eats else self._food)

    def is_fatal(self, cell: Cell) -> bool:
        """Whether the head would crash on entering this cell with its next move.

        The tail's cell is safe, as the tail leaves it on the same move, unless `tail_is_solid`.

        >>> game.is_fatal((1, 1)), game.is_fatal((1, 0))
        (True, False)
        """
        if not (0 <= cell[0] < self.rows and 0 <= cell[1] < self.cols):
            return True
        return cell in self._body and (self.tail_is_solid or cell != self._body.tail)

    def is_goal(self) -> bool:
        return self._food is None

    def is_over(self) -> bool:
        return self._crashed or self._food is None

    def why_impossible(self) -> str | None:
        return "The snake has crashed." if self._crashed else None

    def with_decoy_food(self) -> "Game":
        """The same position for a pilot, who must not learn from `after` where food will fall."""
        decoy = replace(self._setup, foods={}, decoy=True)
        return Game(decoy, self._body, self._food, self._crashed)

    def grid(self) -> "np.ndarray":
        """A new array, with 1 for the body, 0 for an empty cell and -1 for the food.

        >>> game.grid().tolist()[1]
        [1, 1, 1, -1, 0]
        """
        import numpy as np  # here, so that importing the game stays quick

        grid = np.zeros((self.rows, self.cols), dtype=int)
        grid[tuple(zip(*self.body))] = 1
        if self._food:
            grid[self._food] = -1
        return grid

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> "np.ndarray":
        return self.grid().astype(dtype or int)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self._body.covered, self.head, self._food))

    def _key(self) -> tuple[Any, ...]:
        to_come = {length: at for length, at in self._setup.foods.items() if length > self.length}
        return self.body, self._food, self._crashed, self._setup, to_come

    def __str__(self) -> str:
        from_tail = self.body[::-1]
        marks = {cell: ARROWS[move] for cell, move in zip(from_tail, moves_along(from_tail))}
        marks[self.head] = "X" if self._crashed else "H"
        if self._food:
            marks[self._food] = "*"
        return "\n".join(
            "".join(marks.get((row, col), ".") for col in range(self.cols))
            for row in range(self.rows)
        )

    def __repr__(self) -> str:
        return f"<Snake {shortened('/'.join(str(self).splitlines()))}>"


def read_move(move: Any) -> str:
    """U, D, L or R, from any usual way to write it.

    >>> read_move("left")
    'L'
    """
    if isinstance(move, str) and len(move) < 20:
        if move in STEPS:
            return move
        spelling = clean(move).strip().lower()
        if spelling in _SPELLINGS:
            return _SPELLINGS[spelling]
    raise IllegalMove(f"A move is U, D, L or R, not {brief(move)}.")


def new(
    rows: int = 10,
    cols: int = 10,
    seed: int | None = None,
    length: int = 3,
    tail_is_solid: bool = False,
    body: Iterable[Cell] | None = None,
    foods: Iterable[Cell] | None = None,
) -> Game:
    """A snake along row 1, heading right, or else on the cells of `body`, head first.

    `foods` lists where food falls, in order. The seed takes over when the list runs out, and
    wherever a listed cell is under the snake at the time.

    >>> new(2, 4, body=[(0, 1), (0, 0)], foods=[(1, 3)])
    <Snake >H../...*>
    """
    rows, cols = whole_number("rows", rows, 1, MAX_SIDE), whole_number("cols", cols, 1, MAX_SIDE)
    if body is None:
        cells = _laid_out(rows, cols, whole_number("length", length, 1, rows * cols))
    else:
        cells = _joined_up(_cells("body", body, rows, cols))
    listed = [] if foods is None else _cells("foods", foods, rows, cols)
    if listed and listed[0] in cells:
        raise ValueError(f"The first food, at {listed[0]}, is under the snake.")
    if tail_is_solid not in (True, False):
        raise ValueError(f"tail_is_solid must be True or False, not {tail_is_solid!r}.")
    seed = settle_seed(0 if listed and seed is None else seed)
    setup = Setup(rows, cols, bool(tail_is_solid), seed, dict(enumerate(listed, len(cells))))
    snake = Body.of(cells, cols)
    return Game(setup, snake, setup.food_for(snake))


def _laid_out(rows: int, cols: int, length: int) -> list[Cell]:
    """Along the cycle where there is one, so that the pilots who need it can start at once."""
    if has_cycle(rows, cols):
        return list(cycle(rows, cols)[:length])[::-1]
    zigzag = [cell for row in range(rows) for cell in sweep(row, cols)]
    if rows == 1:
        zigzag.reverse()
    first = 0 if rows == 1 else min(cols, len(zigzag) - length)
    return zigzag[first : first + length][::-1]


def _cells(name: str, given: Any, rows: int, cols: int) -> list[Cell]:
    """The argument called `name`, checked to be cells of the board."""
    if isinstance(given, str | set | frozenset) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must be a list of (row, col) cells, not {brief(given)}.")
    cells = []
    for cell in islice(given, rows * cols + 1):  # one more than can ever be used
        pair = list(islice(cell, 3)) if isinstance(cell, Iterable) else []
        if len(pair) != 2:
            raise ValueError(f"{name} must be a list of (row, col) cells, but has {brief(cell)}.")
        row = whole_number(f"A row in {name}", pair[0], 0, rows - 1)
        cells.append((row, whole_number(f"A column in {name}", pair[1], 0, cols - 1)))
    return cells


def _joined_up(cells: list[Cell]) -> list[Cell]:
    if not cells:
        raise ValueError("body needs at least one cell, the head.")
    seen = {cells[0]}
    for before, cell in pairwise(cells):
        if cell in seen:
            raise ValueError(f"body has the cell {cell} twice.")
        if distance(before, cell) != 1:
            raise ValueError(f"body is broken: {before} is not next to {cell}.")
        seen.add(cell)
    return cells
