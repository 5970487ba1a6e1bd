"""Players for any game for two. A player is a function from a position to a move.

A game for two is a `State` with `value()`: what the position is worth to the side about to move.
The sides take turns, so a side that cannot move has the one move "pass".
"""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import partial
from types import MappingProxyType
from typing import Any

from puzzlekit.computer import advise
from puzzlekit.seeds import Seeded, settle_seed
from puzzlekit.state import PASS, IllegalMove, State, moves_left
from puzzlekit.wording import brief, shortened

Player = Callable[..., Any]  # is given a position, and perhaps options of its own


def random(position: State, seed: int | None = None) -> Any:
    """Any legal move. With a seed, always the same one in the same position."""
    return Seeded(f"{settle_seed(seed)} {position}").choice(moves_to_choose(position))


def computer(position: State, seconds: float = 2, seed: int | None = None) -> Any:
    """A perfect move if the game can be searched out in time, and otherwise a sound one."""
    moves = moves_to_choose(position)
    return moves[0] if len(moves) == 1 else advise(position, seconds, seed).move


GENERAL: Mapping[str, Player] = MappingProxyType({"computer": computer, "random": random})


def moves_to_choose(position: State) -> list[Any]:
    if moves := moves_left(position):
        return moves
    raise IllegalMove("The game is over, so there is no move to choose.")


def find_player(player: str | Player, known: Mapping[str, Player]) -> Player:
    """A function as it is, or the known player of that name."""
    found = known.get(player.strip().lower()) if isinstance(player, str) else player
    if not callable(found):
        raise ValueError(f"A player is a function or one of {', '.join(known)}, not {player!r}.")
    return found


def name_of(function: Callable[..., Any]) -> str:
    return getattr(_bare(function), "__name__", "yours")


def _bare(function: Callable[..., Any]) -> Callable[..., Any]:
    return function.func if isinstance(function, partial) else function


def seeded(player: Player, seed: int) -> Player:
    """The player, with its `seed` filled in if it takes one."""
    takes_seed = "seed" in inspect.signature(player).parameters
    return partial(player, seed=seed) if takes_seed else player


class Mendable:
    """Follows a function by its name, so that running its cell again changes what `latest` gives.

    A function that has no name in its notebook stays as it is.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._bare = _bare(function)
        home = getattr(inspect.unwrap(self._bare), "__globals__", {})
        self._name = name_of(function)
        self._home = home if home.get(self._name) is self._bare else {}

    @property
    def latest(self) -> Callable[..., Any]:
        now, old = self._home.get(self._name), self._function
        if callable(now) and now is not self._bare:
            self._bare = now
            if isinstance(old, partial):
                now = partial(now, *old.args, **old.keywords)
            self._function = now
        return self._function


def must_pass(position: State) -> bool:
    return moves_left(position) == [PASS]


def checked_move(name: str, player: Player, position: State) -> Any:
    """A player's move, with the player named if it is illegal."""
    move = player(copy(position))  # a copy, so that no player can change the real board
    try:
        return legal_move(position, move)
    except IllegalMove as refusal:
        raise IllegalMove(f"The player {name} chose an illegal move. {refusal}") from None


def legal_move(position: State, answer: Any) -> Any:
    """The one of the position's moves that an answer means. Raises IllegalMove.

    It is not enough to try `after`, as a learner's own game may not check what it is given.
    """
    moves = moves_left(position)
    if isinstance(answer, State):
        raise IllegalMove("It returned a position. Return the move that leads there.")
    with suppress(ValueError):
        return moves[moves.index(answer)]
    try:
        child = position.after(answer)  # it may be a move's notation
        is_a_change = child != position  # rules may ignore what they do not understand
        return next(move for move in moves if is_a_change and position.after(move) == child)
    except IllegalMove:
        raise
    except Exception:
        listed = shortened(", ".join(map(repr, moves)), 80)
        raise IllegalMove(f"{brief(answer)} is not one of {listed}.") from None
