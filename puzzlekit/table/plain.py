"""Ready views for puzzles that have none of their own, and plain values as states."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

from puzzlekit.draw import Scene, Text, text_width
from puzzlekit.search import Budget, Result, bfs, run
from puzzlekit.search.problem import moves_between
from puzzlekit.state import IllegalMove, State
from puzzlekit.table import cells
from puzzlekit.table.view import Button, Rows, View
from puzzlekit.wording import shortened

MAX_LINES, MAX_COLUMNS = 30, 80
MAX_NAME = 24  # characters on a move's button
_LINE_HEIGHT = 1.3  # as a share of the font's size


def text_scene(text: str, least_width: float = 0, least_height: float = 0) -> Scene:
    """Text as large as fits a board."""
    lines = [shortened(line, MAX_COLUMNS) for line in text.expandtabs().splitlines()[:MAX_LINES]]
    longest = max(text_width(line, 1, mono=True) for line in [*lines, " "])
    rows = len(lines) or 1
    size = min(32, 520 / longest, 380 / (rows * _LINE_HEIGHT))
    wide, high = longest * size, rows * size * _LINE_HEIGHT
    width, height = max(wide + 24, least_width), max(high + 16, least_height)
    left, top = (width - wide) / 2, (height - high) / 2
    shapes = [
        Text(left, top + (row + 0.5) * size * _LINE_HEIGHT, line, size, align="left", mono=True)
        for row, line in enumerate(lines)
    ]
    return Scene(width, height, shapes)


class MenuView(View[Any]):
    """A view with a button for each move."""

    def controls(self, state: Any) -> Rows:
        table = self.table
        is_free = table.takes_input and not (table.seats and table.mover)
        return [[Button(str(m), partial(table.move, m), is_free) for m in state.moves()]]

    def solve(self, state: Any, budget: Budget) -> Result:
        if isinstance(state, PlainState):
            return state.solve(budget)
        return super().solve(state, budget)


class TextView(MenuView):
    """A button for each move, beside the state's text or a subclass's own scene."""

    def scene(self, state: Any) -> Scene:
        return text_scene(str(state), 360, 120)

    def thumbnail(self, state: Any) -> Scene:
        drawn = type(self).scene is not TextView.scene  # a subclass may have a picture of its own
        return self.scene(state) if drawn else text_scene(str(state))


@dataclass(frozen=True)
class PlainMove:
    """The move to one of a plain value's neighbours. Its name is worked out only when asked for."""

    value: Any
    source: "PlainState" = field(compare=False)

    def __str__(self) -> str:
        return self.source.names[self.value]


@dataclass(frozen=True)
class PlainState(State):
    """A plain value and its functions, as a state. A move is one of the value's neighbours."""

    value: Any
    neighbours: Callable[[Any], Any] = field(compare=False)
    goal_test: Callable[[Any], bool] = field(compare=False)
    show: Callable[[Any], Any] = field(compare=False, default=lambda value: value)

    def moves(self) -> list[PlainMove]:
        return [PlainMove(value, self) for value in dict.fromkeys(self.neighbours(self.value))]

    def after(self, move: Any) -> Self:
        if not (isinstance(move, PlainMove) and move.source == self):
            raise IllegalMove(f"That is not one of the neighbours of {self.value}.")
        return replace(self, value=move.value)

    def is_goal(self) -> bool:
        return bool(self.goal_test(self.value))

    def solve(self, budget: Budget) -> Result:
        """Search the values themselves, which is far quicker than searching these states."""
        result = run(bfs, self.value, self.neighbours, self.goal_test, budget=budget)
        if result.path is None:
            return result
        path = [replace(self, value=value) for value in result.path]
        moves = [PlainMove(after.value, before) for before, after in pairwise(path)]
        return replace(result, path=path, moves=moves, shortest=True)

    @cached_property
    def names(self) -> dict[Any, str]:
        """A name for the move to each neighbour."""
        values = [move.value for move in self.moves()]
        shown, children = self.show(self.value), [self.show(value) for value in values]
        if cells.is_grid(shown) and getattr(type(shown), "view", None) is None:
            names = cells.move_names(shown, children)
        else:
            names = [self._name(value, shown, child) for value, child in zip(values, children)]
        numbered = enumerate(zip(values, names), 1)
        return {value: name or f"Move {number}" for number, (value, name) in numbered}

    def _name(self, value: Any, shown: Any, child: Any) -> str | None:
        if isinstance(shown, State):  # then its game has a notation
            moves = moves_between([shown, child])
            return str(moves[0]) if moves else None
        if isinstance(self.value, frozenset) and isinstance(value, frozenset):
            changes = {"add": value - self.value, "remove": self.value - value}
            listed = {verb: ", ".join(sorted(map(str, items))) for verb, items in changes.items()}
            return shortened("; ".join(f"{v} {items}" for v, items in listed.items() if items), 60)
        text = _with_braces(value)
        return text if len(text) <= MAX_NAME and "\n" not in text else None

    def __str__(self) -> str:
        return str(self.value)


def _with_braces(value: Any) -> str:
    """Without the word frozenset, which leaves no room on a button for what is in the set."""
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(str, value)))}}}"
    if type(value) is tuple and any(isinstance(part, frozenset) for part in value):
        return ", ".join(map(_with_braces, value))
    return str(value)


def unwrapped(state: Any) -> Any:
    """The learner's own value, if the state only stands in for one."""
    return state.value if isinstance(state, PlainState) else state
