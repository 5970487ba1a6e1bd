"""Exact endgames: alpha-beta to the last disc, on bare bitboards.

Four standard methods make it quick:

- Move ordering: the moves that leave the fewest replies go first ("fastest first").
- Principal-variation search: test each later move with a null window, and search it fully only
  if it is better.
- A transposition table keeps a lower and an upper bound on the score of each position.
- Parity: the last few squares are tried from a list, odd regions first, with no sorting or table.
"""

from puzzlekit.limits import Budget, OutOfBudget
from puzzlekit.othello.bits import NAMES, each, final_lead, flipped, legal
from puzzlekit.othello.rules import Position, require_position
from puzzlekit.search.result import Result, report, solved_by

FEW = 5  # with no more empty squares than this, ordering moves costs more than it saves
MAX_TABLE = 1_000_000
CORNERS = 0x8100000000000081
QUARTERS = (0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, 0xF0F0F0F0 << 32)
BEYOND = 65  # no score is as large


class Endgame:
    """A state counts as expanded when its moves are sorted, so the last `FEW` plies are free."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.table: dict[int, tuple[int, int, int]] = {}  # at least, at most, the best square

    def score(self, position: Position, alpha: int = -BEYOND, beta: int = BEYOND) -> int:
        """The final lead of the side to move: exact between alpha and beta, else a bound."""
        mine, theirs, empty = position.mine, position.theirs, position.empty
        return self._search(mine, theirs, empty, legal(mine, theirs, empty), alpha, beta)

    def exact_score(self, position: Position) -> int:
        """MTD(f): a few null-window searches cost less than one with a wide window."""
        low, high, score = -64, 64, 0
        while low < high:
            bar = max(score, low + 1)
            score = self.score(position, bar - 1, bar)
            low, high = (score, high) if score >= bar else (low, score)
        return low

    def best_move(self, position: Position, score: int) -> str:
        """A move that earns the position's exact score."""
        noted = NAMES.get(self.table.get(position.mine << 64 | position.theirs, (0, 0, 0))[2])
        *moves, last = sorted(position.moves(), key=lambda move: move != noted)
        good = (m for m in moves if self.score(position.after(m), -score, 1 - score) <= -score)
        return next(good, last)

    def _search(self, mine: int, theirs: int, empty: int, moves: int, alpha: int, beta: int) -> int:
        if not moves:
            if replies := legal(theirs, mine, empty):
                return -self._search(theirs, mine, empty, replies, -beta, -alpha)
            return final_lead(mine, theirs, empty)
        if empty.bit_count() <= FEW + 1:
            return _last_few(mine, theirs, _odd_first(empty), alpha, beta)
        key = mine << 64 | theirs
        low, high, best_square = self.table.get(key, (-64, 64, 0))
        if low >= beta or low == high:
            return low
        if high <= alpha:
            return high
        alpha, beta = max(alpha, low), min(beta, high)
        self.budget.spend(1, moves.bit_count())
        best = -BEYOND
        for _, square, *child in _fewest_replies_first(mine, theirs, empty, moves, best_square):
            floor, first = max(alpha, best), best == -BEYOND
            a, b, c, d = child
            score = -self._search(a, b, c, d, -beta if first else -floor - 1, -floor)
            if not first and floor < score < beta:  # it is better: now ask by how much
                score = -self._search(a, b, c, d, -beta, -score)
            if score > best:
                best, best_square = score, square
                if best >= beta:
                    break
        if len(self.table) >= MAX_TABLE:
            self.table.clear()
        # A score outside the window is a bound, and must be stored as one.
        self.table[key] = best if best > alpha else low, best if best < beta else high, best_square
        return best


def _fewest_replies_first(
    mine: int, theirs: int, empty: int, moves: int, favourite: int
) -> list[tuple[int, ...]]:
    children: list[tuple[int, ...]] = []
    for square in each(moves):
        turned = flipped(mine, theirs, square)
        movers, waiters, left = theirs ^ turned, mine | turned | square, empty ^ square
        replies = legal(movers, waiters, left)
        rank = 2 * (replies.bit_count() + (replies & CORNERS).bit_count()) - bool(square & CORNERS)
        children.append(
            (-9 if square == favourite else rank, square, movers, waiters, left, replies)
        )
    return sorted(children)


def _odd_first(empty: int) -> list[int]:
    """To move in a quarter with an odd number of gaps is, often, to have the last word there."""
    odd = sum(part for quarter in QUARTERS if (part := empty & quarter).bit_count() & 1)
    return [*each(odd), *each(empty ^ odd)]


def _last_few(
    mine: int, theirs: int, gaps: list[int], alpha: int, beta: int, passed: bool = False
) -> int:
    best = -BEYOND
    for square in gaps:
        if turned := flipped(mine, theirs, square):
            rest = gaps.copy()
            rest.remove(square)
            if len(rest) == 1:
                score = -_last_one(theirs ^ turned, mine | turned | square, rest[0])
            else:
                score = -_last_few(theirs ^ turned, mine | turned | square, rest, -beta, -alpha)
            if score >= beta:
                return score
            if score > best:
                best = score
                if score > alpha:
                    alpha = score
    if best > -BEYOND:
        return best
    if passed or not gaps:
        return final_lead(mine, theirs, sum(gaps))
    return -_last_few(theirs, mine, gaps, -beta, -alpha, True)


def _last_one(mine: int, theirs: int, square: int) -> int:
    if turned := flipped(mine, theirs, square):
        return mine.bit_count() - theirs.bit_count() + 2 * turned.bit_count() + 1
    if turned := flipped(theirs, mine, square):
        return mine.bit_count() - theirs.bit_count() - 2 * turned.bit_count() - 1
    return final_lead(mine, theirs, square)


def solve(
    state: Position,
    seconds: float | None = None,
    *,
    max_states: int | None = None,
    budget: Budget | None = None,
) -> Result:
    """The final lead of the side to move if both play perfectly, a best move and the game."""
    require_position(state, "solve")
    budget = Budget.within(budget, seconds, max_states)
    endgame, now, moves = Endgame(budget), state, list[str]()
    try:
        score = endgame.exact_score(state)
        while not now.is_over():
            moves.append(endgame.best_move(now, score if now.turn == state.turn else -score))
            now = now.after(moves[-1])
    except OutOfBudget as limit:
        return report("gave up", budget, reason=str(limit), name="othello.solve")
    move = moves[0] if moves else None
    return solved_by(state, moves, budget, score=score, move=move, name="othello.solve")
