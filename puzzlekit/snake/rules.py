"""The rules of Snake: move, eat and grow; a wall or the snake's own body ends the game."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from puzzlekit.chance import Chance
from puzzlekit.reading import clean
from puzzlekit.snake.body import Body
from puzzlekit.snake.grid import STEPS, WORDS, Cell, beside, moves_along, step
from puzzlekit.state import IllegalMove, State
from puzzlekit.wording import shortened

if TYPE_CHECKING:
    import numpy as np

ARROWS = {"U": "^", "D": "v", "L": "<", "R": ">"}
_SPELLINGS = {
    spelling: move
    for move, arrow in zip("UDLR", "↑↓←→")
    for spelling in (move.lower(), WORDS[move], arrow)
}


@dataclass(frozen=True)
class Field:
    """Everything about a game that no move changes."""

    rows: int
    cols: int
    tail_is_solid: bool
    seed: int
    foods: dict[int, Cell] = field(default_factory=dict, compare=False)  # by the snake's length
    decoy: bool = field(default=False, compare=False)  # food falls otherwise than the seed says

    def food_for(self, body: Body) -> Cell | None:
        """Where food falls when the snake has just grown to this body."""
        listed = self.foods.get(body.length)
        if listed and listed not in body:
            return listed
        taken = set(body.cells)
        free = [cell for cell in beside(self.rows, self.cols) if cell not in taken]
        # Each meal has dice of its own, so a position needs no memory of the earlier throws.
        dice = Chance(f"{'decoy' if self.decoy else self.seed} {body.length}")
        return dice.choice(free) if free else None


class Game(State):
    __slots__ = ("_body", "_crashed", "_field", "_food")
    view = "puzzlekit.snake.view:SnakeView"

    def __init__(self, field: Field, body: Body, food: Cell | None, crashed: bool = False) -> None:
        self._field, self._body, self._food, self._crashed = field, body, food, crashed

    @property
    def rows(self) -> int:
        return self._field.rows

    @property
    def cols(self) -> int:
        return self._field.cols

    @property
    def seed(self) -> int:
        return self._field.seed

    @property
    def tail_is_solid(self) -> bool:
        return self._field.tail_is_solid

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
        cell = step(self.head, read_move(move))
        if self.is_over():
            raise IllegalMove("The game is over, so there are no more moves.")
        if self.is_fatal(cell):
            return Game(self._field, self._body, self._food, crashed=True)
        eats = cell == self._food
        body = self._body.moved(cell, grow=eats)
        return Game(self._field, body, self._field.food_for(body) if eats else self._food)

    def is_fatal(self, cell: Cell) -> bool:
        """Whether the head would crash on entering this cell with its next move."""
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
        decoy = replace(self._field, foods={}, decoy=True)
        return Game(decoy, self._body, self._food, self._crashed)

    def grid(self) -> "np.ndarray":
        """A new array, with 1 for the body, 0 for an empty cell and -1 for the food."""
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
        return self.body, self._food, self._crashed, self._field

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
    """U, D, L or R, from any usual way to write it."""
    if isinstance(move, str) and len(move) < 20:
        if move in STEPS:
            return move
        if found := _SPELLINGS.get(clean(move).strip().lower()):
            return found
    raise IllegalMove(f"A move is U, D, L or R, not {shortened(repr(move), 40)}.")
