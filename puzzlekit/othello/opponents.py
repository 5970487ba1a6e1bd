"""The computer's players. A player is a function from a position to a move."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from types import MappingProxyType
from typing import Any

from puzzlekit.limits import Budget
from puzzlekit.othello.bits import BOARDS, cell, each, final_lead, flipped, legal
from puzzlekit.othello.lookahead import best_move
from puzzlekit.othello.rules import PASS, Position, notation, require_position
from puzzlekit.search import two_players
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import IllegalMove

Player = Callable[..., Any]  # is given a position, and perhaps options of its own

# A quarter of the board, with the corner at the top left.
WEIGHTS = (
    (50, -10, 6, 4),
    (-10, -25, -2, -2),
    (6, -2, 1, 0),
    (4, -2, 0, 0),
)


def random(position: Position, seed: int | None = None) -> str:
    """Any legal move. With a seed, always the same one in the same position."""
    return Seeded(f"{settle_seed(seed)} {position}").choice(_moves(position))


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


def find_player(player: str | Player) -> Player:
    """A function as it is, or the built-in player of that name."""
    if isinstance(player, str) and player in players:
        return players[player]
    if not callable(player):
        raise ValueError(f"A player is a function or one of {', '.join(players)}, not {player!r}.")
    return player


def seeded(player: Player, seed: int) -> Player:
    """The player, with its `seed` filled in if it takes one."""
    takes_seed = "seed" in inspect.signature(player).parameters
    return partial(player, seed=seed) if takes_seed else player


def checked_move(name: str, player: Player, position: Position) -> str:
    """A player's move, with the player named if it is illegal. A forced pass is made for it."""
    if position.moves() == [PASS]:
        return PASS
    move = player(replace(position))  # a copy, so that no player can change the real board
    try:
        position.after(move)
    except IllegalMove as refusal:
        raise IllegalMove(f"The player {name} chose an illegal move. {refusal}") from None
    return notation(move)


def _moves(position: Position) -> list[str]:
    require_position(position, "A player")
    if position.is_over():
        raise IllegalMove("The game is over, so there is no move to choose.")
    return position.moves()
