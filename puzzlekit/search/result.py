"""What a search found, and what it cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from puzzlekit.limits import Budget
from puzzlekit.search.problem import own_cost
from puzzlekit.state import State
from puzzlekit.wording import counted

Finding = Literal["solved", "impossible", "gave up"]


@dataclass(frozen=True, repr=False)
class Result:
    outcome: Finding  # "impossible" only when that is proved
    path: list[Any] | None = None  # the states from start to goal
    moves: list[Any] | None = None  # the moves between them; None for plain values
    score: float | None = None  # two players: the value for the side to move
    move: Any = None  # two players: a best move
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    shortest: bool = False  # whether the solver proved that no path is shorter
    reason: str = ""  # why there is no path, or what to know about this one
    name: str = ""  # of the algorithm, for plots
    cost: float | None = None  # of the path: by `cost=`, or the states' own prices, or 1 a move
    peak_frontier: int | None = None  # the most states generated and not yet expanded, if counted

    def __post_init__(self) -> None:
        if self.path is not None and self.cost is None:
            object.__setattr__(self, "cost", sum(own_cost(*move) for move in pairwise(self.path)))

    def __repr__(self) -> str:
        found = self.outcome.capitalize()
        if self.path is not None:
            found += f" in {counted(len(self.path) - 1, 'move')}"
            found += "" if self.cost == len(self.path) - 1 else f", at a cost of {self.cost:,.10g}"
        if self.score is not None:
            found += f": score {self.score:+g}"
            found += "" if self.move is None else f", best move {self.move}"
        work = f"{counted(self.expanded, 'state')} expanded in {self.seconds:.2f} s"
        return f"{found} ({work}). {self.reason}".strip()


def report(outcome: Finding, budget: Budget, **fields: Any) -> Result:
    """A result whose costs are read from the budget that the search spent."""
    return Result(
        outcome,
        expanded=budget.expanded,
        generated=budget.generated,
        seconds=budget.elapsed,
        **fields,
    )


def solved_by(start: State, moves: Iterable[Any], budget: Budget, **fields: Any) -> Result:
    """A solver's answer, replayed through the rules so that it cannot be an illegal one."""
    moves = list(moves)
    path = [start]
    for move in moves:
        path.append(path[-1].after(move))
    if not path[-1].is_goal():
        raise RuntimeError("The solver's moves do not reach the goal.")
    return report("solved", budget, path=path, moves=moves, **fields)
