"""The computer's players. A player is a function from a position to a move."""

from collections.abc import Mapping
from types import MappingProxyType

from puzzlekit.limits import Budget
from puzzlekit.othello.bits import BOARDS, cell, each, final_lead, flipped, legal
from puzzlekit.othello.lookahead import best_move
from puzzlekit.othello.rules import Position, require_position
from puzzlekit.players import Player, moves_to_choose, random
from puzzlekit.search import two_players

# A quarter of the board, with the corner at the top left.
WEIGHTS = (
    (50, -10, 6, 4),
    (-10, -25, -2, -2),
    (6, -2, 1, 0),
    (4, -2, 0, 0),
)


def greedy(position: Position) -> str:
    """The move that flips the most discs."""
    return max(_moves(position), key=lambda move: position.after(move).theirs.bit_count())


def squares(position: Position) -> str:
    """The move that leaves it on the best squares: corners, and not the squares next to them."""

    def weight(square: int) -> int:
        row, col = (min(line, position.size - 1 - line) for line in cell(square))
        return WEIGHTS[row][col]

    def worth(move: str) -> int:
        child = position.after(move)
        return sum(map(weight, each(child.theirs))) - sum(map(weight, each(child.mine)))

    return max(_moves(position), key=worth)


def mcts(position: Position, playouts: int = 300, seed: int | None = None) -> str:
    """Monte Carlo tree search, on bare pairs of bitboards because they are quicker to make."""
    moves, board = _moves(position), BOARDS[position.size]

    def neighbours(pair: tuple[int, int]) -> list[tuple[int, int]]:
        mine, theirs = pair
        empty = board ^ mine ^ theirs
        if options := legal(mine, theirs, empty):
            turns = [(flipped(mine, theirs, square), square) for square in each(options)]
            return [(theirs ^ turned, mine | turned | square) for turned, square in turns]
        return [(theirs, mine)] if legal(theirs, mine, empty) else []

    if len(moves) == 1:
        return moves[0]
    start = position.mine, position.theirs
    _, child = two_players.mcts(start, neighbours, lambda p: final_lead(*p, 0), playouts, seed)
    return next(move for move, pair in zip(moves, neighbours(start)) if pair == child)


def strong(position: Position, seconds: float = 0.5, *, max_states: int | None = None) -> str:
    """Alpha-beta, deeper and deeper until the time is up; near the end, the exact solver."""
    _moves(position)
    return best_move(position, Budget(seconds, max_states))


players: Mapping[str, Player] = MappingProxyType(
    {player.__name__: player for player in (random, greedy, squares, mcts, strong)}
)


def _moves(position: Position) -> list[str]:
    require_position(position, "A player")
    return moves_to_choose(position)
