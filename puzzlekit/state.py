"""What a game state is, and the two errors that every game raises."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Any, ClassVar, Self

PASS = "pass"  # in a game for two, the one move of a side that cannot move
FOR_TWO = (
    "That is a State whose two sides take turns, and which has a method value(): "
    "the worth of a position to the side about to move."
)


class ParseError(ValueError):
    """Text that does not describe a position."""


class IllegalMove(ValueError):
    """A move that the rules refuse. The message states the rule."""


class State(ABC):
    """One position of a game: immutable and hashable, so that it can be a dict key."""

    __slots__ = ()

    # The View class that draws this state, or its "module:name". Naming it instead of importing
    # it keeps the rules free of drawing. Without one, the state is shown as text.
    view: ClassVar[Any] = None

    @abstractmethod
    def moves(self) -> Sequence[Any]:
        """The legal moves, in a fixed order. `str(move)` is a move's notation."""

    @abstractmethod
    def after(self, move: Any) -> Self:
        """The state that a move, or its notation, leads to. Raises IllegalMove."""

    @abstractmethod
    def is_goal(self) -> bool:
        """Solved, won or filled."""

    def is_over(self) -> bool:
        """Whether play stops here, won or lost."""
        return self.is_goal()

    def why_impossible(self) -> str | None:
        """A reason that no search can reach the goal, where one is known without searching."""
        return None

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """Jupyter calls this for the last line of a cell."""
        return resolve_name("puzzlekit.table.pictures:bundle")(self)


def is_for_two(state: Any) -> bool:
    """A method `value()`, the worth to the side about to move, makes a state a game for two.

    A state in which luck moves too, as in a tree with chance nodes, has `takes_turns` False.
    """
    has_value = isinstance(state, State) and callable(getattr(type(state), "value", None))
    return has_value and getattr(state, "takes_turns", True)


def moves_left(state: State) -> list[Any]:
    """Empty once the game has ended, whether its rules say that by `is_over` or by `moves`."""
    return [] if state.is_over() else list(state.moves())
