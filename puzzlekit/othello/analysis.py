"""What the board can tell a person: why a ray flips, what each move is worth, and who is ahead."""

from itertools import takewhile
from typing import NamedTuple

from puzzlekit.limits import Budget
from puzzlekit.othello.bits import DIRECTIONS, ray
from puzzlekit.othello.lookahead import Lookahead, within_reach
from puzzlekit.othello.rules import BLACK, Position
from puzzlekit.othello.solver import Endgame

HINT_DEPTH = 5
EXACT_SECONDS = 0.5  # Hint and the chart both solve a position that should take no longer


class Ray(NamedTuple):
    direction: str
    run: list[int]  # the other side's discs that it crosses
    stop: int  # the square after them, or 0 at the edge
    flips: bool
    reason: str


def rays(position: Position, square: int) -> list[Ray]:
    """The eight rays from an empty square."""
    found = []
    for name, direction in DIRECTIONS.items():
        squares = ray(square, direction, position.size)
        run = list(takewhile(lambda other: other & position.theirs, squares))
        stop = squares[len(run)] if len(run) < len(squares) else 0
        if not stop:
            reason = "runs off the edge" if run else "edge is next"
        elif stop & position.mine:
            reason = f"flips {len(run)}" if run else "own disc is next"
        else:
            reason = "ends on empty" if run else "empty is next"
        found.append(Ray(name, run, stop, bool(run and stop & position.mine), reason))
    return found


def move_values(position: Position, budget: Budget) -> tuple[dict[str, float], bool]:
    """The final lead that each move earns its maker, and whether that is exact or a guess."""
    children = {move: position.after(move) for move in position.moves()}
    if within_reach(position, EXACT_SECONDS):
        endgame = Endgame(budget)
        return {move: -endgame.score(child) for move, child in children.items()}, True
    search = Lookahead(position.size, budget)
    return {move: -search.score(child, HINT_DEPTH - 1) for move, child in children.items()}, False


def black_lead(position: Position, budget: Budget) -> tuple[float, bool]:
    """A quick verdict for the chart of a game, and whether it is exact."""
    sign = 1 if position.turn == BLACK else -1
    if position.is_over() or within_reach(position, EXACT_SECONDS):
        return sign * Endgame(budget).score(position), True
    # A guess depends on whose turn it is. Always stopping on Black's keeps the line smooth.
    depth = 2 if position.turn == BLACK else 3
    return sign * Lookahead(position.size, budget).score(position, depth), False
