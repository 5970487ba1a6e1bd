"""The contract between a game and the one player: `View`, and the values that it deals in."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from puzzlekit.computer import advise
from puzzlekit.draw import Box, Frame, Point, Scene, Shape
from puzzlekit.players import Player
from puzzlekit.search import Budget, Result, bfs, run
from puzzlekit.search.measure import equality_fault
from puzzlekit.search.problem import at_goal
from puzzlekit.state import State, is_for_two
from puzzlekit.table.history import Clock, History
from puzzlekit.table.seats import Seats
from puzzlekit.wording import counted

# Controls are plain values. A view lists them afresh after every event.


@dataclass(frozen=True)
class Button:
    label: str
    action: Callable[[], object]
    enabled: bool = True
    name: str = ""  # for a button whose label changes, as Play does to Pause


@dataclass(frozen=True)
class Switch:
    label: str
    value: bool
    action: Callable[[bool], object]


@dataclass(frozen=True)
class Menu:
    label: str
    options: Sequence[str]
    value: str | None
    action: Callable[[str], object]


@dataclass(frozen=True)
class Slider:
    label: str
    low: int
    high: int
    value: int
    action: Callable[[int], object]


@dataclass(frozen=True)
class Entry:
    """A box for text. Its button, or Enter, hands the text over."""

    label: str
    button: str
    action: Callable[[str], object]
    value: str = ""
    placeholder: str = ""


@dataclass(frozen=True)
class Upload:
    label: str
    accept: str  # as in HTML, such as "image/*"
    action: Callable[[str, bytes], object]  # is given the file's name and content
    max_megabytes: float = 64  # a larger file is refused before it is sent


Control = Button | Switch | Menu | Slider | Entry | Upload
Rows = list[list[Control]]

G = TypeVar("G", bound=State)
Mover = Callable[[Budget], Any]  # chooses a move, on a thread of its own
Event = Literal["start", "move", "undo", "redo", "restart", "give up"]

ARROWS = {"ArrowUp": (-1, 0), "ArrowDown": (1, 0), "ArrowLeft": (0, -1), "ArrowRight": (0, 1)}


class Pointer(NamedTuple):
    """A mouse or a finger, in the scene's pixels. "drag", "up" and "cancel" follow a "down"."""

    kind: Literal["down", "drag", "up", "cancel"]
    x: float
    y: float
    dx: float = 0  # how far it has come since "down"
    dy: float = 0
    dragged: bool = False  # whether it ever went further than a tap does
    repeated: bool = False  # whether this press is the second of a double click


class Grip(NamedTuple):
    """Something that the browser may drag by itself, with no wait for the kernel.

    The view hears of the press, and then of one "drag" and the "up" when it is let go.
    """

    boxes: Sequence[Box]  # where it lies, and can be taken hold of
    ids: Sequence[Hashable]  # of the scene's top-level groups that follow the pointer
    # The level or upright stretches that its offset (dx, dy) keeps to. With none, it moves freely.
    tracks: Sequence[tuple[Point, Point]] = ()

    def covers(self, x: float, y: float) -> bool:
        return any(0 <= x - b.x < b.width and 0 <= y - b.y < b.height for b in self.boxes)

    def offset_for(self, dx: float, dy: float) -> Point:
        """The point on the tracks that is nearest to the pointer, as the browser finds it too."""
        nearest = [
            (sorted([x0, dx, x1])[1], sorted([y0, dy, y1])[1]) for (x0, y0), (x1, y1) in self.tracks
        ]
        return min(nearest, key=lambda point: math.dist(point, (dx, dy)), default=(dx, dy))


class Command(StrEnum):
    """The buttons that all games share. Each equals its label, so `buttons` may list either."""

    UNDO = "Undo"
    REDO = "Redo"
    RESTART = "Restart"
    HINT = "Hint"
    GIVE_UP = "Give up"


@dataclass(frozen=True)
class Ready:
    """A mover whose move is in hand already, so that it needs no thread."""

    move: Any

    def __call__(self, budget: Budget) -> Any:
        return self.move


class Remember(NamedTuple):
    """A worker's value, with something that the view wants to keep, such as the plan behind it.

    A worker may outlive its position, so it must not write to the view. `store` is called on
    the board's own thread, and only if the value is still wanted.
    """

    value: Any
    store: Callable[[], object]


class Hint(NamedTuple):
    text: str
    marks: Sequence[Shape] = ()  # drawn over the board until the position changes

    def adding(self, sentence: str) -> "Hint":
        return self._replace(text=f"{self.text} {sentence}".strip())


_PROSPECTS = {
    1: "You can force a win, whatever the other side does.",
    0: "If both sides play their best, it is a draw.",
    -1: "But if the other side plays its best, you lose.",
    None: "That is a guess: the game is too large to search to its end.",
}


class GameTable(Protocol):
    """What a view may read of the game in progress, and call. `Playthrough` explains each."""

    history: History
    clock: Clock
    message: str
    seats: Seats | None  # in a game for two

    @property
    def state(self) -> Any: ...
    @property
    def paused(self) -> bool: ...
    @property
    def mover(self) -> Mover | None: ...
    @property
    def takes_input(self) -> bool: ...
    def is_goal(self, state: Any) -> bool: ...
    def say(self, text: str) -> None: ...
    def warn(self, text: str) -> None: ...
    def sound(self, name: str) -> None: ...
    def ask(self, text: str, on_yes: Callable[[], object]) -> None: ...
    def ask_if_at_stake(self, text: str, on_yes: Callable[[], object]) -> None: ...
    def move(self, move: Any) -> None: ...
    def go_to(self, count: int) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def glide_from(self, first: Scene, seconds: float) -> None: ...
    def work(
        self,
        label: str,
        job: Callable[[Budget], Any],
        then: Callable[[Any], object],
        *,
        in_background: bool = False,
    ) -> None: ...
    def start(
        self,
        state: Any,
        moves: Iterable[Any] = (),
        message: str | None = None,
        *,
        seconds: float | None = None,
        by_solver: Collection[int] = (),
    ) -> None: ...


class View(ABC, Generic[G]):
    """Draws a game and turns input into moves. It holds the cursor or drag; the state does not."""

    table: GameTable  # set before `open`; a view that only draws a still picture has none
    welcome = "Choose a move."
    buttons: Sequence[str] = tuple(Command)
    tick: float | None = None  # seconds a move, in a game that runs in real time
    knows_best = True  # whether to solve from the start after a win, to show the best count
    players: Mapping[str, Player] = {}  # a game for two's own, by name
    opponent = "computer"  # whom a person plays, unless told otherwise

    # Drawing. These may be called at any time, and change nothing.

    @abstractmethod
    def scene(self, state: G) -> Scene:
        """The picture of a state, with the cursor or drag if there is one."""

    def thumbnail(self, state: G) -> Scene:
        """A picture with few shapes, that still reads when it is small."""
        return self.scene(state)

    def animate(self, before: G, move: Any, after: G) -> list[Frame]:
        return [Frame(self.scene(after))]

    def finale(self, state: G) -> list[Frame]:
        """Played when a game ends. The last frame stays up."""
        return []

    # Words

    def describe(self, before: G, move: Any, after: G) -> str:
        if hasattr(self, "table") and self.table.seats:
            return f"{self.table.seats.side(self.table.history.count - 1)} played {move}."
        return f"Played {move}."

    def status(self, state: G) -> str:
        """What always stands beside the clock."""
        seats, count = self.table.seats, self.table.history.count
        return seats.standing(state, count) if seats else counted(count, "move")

    def ending(self, state: G) -> str:
        if self.table.seats:
            return self.table.seats.verdict(state, self.table.history.count)
        return "Solved!" if state.is_goal() else "The game is over."

    def sides(self, start: G) -> tuple[str, str]:
        """In a game for two, what the side to move and the other side are called."""
        children = [start.after(move) for move in start.moves()]
        turns = [getattr(state, "turn", None) for state in (start, *children[:1])]
        match turns:
            case [str(first), str(second)] if first != second:
                return first, second
        return "First player", "Second player"

    def read_out(self, state: G) -> str:
        """The position in words, for a screen reader."""
        return str(state)

    def cost_of_giving_up(self) -> str:
        """A warning, if Give up does something that Undo cannot take back. It then asks first."""
        return ""

    # Input. Both return the moves to make, and raise IllegalMove to refuse with a rule.

    def pointer(self, state: G, pointer: Pointer) -> Sequence[Any]:
        return []

    def key(self, state: G, key: str) -> Sequence[Any]:
        """`key` is the browser's name for it, with letters in lower case: "ArrowUp", " ", "w"."""
        return []

    def grips(self, state: G) -> Sequence[Grip]:
        """What can be dragged. Where two overlap, the later one is taken."""
        return []

    def joined(self, before: G, first: Any, second: Any) -> Sequence[Any] | None:
        """The moves that two of the person's in a row count as, if not as those two."""
        return None

    def let_go(self) -> None:  # noqa: B027
        """Drop any selection or drag: the position is about to change under it."""

    def controls(self, state: G) -> Rows:
        """The game's own controls. Their actions may call the table."""
        return []

    # Thinking. `solve`, `hint` and movers run on another thread, so the board never freezes.
    # They return values, and write nothing to the view.

    def solve(self, state: G, budget: Budget) -> Result:
        return fewest_moves(state, at_goal, budget)

    def hint(self, state: G, budget: Budget) -> Hint | Remember:
        if is_for_two(state):
            move, outcome = advise(state)
            return self.point_out(state, move).adding(_PROSPECTS[outcome])
        return hint_from(self, state, self.solve(state, budget))

    def point_out(self, state: G, move: Any) -> Hint:
        return Hint(f"Try {move}.")

    def mover(self, state: G) -> Mover | None:
        """What moves by itself here, if anything: a pilot, or the tick. Called often."""
        return None

    # Keeping up with the table

    def open(self) -> None:  # noqa: B027
        """Called once, when the view has its table."""

    def changed(self, event: Event) -> None:  # noqa: B027
        """Called after the table's history has changed, or the person has given up."""

    def resumed(self) -> None:  # noqa: B027
        """Called when Start, Resume or Step is about to let a mover go on."""


def fewest_moves(state: Any, is_goal: Callable[[Any], bool], budget: Budget) -> Result:
    """Breadth-first search, which is right for any puzzle and quick for a small one."""
    if fault := equality_fault(state):
        raise TypeError(fault)
    result = run(bfs, state, is_goal=is_goal, budget=budget)
    return replace(result, shortest=result.path is not None)


def hint_from(view: View[Any], state: Any, result: Result) -> Hint:
    """The first move of a solution, and how far there is to go."""
    if not result.moves:
        return Hint(no_solution(result))
    hint, to_go = view.point_out(state, result.moves[0]), counted(len(result.moves), "move")
    if result.shortest:
        return hint.adding(f"That way the goal is {to_go} off.")
    return hint.adding(f"It begins a solution of {to_go}. {result.reason}")


def spelt_out(rows: Iterable[Iterable[str]]) -> str:
    """Rows of cells, for a screen reader."""
    return " ".join(f"Row {number}: {', '.join(row)}." for number, row in enumerate(rows, 1))


def no_solution(result: Result) -> str:
    if result.outcome == "impossible":
        return f"There is no solution from here. {result.reason}"
    return f"No solution was found, though there may be one. {result.reason}"
