"""Choosing a move when the end is out of sight: look a little deeper until the time is up."""

from contextlib import suppress
from math import inf

from puzzlekit.othello.bits import each, final_lead, flipped, legal
from puzzlekit.othello.evaluation import geometry, guess
from puzzlekit.othello.rules import Position
from puzzlekit.othello.solver import Endgame
from puzzlekit.search.budget import Budget, OutOfBudget

Key = tuple[int, int]
STATES_A_SECOND = 10_000  # roughly, in the exact solver
ENDGAME_DEPTH = 4  # how deep to look, for a move to fall back on, before trying to solve


class Lookahead:
    """Alpha-beta to a fixed depth. The table lets each depth start from what the last one found."""

    def __init__(self, size: int, budget: Budget) -> None:
        self.shape, self.budget = geometry(size), budget
        self.table: dict[Key, tuple[int, float, float, int]] = {}  # depth, bounds, best square
        self.cuts = dict.fromkeys(each(2**64 - 1), 0)  # how often each square has been the best

    def score(self, position: Position, depth: int, beta: float = inf) -> float:
        return self._search(position.mine, position.theirs, position.empty, depth, -inf, beta)

    def _search(
        self, mine: int, theirs: int, empty: int, depth: int, alpha: float, beta: float
    ) -> float:
        if depth <= 0:
            return guess(mine, theirs, empty, self.shape)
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
        self.cuts[best_square] += best > alpha
        return best

    def _likeliest_first(
        self, mine: int, theirs: int, empty: int, moves: int, favourite: int, depth: int
    ) -> list[int]:
        def their_view(square: int) -> float:
            turned = flipped(mine, theirs, square)
            return guess(theirs ^ turned, mine | turned | square, empty ^ square, self.shape)

        if depth > 2:  # far from the leaves, a good order is worth a guess at every child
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
