"""The general opponent. It knows only a game's rules, and asks `value()` only at a game's end.

For half of its time it looks ahead by alpha-beta, deeper and deeper. If it sees to the end of
every line that matters, its move is perfect. If not, it takes any win that it has seen, drops the
moves that it has seen to lose, and chooses among the rest by playing random games.
"""

from contextlib import suppress
from math import inf, isnan
from numbers import Real
from typing import Any, NamedTuple

from puzzlekit.limits import Budget, OutOfBudget
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import IllegalMove, moves_left

MAX_DEPTH = 250  # moves ahead. Each takes three calls, and Python allows 1,000
MAX_RANDOM_GAMES = 1000  # after each move


class Advice(NamedTuple):
    move: Any
    outcome: int | None  # +1, 0 or -1: how perfect play ends for the mover. None if not proved


class Score(NamedTuple):
    """For the side to move. Where the search stops short of the end, it counts 0, as for a draw.

    So any other number comes from a real end: above 0 a win can be forced, and below 0 a loss.
    """

    value: float
    is_final: bool  # no line that it rests on stopped short, so a deeper search would agree


class Remembered(NamedTuple):
    """The score of a position lies between `low` and `high`, as far as a search to `depth` sees."""

    depth: float  # infinite for a final score
    low: float
    high: float


def advise(position: Any, seconds: float = 2, seed: int | None = None) -> Advice:
    """The best move that so much time can find. The seed chooses among moves that are as good."""
    chance = Seeded(settle_seed(seed))
    moves = chance.shuffled(moves_left(position))
    ranking = _ranked([after_turn(position, move) for move in moves], Budget(seconds / 2))
    best, score = ranking[0]
    level = {index: score for index, score in ranking if score.value == 0}
    if score.value or all(score.is_final for score in level.values()):
        return Advice(moves[best], sign(score.value))
    safe = [moves[index] for index in level]
    safe = _ranked_by_random_games(position, safe, chance, Budget(seconds / 2))
    return Advice(_first_to_survive(position, safe), None)


def final_value(position: Any) -> float:
    """What a finished game is worth to the side that would move next."""
    value = position.value()
    if not isinstance(value, Real) or isinstance(value, bool) or isnan(value):
        raise TypeError(
            f"At the end of a game, value() must return a number, not {value!r}: "
            "-1 if the side to move has lost, 0 for a draw, and 1 if it has won."
        )
    return float(value)


def after_turn(position: Any, move: Any) -> Any:
    """`after`, refusing a second turn in a row, which would put each side in the other's seat."""
    child, turn = position.after(move), getattr(position, "turn", None)
    if turn is not None and turn == child.turn and not callable(turn):
        raise IllegalMove(
            f"After {move}, turn is still {turn!r}, but it must change with every move. "
            'For a side to go again, give the other the one move "pass".'
        )
    return child


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def _ranked(children: list[Any], budget: Budget) -> list[tuple[int, Score]]:
    """Each child's index, with its score for the side that moves there, best first.

    Sorting keeps the earlier order among equals. So of two wins the quicker stays ahead, and of
    two losses the slower.
    """
    search = _AlphaBeta(budget)
    ranking = [(index, Score(0, False)) for index in range(len(children))]
    with suppress(OutOfBudget):
        for depth in range(MAX_DEPTH):
            scored = [(index, search.for_mover(children[index], depth)) for index, _ in ranking]
            ranking = sorted(scored, key=lambda pair: -pair[1].value)
            if all(score.is_final for _, score in ranking):
                break
    return ranking


class _AlphaBeta:
    """Alpha-beta with a table, so that a position which two lines reach is searched once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._table: dict[Any, Remembered] = {}
        self._children: dict[Any, list[Any]] = {}  # with the best so far at the front

    def for_mover(self, child: Any, depth: int, alpha: float = -inf, beta: float = inf) -> Score:
        """What a position is worth to the side that has just moved there."""
        value, is_final = self._score(child, depth, -beta, -alpha)
        return Score(-value, is_final)

    def _score(self, position: Any, depth: int, alpha: float, beta: float) -> Score:
        if depth:  # so that a win in one move is seen, however little time there is
            self._budget.spend()
        known = self._table.get(position)
        if known and known.depth >= depth:
            if known.low >= beta or known.low == known.high:
                return Score(known.low, known.depth == inf)
            if known.high <= alpha:
                return Score(known.high, known.depth == inf)
        if not (position in self._children or moves_left(position)):
            score, alpha, beta = Score(final_value(position), True), -inf, inf
        elif depth == 0:
            score, alpha, beta = Score(0, False), -inf, inf
        else:
            score = self._best_of_children(position, depth, alpha, beta)
        low = score.value if score.value > alpha else -inf
        high = score.value if score.value < beta else inf
        self._table[position] = Remembered(inf if score.is_final else depth, low, high)
        return score

    def _best_of_children(self, position: Any, depth: int, alpha: float, beta: float) -> Score:
        if position not in self._children:
            self._children[position] = [after_turn(position, move) for move in position.moves()]
        children = self._children[position]
        best, are_all_final = -inf, True
        for child in list(children):
            score = self.for_mover(child, depth - 1, max(alpha, best), beta)
            if score.value > best:
                best = score.value
                children.remove(child)
                children.insert(0, child)
            if best >= beta:  # a cut-off, which rests on this child alone
                return score
            are_all_final = are_all_final and score.is_final
        return Score(best, are_all_final)


def _first_to_survive(position: Any, moves: list[Any]) -> Any:
    """The first move that no reply beats at once. On a large board the search does not see that.

    A reply that beats one move beats most, so those are tried first, and this takes little time.
    """
    threats: list[Any] = []
    for move in moves:
        child = position.after(move)
        for reply in sorted(moves_left(child), key=lambda reply: reply not in threats):
            end = child.after(reply)
            if not moves_left(end) and final_value(end) < 0:
                threats.append(reply)
                break
        else:
            return move
    return moves[0]


def _ranked_by_random_games(
    position: Any, moves: list[Any], chance: Seeded, budget: Budget
) -> list[Any]:
    children, totals = [position.after(move) for move in moves], [0] * len(moves)
    with suppress(OutOfBudget):
        for _ in range(MAX_RANDOM_GAMES if len(moves) > 1 else 0):
            results = [_random_game(child, chance, budget) for child in children]
            totals = [total - result for total, result in zip(totals, results)]
    return [move for _, move in sorted(zip(totals, moves), key=lambda pair: -pair[0])]


def _random_game(position: Any, chance: Seeded, budget: Budget) -> int:
    """+1 if the side to move wins, -1 if it loses, and 0 for a draw or a game with no end."""
    side = 1
    for _ in range(MAX_DEPTH):
        budget.spend()
        if not (moves := moves_left(position)):
            return side * sign(final_value(position))
        position, side = position.after(chance.choice(moves)), -side
    return 0
