"""What `explain` says of a run, and all that the pictures know of it. None means "not known"."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from puzzlekit.watching.running import Ending
from puzzlekit.wording import written

T = TypeVar("T")
Numbers = tuple[tuple[str, float], ...]  # each with its field's name, or "" if it has none


class Status(Enum):
    """What a child is to the search. The values are the words under its picture."""

    NEW = "new"
    CHEAPER = "cheaper"
    ADDED_AGAIN = "added again"
    SEEN = "seen before"


class Child(NamedTuple):
    state: Any
    status: Status
    is_kept: bool = False  # whether the function was seen to put it in its frontier or a table
    g: float | None = None  # by way of this step
    was: float | None = None  # for a cheaper way: the cost or priority before, and now
    now: float | None = None


class Member(NamedTuple):
    """An entry of one of the function's collections."""

    state: Any
    numbers: Numbers = ()  # other than its priority
    parent: Any = None  # in a table, the state that it names. In the frontier, where it came from
    # Only in the frontier:
    priority: float | None = None
    g: float | None = None
    is_old: bool = False  # a cheaper entry for the same state has been added since
    leaves_next: bool = False  # marked only where the order of leaving is not known


class Listing(NamedTuple):
    """A variable that is a collection."""

    kind: type  # list, set or dict
    size: int
    noun: str = "item"  # or "state", or "path"
    entries: Sequence[Member | None] = ()  # None stands for those that were not copied
    is_frontier: bool = False
    is_in_leaving_order: bool = False
    text: str = ""  # in place of entries, if it is small and has no states


@dataclass(frozen=True)
class Step:
    state: Any
    children: list[Child]
    variables: dict[str, Any]  # a Listing, a OneState, or a number, text or None as it is
    parent: int | None  # the step that the state came from. NO_STEP for a root
    parent_state: Any
    depth: int | None
    g: float | None
    h: float | None
    f: float | None
    frontier: Sequence[Member] | None  # once the children have joined
    repeats: int | None  # the earlier step, if this one only asks about its node again
    round_start: int  # the step at which the search last began again from the start
    level: int | None  # of recursion


class Curve(NamedTuple):
    """A run's line in the plot."""

    name: str  # of the run
    title: str
    values: Sequence[float]  # by step


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    start: Any
    steps: Sequence[Step]
    calls: Sequence[tuple[Any, list[Any]]]  # each step's state and children: quicker than `steps`
    ending: Ending
    curve: Curve
    expansions: Sequence[int]  # the steps that do not repeat an earlier one
    way_to: Callable[[int], list[Any]]  # the states from a root to a step's. Empty if not known
    at_return: dict[str, Any]  # the variables
    path_costs: Sequence[float | None]  # the cost so far, along the path that it returned
    round_starts: Sequence[int]
    landmarks: Sequence[int]  # the steps that begin a round, or go deeper than any before
    is_ordered: bool  # whether each frontier is in the order of leaving
    is_priced: bool
    holds_g: bool  # whether the function keeps the cost so far
    holds_f: bool  # whether the function keeps g + h
    estimate: Callable[[Any], float | None]

    @property
    def last(self) -> int:
        """The number of the step that shows how it ended."""
        return len(self.steps)


def table_entries(run: Run, step: int) -> Iterator[tuple[str, Member]]:
    """Each entry of the function's dicts at a step, with the name of its dict."""
    variables = run.steps[step].variables if step < run.last else run.at_return
    for name, value in variables.items():
        if isinstance(value, Listing) and value.kind is dict:
            yield from ((name, entry) for entry in value.entries if entry)


class OnDemand(Sequence[T]):
    """A list whose items are made when they are asked for, as few of a long run's ever are."""

    def __init__(self, count: int, make: Callable[[int], T]) -> None:
        self._count, self._make = count, make

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]
        return [*map(self._make, chosen)] if isinstance(chosen, range) else self._make(chosen)


def numbers_in_words(numbers: Numbers) -> str:
    return " ".join(f"{name}={written(n)}" if name else written(n) for name, n in numbers)
