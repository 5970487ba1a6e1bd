"""Choosing a move when the end is out of sight.

This is iterative deepening over alpha-beta, with a transposition table. Where the search stops,
an evaluation function estimates the final lead from mobility, corners and stability.
"""

from contextlib import suppress
from functools import cache
from math import inf
from typing import NamedTuple

from puzzlekit.limits import Budget, OutOfBudget
from puzzlekit.othello.bits import INNER, bit, each, final_lead, flipped, legal
from puzzlekit.othello.rules import Position
from puzzlekit.othello.solver import Endgame

# What one more of each than the other side is worth, in discs at the end of the game.
MOBILITY = 16.0  # all the legal moves, against none
FRONTIER = 0.6  # an empty square beside their discs, where I may soon have a move
CORNER = 7.0
STABLE = 1.2  # a disc that can never be flipped
DIAGONAL = -5.0  # a disc diagonally next to an empty corner, which tends to give it away
BESIDE = -1.5  # a disc on the edge next to an empty corner


class Geometry(NamedTuple):
    corners: int
    sides: int  # the first and last columns
    ends: int  # the first and last rows
    risks: dict[int, tuple[int, int]]  # empty corners -> the squares diagonal to and beside them


@cache
def geometry(size: int) -> Geometry:
    inward = {0: 1, size - 1: size - 2}
    risks = {0: (0, 0)}
    for row, near_row in inward.items():
        for col, near_col in inward.items():
            diagonal, beside = bit(near_row, near_col), bit(row, near_col) | bit(near_row, col)
            risks |= {k | bit(row, col): (d | diagonal, b | beside) for k, (d, b) in risks.items()}
    sides = sum(bit(row, col) for row in range(size) for col in inward)
    ends = sum(bit(row, col) for row in inward for col in range(size))
    return Geometry(sides & ends, sides, ends, risks)


def stable(discs: int, shape: Geometry) -> int:
    """Discs that, along each of their four lines, touch the edge or a stable disc of their own."""
    corners, sides, ends, _ = shape
    found, grown = 0, discs & corners
    while grown != found:
        found = grown
        across = sides | found << 1 | found >> 1
        upright = ends | found << 8 | found >> 8
        slanting = sides | ends | (found << 7 | found >> 7) & (found << 9 | found >> 9)
        grown = discs & across & upright & slanting
    return found


def around(discs: int) -> int:
    """The squares next to these discs. Discs on the sides count only up and down."""
    row = (discs & INNER) << 1 | (discs & INNER) >> 1 | discs
    return row | row << 8 | row >> 8


def evaluate(mine: int, theirs: int, empty: int, shape: Geometry) -> float:
    """An estimate of the final lead in discs, for the side to move."""
    my_moves = legal(mine, theirs, empty).bit_count()
    their_moves = legal(theirs, mine, empty).bit_count()
    if not my_moves and not their_moves:
        return final_lead(mine, theirs, empty)
    diagonal, beside = shape.risks[empty & shape.corners]
    total = (
        MOBILITY * (my_moves - their_moves) / (my_moves + their_moves + 2)
        + FRONTIER * ((around(theirs) & empty).bit_count() - (around(mine) & empty).bit_count())
        + DIAGONAL * ((mine & diagonal).bit_count() - (theirs & diagonal).bit_count())
        + BESIDE * ((mine & beside).bit_count() - (theirs & beside).bit_count())
    )
    if shape.corners & ~empty:
        total += CORNER * (
            (mine & shape.corners).bit_count() - (theirs & shape.corners).bit_count()
        )
        total += STABLE * (stable(mine, shape).bit_count() - stable(theirs, shape).bit_count())
    # Squeezed smoothly, so that no estimate is as good as winning every square.
    squares = (mine | theirs | empty).bit_count()
    return total * squares / (squares * squares + total * total) ** 0.5


# The search

Discs = tuple[int, int]
STATES_A_SECOND = 10_000  # roughly, in the exact solver
ENDGAME_DEPTH = 4  # how deep to look, for a move to fall back on, before trying to solve


class Lookahead:
    """Alpha-beta to a fixed depth. The table lets each depth start from what the last one found."""

    def __init__(self, size: int, budget: Budget) -> None:
        self.shape, self.budget = geometry(size), budget
        self.table: dict[Discs, tuple[int, float, float, int]] = {}  # depth, bounds, best square
        self.cuts = dict.fromkeys(each(2**64 - 1), 0)  # the history heuristic: each square's wins

    def score(self, position: Position, depth: int, beta: float = inf) -> float:
        return self._search(position.mine, position.theirs, position.empty, depth, -inf, beta)

    def _search(
        self, mine: int, theirs: int, empty: int, depth: int, alpha: float, beta: float
    ) -> float:
        if depth <= 0:
            return evaluate(mine, theirs, empty, self.shape)
        known, low, high, best_square = self.table.get((mine, theirs), (0, -inf, inf, 0))
        if known >= depth and (low >= beta or low == high):
            return low
        if known >= depth and high <= alpha:
            return high
        moves = legal(mine, theirs, empty)
        self.budget.spend(1, moves.bit_count())
        if not moves:
            if legal(theirs, mine, empty):
                return -self._search(theirs, mine, empty, depth, -beta, -alpha)
            return final_lead(mine, theirs, empty)
        best = -inf
        for square in self._likeliest_first(mine, theirs, empty, moves, best_square, depth):
            turned = flipped(mine, theirs, square)
            movers, waiters, left = theirs ^ turned, mine | turned | square, empty ^ square
            score = -self._search(movers, waiters, left, depth - 1, -beta, -max(alpha, best))
            if score > best:
                best, best_square = score, square
                if best >= beta:
                    break
        low, high = best if best > alpha else -inf, best if best < beta else inf
        self.table[mine, theirs] = depth, low, high, best_square
        if best > alpha:
            self.cuts[best_square] += 1
        return best

    def _likeliest_first(
        self, mine: int, theirs: int, empty: int, moves: int, favourite: int, depth: int
    ) -> list[int]:
        def their_view(square: int) -> float:
            turned = flipped(mine, theirs, square)
            return evaluate(theirs ^ turned, mine | turned | square, empty ^ square, self.shape)

        if depth > 2:  # far from the leaves, a good order is worth evaluating every child
            rest = sorted(each(moves ^ favourite), key=their_view)
        else:
            rest = sorted(each(moves ^ favourite), key=self.cuts.__getitem__, reverse=True)
        return [favourite, *rest] if favourite else rest


def within_reach(position: Position, seconds: float) -> bool:
    """Whether an exact answer is likely in that time: each empty square more than doubles it."""
    return 0.15 * 2.3 ** (position.empty.bit_count() - 13) <= seconds


def best_move(position: Position, budget: Budget) -> str:
    """The best move found before the budget ran out."""
    moves, search = position.moves(), Lookahead(position.size, budget)
    if len(moves) == 1:
        return moves[0]
    solvable = within_reach(position, min(budget.seconds, budget.max_states / STATES_A_SECOND))
    with suppress(OutOfBudget):  # the best so far is kept in front, so we can stop at any time
        for depth in range(ENDGAME_DEPTH if solvable else position.empty.bit_count()):
            best = -inf
            for move in moves.copy():
                if (score := -search.score(position.after(move), depth, -best)) > best:
                    best = score
                    moves.insert(0, moves.pop(moves.index(move)))
        endgame, lead = Endgame(budget), -65
        for move in moves.copy():
            if (exact := -endgame.score(position.after(move), beta=-lead)) > lead:
                lead = exact
                moves.insert(0, moves.pop(moves.index(move)))
    return moves[0]
